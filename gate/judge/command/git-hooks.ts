import { join, resolve } from 'node:path';
import { type GitConfig, readConfig } from '../../base/repo/git/config.ts';
import { homeFolder } from '../../base/repo/home.ts';
import { realPath } from '../../base/repo/paths.ts';
import { checkoutAt } from '../../base/repo/project.ts';
import { readText, statOf } from '../../base/state/disk.ts';
import { listed } from '../../base/text/printable.ts';
import { smallText } from '../../parse/shell/core/script-file.ts';
import type { GitCase } from './repository.ts';
import { ask, type Ruling } from './ruling.ts';

/** The hooks that can stop each command. */
const EVENTS: Record<string, string[]> = {
  commit: ['pre-commit', 'commit-msg'],
  push: ['pre-push'],
  merge: ['pre-merge-commit', 'commit-msg'],
  pull: ['pre-merge-commit'],
  rebase: ['pre-rebase'],
  am: ['pre-applypatch', 'applypatch-msg'],
};

interface Hook {
  name: string;
  /** Its file, or its event and its command. */
  runs: string;
}

function hookFile(root: string, config: GitConfig, event: string): Hook[] {
  const moved = config.get('core.hooksPath')?.replace(/^~(?=\/|$)/, homeFolder);
  const folder = moved === undefined ? join(checkoutAt(root)?.commonDir ?? root, 'hooks') : resolve(root, moved || '/');
  const file = statOf(folder)?.isCharacterDevice() ? folder : realPath(join(folder, event));
  const stat = statOf(file);
  // Husky installs a stub for every hook, which does nothing unless the folder above has one of that name.
  const stub = /[\\/]\.husky[\\/]_$/.test(folder) && readText(join(folder, '..', event)) === null;
  const runs = stat?.isFile() && !stub && (process.platform === 'win32' || (stat.mode & 0o111) !== 0);
  return runs ? [{ name: event, runs: file }] : [];
}

/** The script of the hook that git runs for an event. Husky's stub runs the script above it, with `sh -e`. */
export function hookScript(root: string, event: string): { text: string; stopsAtFailure: boolean } | undefined {
  const [hook] = hookFile(root, readConfig(root), event);
  const husky = hook !== undefined && /[\\/]\.husky[\\/]_[\\/]/.test(hook.runs);
  const text = hook && smallText(husky ? join(hook.runs, '..', '..', event) : hook.runs);
  return text ? { text, stopsAtFailure: husky || /^(set|#!\S+) -[a-z]*e|husky\.sh/m.test(text) } : undefined;
}

/** As git-hook(1) has them: an empty event forgets those before it, and a hook or a whole event can be switched off. */
function configuredHooks(config: GitConfig, event: string): Hook[] {
  return config.names('hook', 'command').flatMap((name) => {
    const events = config.all(`hook.${name}.event`);
    const enabled = [name, event].every((key) => config.isOn(`hook.${key}.enabled`, true));
    return enabled && events.slice(events.lastIndexOf('') + 1).includes(event)
      ? [{ name: `${name} (${event})`, runs: `${event} ${config.get(`hook.${name}.command`)}` }]
      : [];
  });
}

/** The hooks that run now, and that would not run for this command or after this change of the config. */
export function skipsHooks({ subject: { flags, config }, repository: { cwd, root } }: GitCase): Ruling[] {
  const events = EVENTS[flags[0] ?? ''] ?? [...new Set(Object.values(EVENTS).flat())];
  const hooksUnder = (settings: GitConfig): Hook[] =>
    events.flatMap((event) => [...hookFile(root, settings, event), ...configuredHooks(settings, event)]);
  const active = hooksUnder(readConfig(cwd));
  const left = active.length === 0 || flags.includes('all') ? [] : hooksUnder(readConfig(cwd, config));
  const skipped = active.filter(({ runs }) => !left.some((hook) => hook.runs === runs)).map(({ name }) => name);
  return skipped.length > 0
    ? [ask('git.skip-hooks', `it would skip this repository's git hooks: ${listed(skipped)}`)]
    : [];
}
