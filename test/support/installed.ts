import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { trustHash } from '../../hooks/codex/trust.ts';
import { gateRegistrations } from '../../hooks/registrations.ts';

export const FILES = { claude: '.claude/settings.local.json', codex: '.codex/hooks.json' };
export const FORBIDS = { 'bounds.json': { forbidden_areas: ['vault/'] }, 'src/a.txt': 'a\n' };

const settingsAt = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});

export const handlers = (path, event) => (settingsAt(path).hooks?.[event] ?? []).flatMap(({ hooks }) => hooks);

/** A write into the area that FORBIDS names, as each host sends it. */
export function forbiddenWrite(where, host, path = 'vault/key.txt') {
  const target = where.path(path);
  return host === 'claude'
    ? { tool_name: 'Write', tool_input: { file_path: target, content: 'x\n' } }
    : {
        tool_name: 'apply_patch',
        tool_input: { command: `*** Begin Patch\n*** Add File: ${target}\n+x\n*** End Patch` },
      };
}

/** Runs every command that these settings files register for an event, through sh as a host does. */
export function fire(where, paths, event, fields = {}, { cwd = where.root, env = {}, key = 'command' } = {}) {
  const input = JSON.stringify({ session_id: 's1', cwd, hook_event_name: event, tool_use_id: 't1', ...fields });
  return paths
    .flatMap((path) => handlers(path, event))
    .map((handler) => {
      // A command that has no use for its input may exit before it is written, so it comes from a file.
      where.at(where.base).write({ 'event.json': input });
      const script = `exec <'${join(where.base, 'event.json')}'; ${handler[key]}`;
      const { status, stdout, stderr } = where.run('/bin/sh', ['-c', script], {
        cwd,
        env: { ...where.env, CLAUDE_PROJECT_DIR: cwd, ...env },
      });
      const json = stdout === '' ? {} : JSON.parse(stdout);
      return {
        status,
        stdout,
        stderr,
        permission: json.hookSpecificOutput?.permissionDecision,
        message: json.systemMessage,
      };
    });
}

/** The config that Codex writes once the person has trusted the folder and the hooks in these files. */
export function trustInCodex(where, paths) {
  const states = paths.flatMap((path) =>
    gateRegistrations(settingsAt(path)).map((registration) => {
      const event = registration.event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
      const key = JSON.stringify([path, event, ...registration.position].join(':'));
      return `[hooks.state.${key}]\ntrusted_hash = "${trustHash(registration)}"\n`;
    }),
  );
  const config = `[projects.${JSON.stringify(where.root)}]\ntrust_level = "trusted"\n${states.join('')}`;
  where.at(where.env.CODEX_HOME).write({ 'config.toml': config });
}
