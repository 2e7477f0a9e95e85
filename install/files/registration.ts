import { join } from 'node:path';
import { withSlashes } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { singleQuoted } from '../../gate/base/text/quote.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import type { HostName } from '../../hooks/protocol/host.ts';
import { INSTALLED, RUNTIME, userFolder } from '../../hooks/protocol/installs.ts';

// Codex's trust is a hash of each entry, matcher and timeout included. Changing anything here makes every user trust gate again.

const TIMEOUT_SECONDS = 30;

const HOSTS: Record<HostName, { tools: string; after: string[] }> = {
  claude: {
    tools: 'Write|Edit|MultiEdit|NotebookEdit|Bash|Monitor|PowerShell|WebFetch|mcp__.*',
    after: ['PostToolUse', 'PostToolUseFailure'],
  },
  codex: { tools: 'apply_patch|Bash|mcp__.*', after: ['PostToolUse'] },
};

export const HOST_TITLES: Record<HostName, string> = { claude: 'Claude Code', codex: 'Codex' };

export interface Group {
  matcher?: string;
  hooks: Record<string, unknown>[];
}

/**
 * Starts a script in words that mean the same to Git Bash, PowerShell and cmd, any of which a host on Windows may use. No
 * quoting keeps all three from expanding `$`, `%` and the like, so such a path goes as hex. Its last parts then follow as
 * a word, which takes the script's place in `process.argv` and marks the entry as gate's.
 */
function startOnWindows(script: string): string {
  const path = withSlashes(script);
  if (!/[$`%!"“”„]/.test(path)) return `node "${path}"`;
  return `node -e "require(String(Buffer.from('${Buffer.from(path).toString('hex')}','hex')))" gate/${RUNTIME}/hook.cjs`;
}

/**
 * The command that a host runs. It names the runtime by its full path, so that it works from any folder without starting
 * git or npm. Only if that path is gone, because the repository was moved, does it ask git where to look.
 */
export function hookCommand({ state, git }: Project, host: HostName, platform = process.platform): string {
  const hook = join(state.dir, RUNTIME, 'hook.cjs');
  if (platform === 'win32') return `${startOnWindows(hook)} --host ${host}`;
  if (!git) return `node ${singleQuoted(hook)} --host ${host}`;
  return `hook=${singleQuoted(hook)}; [ -f "$hook" ] || hook="$(git rev-parse --git-common-dir)/gate/${RUNTIME}/hook.cjs"; exec node "$hook" --host ${host}`;
}

function userCommand(host: HostName): string {
  const hook = join(userFolder(), RUNTIME, 'hook.cjs');
  const start = process.platform === 'win32' ? startOnWindows(hook) : `exec node ${singleQuoted(hook)}`;
  return `${start} --host ${host} --user`;
}

/**
 * A committed command names no machine. It runs the hook where `gate install` has left its mark in the clone. Anywhere else
 * it needs neither Node nor git, and succeeds; at SessionStart it first says, once, how to install.
 */
function sharedCommand(host: HostName, event: string): string {
  const run = host === 'codex' ? `exec node "$dir/gate/${RUNTIME}/hook.cjs" --host ${host}` : 'exit 0';
  const steps = [
    'dir="$(git rev-parse --git-common-dir 2>/dev/null)" || exit 0',
    `[ -f "$dir/gate/${INSTALLED}/${host}" ] && ${run}`,
  ];
  if (event === 'SessionStart') {
    const systemMessage =
      'This repository uses gate, which is not installed in your clone, so nothing is checked. Install the gate-hook package, then run `npx gate install`.';
    steps.push(
      `[ -f "\${XDG_STATE_HOME:-$HOME/.local/state}/gate/user/${INSTALLED}/${host}" ] && exit 0`,
      `mkdir "$dir/gate-told-${host}" 2>/dev/null && echo ${singleQuoted(JSON.stringify({ systemMessage }))}`,
    );
  }
  return [...steps, 'exit 0'].join('; ');
}

/** On Windows Codex has no sh, but git runs an alias in its own. These words mean the same to cmd and to PowerShell. */
const sharedWindowsCommand = (): string =>
  `git -c "alias.gate-hook=!test ! -f .git/gate/${INSTALLED}/codex || node .git/gate/${RUNTIME}/hook.cjs --host codex" gate-hook`;

/** gate's group of hooks for each event. A failure blocks only before a call: at Stop it would make the model loop. */
export function groupsFor(project: Project, host: HostName, level: Level): Record<string, Group> {
  const { tools: matcher, after } = HOSTS[host];
  const handler = (event: string): Record<string, unknown> => ({
    type: 'command',
    command:
      level === 'shared'
        ? sharedCommand(host, event)
        : level === 'user'
          ? userCommand(host)
          : hookCommand(project, host),
    ...(level === 'shared' && host === 'codex' && { commandWindows: sharedWindowsCommand() }),
    timeout: TIMEOUT_SECONDS,
    ...(event === 'PreToolUse' && { onFailure: 'block' }),
  });
  const groups = (events: string[], more = {}): Record<string, Group> =>
    Object.fromEntries(events.map((event) => [event, { ...more, hooks: [handler(event)] }]));
  // Claude Code skips the committed file when it starts in a subfolder, so the clone's own file does all the guarding.
  if (level === 'shared' && host === 'claude') return groups(['SessionStart']);
  return { ...groups(['PreToolUse', ...after], { matcher }), ...groups(['SessionStart', 'Stop']) };
}
