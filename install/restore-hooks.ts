import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { explainError, Refusal } from '../gate/base/errors/errors.ts';
import { realPath } from '../gate/base/repo/paths.ts';
import { openProject, type Project } from '../gate/base/repo/project.ts';
import { statOf } from '../gate/base/state/disk.ts';
import type { Registration } from '../hooks/protocol/hook-table.ts';
import { isMarked, RUNTIME } from '../hooks/protocol/installs.ts';
import type { Message } from '../hooks/protocol/reply.ts';
import { registrationsAt, withGate } from './files/settings.ts';
import { type InstallTarget, installTargetOf, readSettings } from './files/targets.ts';
import { INSTALLERS } from './hosts.ts';
import type { HostInstaller, HostSettings } from './protocol/installer.ts';
import { writeHooks } from './write-hooks.ts';

// The sentinel's program, built as dist/sentinel.cjs. It runs from the user's folder, and runs nothing of the clone's.

const guards = (host: HostInstaller, hooks: Registration[]): boolean =>
  hooks.some(({ event }) => event === host.beforeEvent);

const cloneHooks = (settings: HostSettings): Registration[] => [
  ...registrationsAt(settings, 'clone'),
  ...registrationsAt(settings, 'shared'),
];

/** The user's install steps back for hooks that it finds in the clone's file, so new ones there would leave this session with none. */
function userGuards(project: Project, host: HostInstaller): boolean {
  const target = installTargetOf(project, host, 'user');
  const hooks = registrationsAt(readSettings(target).settings, 'user');
  return guards(host, hooks) && host.doctor.examineTrust?.(project, target.path, hooks).status !== 'fail';
}

/** Puts back what is missing, and returns the hooks that the file then has. */
function putBack(project: Project, target: InstallTarget): { hooks: Registration[]; restored: boolean } {
  const { host, path, file } = target;
  const { bytes, settings: before } = readSettings(target);
  host.hooks.requireLoadable?.(before, file);
  const missing = !guards(host, cloneHooks(before));
  const after = missing ? withGate(before, host.hooks.groups(project, 'clone'), ['clone']) : before;
  if (missing) {
    const fix = 'Run `gate install` to put them back.';
    if (!statOf(join(project.state.dir, RUNTIME, 'hook.cjs')))
      throw new Refusal('its hooks and its runtime are gone', fix);
    // A commit can make either name a link to any of the person's files.
    if (realPath(path) !== path)
      throw new Refusal(`its hooks are missing from ${file}, which is behind a symlink`, fix);
    writeHooks(project, { ...target, bytes, before, after, changed: true });
  }
  const folders = (host.hooks.missingWorktreeFolders?.(project) ?? []).filter(
    (folder) => dirname(folder) === project.root,
  );
  for (const folder of folders) mkdirSync(folder);
  return { hooks: cloneHooks(after), restored: missing || folders.length > 0 };
}

const unguarded = (text: string): Message => ({
  warnings: [text],
  // A host that is run without its screen shows the person only what the agent says.
  notes: [`Before you change anything, tell the person this: ${text}`],
});

function restoreHooks(host: HostInstaller): Message {
  const project = openProject(process.cwd());
  if (!project.git || !isMarked(project.state.dir, host.name) || userGuards(project, host)) return {};
  const target = installTargetOf(project, host, 'clone');
  const { hooks, restored } = putBack(project, target);
  const trust = host.doctor.examineTrust?.(project, target.path, hooks);
  const untrusted = trust?.status === 'fail' ? trust.detail : undefined;
  if (!restored && untrusted) return unguarded(`gate checks nothing in this session: ${untrusted}`);
  if (!restored)
    return trust?.skipsSilently ? unguarded(`gate may check nothing in this session: ${trust.detail}`) : {};
  const done = `gate put its hooks back: ${host.title} had found none here.`;
  const { reloadMs } = host.hooks;
  if (reloadMs === undefined) {
    const next = untrusted ? `Also, ${untrusted}` : `Restart ${host.title}.`;
    return unguarded(`${done} It reads them only when it starts, so gate checks nothing in this session. ${next}`);
  }
  // The host makes no call until this ends.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, reloadMs);
  return { warnings: [`${done} It loads them from ${target.file} without a restart.`] };
}

/** The launcher calls this, as it does the hook's. */
export function main(args: string[]): void {
  const host = Object.values(INSTALLERS).find(({ name }) => args.includes(name));
  if (!host) return;
  let message: Message;
  try {
    message = restoreHooks(host);
  } catch (error) {
    message = unguarded(`gate may check nothing in this session: ${explainError(error)}`);
  }
  writeFileSync(1, host.tell('SessionStart', message).stdout);
}
