import { cached } from '../../../base/memo.ts';
import { recordOf } from '../../../base/text/json.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { scriptJobs, type Target, withDependencies } from '../workspaces/jobs.ts';
import { findWorkspace, jsonAt, type Member, memberOf, stringsOf, type Workspace } from '../workspaces/members.ts';
import { byName, bySelector, selected } from '../workspaces/select.ts';
import { runTasks } from './task.ts';

const VALUED = `-F --filter --scope --cwd --concurrency --cache --cache-dir --cache-workers --env-mode --global-deps --log-order \
--log-prefix --output-logs --team --token --api --ui --root-turbo-json --remote-cache-timeout`;

function tasksIn(call: Invocation, { folder }: Member): Record<string, unknown> {
  const config = jsonAt(call, folder, 'turbo.json') ?? jsonAt(call, folder, 'turbo.jsonc');
  return recordOf(config?.tasks ?? config?.pipeline);
}

/** The targets that `task` means in some packages, or that `package#task` means anywhere. */
function targetsOf({ root, members }: Workspace, packages: Member[], word: string): Target[] {
  const [task = '', owner] = word.split('#').reverse();
  return (owner === undefined ? packages : owner === '//' ? [root] : byName(members, owner)).map((member) => [
    member,
    task,
  ]);
}

function dependencyReader(call: Invocation, workspace: Workspace): (target: Target) => Target[] {
  const configs = new Map<Member, Record<string, unknown>>();
  const tasksOf = (member: Member): Record<string, unknown> => cached(configs, member, () => tasksIn(call, member));
  return ([member, task]) => {
    const shared = tasksOf(workspace.root);
    const inherited = recordOf(shared[`${member === workspace.root ? '//' : member.name}#${task}`] ?? shared[task]);
    const own = member === workspace.root ? {} : recordOf(tasksOf(member)[task]);
    return ['dependsOn', 'with']
      .flatMap((key) =>
        stringsOf(own[key] ?? inherited[key]).flatMap((word) =>
          word === '$TURBO_EXTENDS$' ? stringsOf(inherited[key]) : word,
        ),
      )
      .flatMap((word) => targetsOf(workspace, word.startsWith('^') ? member.needs : [member], word.replace(/^\^/, '')));
  };
}

export const turbo: Program = (typed) => {
  const options = parseOptions(typed.args, VALUED);
  const call = typed.within(options.values('--cwd')[0]);
  const forwarded = options.afterDashes ?? [];
  const words = options.operands.slice(0, options.operands.length - forwarded.length);
  const tasks = words.slice(among(words[0], 'run watch') ? 1 : 0);
  if (
    options.has('--dry', '--dry-run', '--graph', '--help', '-h', '--version') ||
    tasks.length === 0 ||
    among(words[0], 'ls info query bin')
  )
    return call.reach('incidental');
  const workspace = among(words[0], 'prune gen generate login logout link unlink daemon telemetry')
    ? undefined
    : findWorkspace(call);
  const names = tasks.map((word) => word.replace(/.*#/, ''));
  if (!workspace) return runTasks(call, names, []);
  const { root, members } = workspace;
  const filters = options.values('-F', '--filter', '--scope');
  const here = memberOf(workspace, call);
  const all = here === root || filters.length > 0 ? [root, ...members] : [here];
  const chosen = selected(all, filters, (selector) => bySelector(call, workspace, selector));
  // The root's own `build` is most often this very call, so it counts only if the config lists it.
  const listed = tasksIn(call, root);
  const start = tasks
    .flatMap((word) => targetsOf(workspace, chosen, word))
    .filter(([member, task]) => member !== root || members.length === 0 || `//#${task}` in listed);
  const targets = options.has('--only', '--parallel')
    ? start
    : withDependencies(start, dependencyReader(call, workspace));
  runTasks(
    call,
    names,
    targets.flatMap(([member, task]) => scriptJobs(member, task, names.includes(task) ? forwarded : [])),
  );
};
