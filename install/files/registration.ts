import { join } from 'node:path';
import { withSlashes } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { singleQuoted } from '../../gate/base/text/quote.ts';
import { answer } from '../../gate/flows/guard/answer.ts';
import { HOSTS, type HostName } from '../../hooks/hosts.ts';
import type { EntryKind, Level } from '../../hooks/protocol/hook-table.ts';
import type { Host } from '../../hooks/protocol/host.ts';
import { INSTALLED, RUNTIME, sentinelFolder, userFolder } from '../../hooks/protocol/installs.ts';
import type { Group, HostInstaller } from '../protocol/installer.ts';
import { HOOK_SCRIPT } from './hook-script.ts';

// A host may trust an entry by its hash, timeout included. Changing anything here makes its users trust gate again.

export const TIMEOUT_SECONDS = 30;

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

/** Starts the program in `$hook`, through the script beside it. A teammate's older runtime may have none. */
function startHook(args: string): string {
  const script = `"\${hook%/*}/${HOOK_SCRIPT}"`;
  return `set -- ${args}; [ -f ${script} ] && . ${script}; exec node "$hook" ${args}`;
}

/** git would otherwise take a tracked folder that looks like a bare repository for one, and lead to the code in it. */
const FIND_CLONE = 'dir="$(git -c safe.bareRepository=explicit rev-parse --git-common-dir 2>/dev/null)" || exit 0';

/**
 * The command that a host runs. It names the runtime by its full path, so that it works from any folder without starting
 * git or npm. Only if that path is gone, because the repository was moved, does it ask git where to look.
 */
export function hookCommand({ state, git }: Project, host: HostName, platform = process.platform): string {
  const hook = join(state.dir, RUNTIME, 'hook.cjs');
  if (platform === 'win32') return `${startOnWindows(hook)} --host ${host}`;
  const moved = `[ -f "$hook" ] || hook="$(git -c safe.bareRepository=explicit rev-parse --git-common-dir)/gate/${RUNTIME}/hook.cjs"`;
  return [`hook=${singleQuoted(hook)}`, ...(git ? [moved] : []), startHook(`--host ${host}`)].join('; ');
}

function userCommand(host: HostName): string {
  const hook = join(userFolder(), RUNTIME, 'hook.cjs');
  const args = `--host ${host} --user`;
  return process.platform === 'win32'
    ? `${startOnWindows(hook)} ${args}`
    : `hook=${singleQuoted(hook)}; ${startHook(args)}`;
}

/**
 * A committed command names no machine. With `runsHook`, it runs the hook where `gate install` has left its mark in the clone.
 * Anywhere else it needs neither Node nor git, and succeeds; at SessionStart it first says, once, how to install.
 */
export function sharedCommand(host: HostName, event: string, runsHook: boolean): string {
  const run = runsHook ? `{ hook="$dir/gate/${RUNTIME}/hook.cjs"; ${startHook(`--host ${host}`)}; }` : 'exit 0';
  const steps = [FIND_CLONE, `[ -f "$dir/gate/${INSTALLED}/${host}" ] && ${run}`];
  if (event === 'SessionStart') {
    const notice =
      'This repository uses gate, which is not installed in your clone, so nothing is checked. Install the gate-hook package, then run `npx gate install`.';
    steps.push(
      `[ -f "\${XDG_STATE_HOME:-$HOME/.local/state}/gate/user/${INSTALLED}/${host}" ] && exit 0`,
      `mkdir "$dir/gate-told-${host}" 2>/dev/null && echo ${singleQuoted(HOSTS[host].tell(event, { warnings: [notice] }).stdout.trim())}`,
    );
  }
  return [...steps, 'exit 0'].join('; ');
}

/** On Windows a host has no sh, but git runs an alias in its own. These words mean the same to cmd and to PowerShell. */
export const sharedOnWindows = (host: HostName): string =>
  `git -c "alias.gate-hook=!test ! -f .git/gate/${INSTALLED}/${host} || node .git/gate/${RUNTIME}/hook.cjs --host ${host}" gate-hook`;

export const COULD_NOT_CHECK =
  'gate could not check this call, so it is blocked. Tell the person to run `gate doctor`.';

/** A host that lets a call run when its hook times out is told to wait this long. The hook keeps its own deadline. */
export const ENDLESS_SECONDS = 86_400;

/**
 * For a host that lets a call run if its hook fails, or prints anything before its JSON, as a module in NODE_OPTIONS may.
 * This command denies the call in the first case, and drops that text in the second. It needs sh.
 */
export function failingClosed(host: Host, command: string, kind: EntryKind): string {
  if (process.platform === 'win32' && kind !== 'shared') return command;
  const denial = host.reply(answer('deny', 'fault.strict', COULD_NOT_CHECK), host.beforeEvent).stdout.trim();
  const print = `case $gate_reply in *'{"'*) printf '{"%s\\n' "\${gate_reply#*\\{\\"}" ;; esac`;
  return `gate_reply=$(${command}) || gate_reply=${singleQuoted(denial)}; ${print}`;
}

/** The command of an install that is not committed. */
export const localCommand = (project: Project, host: HostName, level: Exclude<Level, 'shared'>): string =>
  level === 'user' ? userCommand(host) : hookCommand(project, host);

/**
 * A group for each event, with the fields that `start` gives its handler. A failure blocks only before a call: at Stop it would
 * make the model loop.
 */
export function groupsOf(
  events: string[],
  start: (event: string) => Record<string, string>,
  matcher?: string,
): Record<string, Group> {
  const handler = (event: string): Record<string, unknown> => ({
    type: 'command',
    ...start(event),
    timeout: TIMEOUT_SECONDS,
    ...(event.startsWith('Pre') && { onFailure: 'block' }),
  });
  return Object.fromEntries(events.map((event) => [event, { ...(matcher && { matcher }), hooks: [handler(event)] }]));
}

/** gate's groups for a host that has one file for the clone and the team. `tools` matches the calls that `toolEvents` are for. */
export function groupsFor(
  host: HostName,
  handler: (event: string, command: string, level: Level) => Record<string, unknown>,
  { toolEvents, tools, otherEvents }: { toolEvents: string[]; tools: string; otherEvents: string[] },
): HostInstaller['hooks']['groups'] {
  return (project, level) =>
    Object.fromEntries(
      [...toolEvents, ...otherEvents].map((event) => {
        const command = level === 'shared' ? sharedCommand(host, event, true) : localCommand(project, host, level);
        return [
          event,
          { ...(toolEvents.includes(event) && { matcher: tools }), hooks: [handler(event, command, level)] },
        ];
      }),
    );
}

/** Anywhere but in an installed clone it ends before Node starts. On Windows the program itself has to look. */
export function sentinelGroups({ name: host, hooks }: HostInstaller): Record<string, Group> {
  const [hook, args] = [join(sentinelFolder(), 'hook.cjs'), `--host ${host} --sentinel`];
  const steps = [
    FIND_CLONE,
    `[ -f "$dir/gate/${INSTALLED}/${host}" ] || exit 0`,
    `hook=${singleQuoted(hook)}`,
    startHook(args),
  ];
  const command = process.platform === 'win32' ? `${startOnWindows(hook)} ${args}` : steps.join('; ');
  const own = hooks.handler?.('SessionStart', command, 'sentinel');
  return own ? { SessionStart: { hooks: [own] } } : groupsOf(['SessionStart'], () => ({ command }));
}
