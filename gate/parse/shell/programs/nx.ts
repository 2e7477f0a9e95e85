import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal } from '../core/options.ts';
import { commandJobs, followJobs, type Target } from '../workspaces/jobs.ts';
import { findWorkspace, type Member, memberOf } from '../workspaces/members.ts';
import {
  forwardsArguments,
  matching,
  nxJobs,
  type Projects,
  readProjects,
  withNxDependencies,
} from '../workspaces/nx-projects.ts';
import { selected } from '../workspaces/select.ts';
import { runTasks } from './task.ts';

/** Nx's own options, by the values that they take. Any other is handed on to the task. */
const LISTS = 't target targets p projects exclude';
const SINGLES = 'c configuration project base head files parallel maxparallel outputstyle runner';
const SWITCHES =
  'all verbose prod batch tui notui skipnxcache skipremotecache skipsync nxbail nxignorecycles excludetaskdependencies uncommitted untracked';

function readArguments(args: string[]) {
  const own: [name: string, value: string][] = [];
  const operands: string[] = [];
  const forwarded: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    const [, flag = '', joined] = /^--?([\w-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const name = flag.replaceAll('-', '').toLowerCase();
    if (arg === '--') {
      forwarded.push(...args.slice(index + 1));
      break;
    }
    if (!among(name, `${LISTS} ${SINGLES} ${SWITCHES}`)) {
      (flag || forwarded.length > 0 ? forwarded : operands).push(arg);
      continue;
    }
    const values = joined === undefined ? [] : [joined];
    const most = among(name, LISTS) ? args.length : among(name, SINGLES) ? 1 : 0;
    while (joined === undefined && values.length < most && /^[^-]/.test(args[index + 1] ?? ''))
      values.push(args[++index] ?? '');
    for (const value of values.length > 0 ? values.flatMap((list) => list.split(/,(?![^{]*\})/)) : [''])
      own.push([name, value]);
  }
  const values = (names: string): string[] => own.flatMap(([name, value]) => (among(name, names) ? value : []));
  return { operands, forwarded, values };
}

/** Runs tasks as Nx does, which Lerna leaves to it. */
export function runTargets(
  call: Invocation,
  projects: Projects,
  members: Member[],
  tasks: string[],
  args: string[],
  how: { alone: boolean; configuration?: string },
): void {
  const start = members.flatMap((member) => tasks.map((task): Target => [member, task]));
  const own = new Set(start);
  const forwards = start.some((target) => forwardsArguments(projects, target));
  const targets = how.alone ? start : withNxDependencies(projects, start);
  runTasks(
    call,
    tasks,
    targets.flatMap((target) => nxJobs(projects, target, forwards || own.has(target) ? args : [], how.configuration)),
  );
}

export const nx: Program = (call) => {
  const { operands, forwarded, values } = readArguments(call.args);
  const [verb = 'help', subject, ...more] = operands;
  if (
    among(verb, 'help show graph list report reset daemon') ||
    call.args.some((arg) => /^--(help|graph|version)\b/.test(arg))
  )
    return call.reach('incidental');
  if (
    verb === 'release' &&
    !among(subject, 'version changelog plan plan:check') &&
    !isRehearsal(call.args) &&
    !forwarded.some((arg) => among(arg, '-d --skip-publish'))
  )
    call.effect('packages.publish', call.line);
  if (among(verb, 'release g generate add init migrate import sync repair connect format format:write'))
    return call.opaque();
  const many = /^(run-many|affected)/.test(verb);
  const [name, ...parts] = (verb === 'run' ? (subject ?? '') : verb).split(':');
  const workspace = findWorkspace(call);
  const projects = workspace && readProjects(call, workspace);
  const named = projects && !many && parts.length > 0 ? matching(projects, name ?? '') : [];
  // In `run app:db:push`, the last part is a configuration or belongs to the target's name.
  const spelled =
    named.length > 0 || (!projects && verb === 'run' && parts.length > 0) ? parts : [name ?? '', ...parts];
  const tasks = many
    ? [...values('t target targets'), ...parts]
    : [...new Set([spelled.join(':'), spelled.slice(0, -1).join(':')])].filter(Boolean);
  if (!projects) return verb === 'exec' ? call.run(forwarded) : runTasks(call, tasks, []);
  const infix = verb !== 'run' && !many && named.length === 0 && subject !== undefined;
  const patterns = [
    ...values('p projects project'),
    ...(infix ? [subject] : []),
    ...values('exclude').map((pattern) => `!${pattern}`),
  ];
  const here = memberOf(projects, call);
  const all =
    many || (verb === 'exec' && here === projects.root)
      ? projects.members
      : here === projects.root
        ? matching(projects, String(projects.settings.defaultProject ?? ''))
        : [here];
  const members = named.length > 0 ? named : selected(all, patterns, (pattern) => matching(projects, pattern));
  if (verb === 'exec') return followJobs(call, commandJobs(members, ['eval', ...forwarded]));
  const configuration =
    values('c configuration')[0] ??
    (values('prod').length > 0 ? 'production' : spelled.length > 1 ? spelled.at(-1) : undefined);
  const alone = values('excludetaskdependencies').length > 0;
  runTargets(call, projects, members, tasks, [...more, ...forwarded], { alone, configuration });
};
