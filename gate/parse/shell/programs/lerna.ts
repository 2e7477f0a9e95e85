import type { Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { commandJobs, followJobs } from '../workspaces/jobs.ts';
import { findWorkspace, reachable } from '../workspaces/members.ts';
import { readProjects } from '../workspaces/nx-projects.ts';
import { byName, selected } from '../workspaces/select.ts';
import { framework } from './frameworks.ts';
import { runTargets } from './nx.ts';
import { runTasks } from './task.ts';

const VALUED = '--scope --ignore --concurrency --npm-client --loglevel --profile-location';

export const lerna: Program = (call) => {
  // `--since` takes a commit only if one follows.
  const args = call.args.filter((arg, index) => call.args[index - 1] !== '--since' || arg.startsWith('-'));
  const options = parseOptions(args, VALUED);
  const [verb, script = '', ...rest] = options.operands;
  if ((verb !== 'run' && verb !== 'exec') || options.has('--help')) return framework(call);
  const workspace = findWorkspace(call);
  if (!workspace) return verb === 'run' ? runTasks(call, script.split(','), []) : call.run(['eval', script, ...rest]);
  const patterns = [...options.values('--scope'), ...options.values('--ignore').map((pattern) => `!${pattern}`)];
  let members = selected(workspace.members, patterns, (pattern) => byName(workspace.members, pattern));
  if (options.has('--no-private')) members = members.filter(({ manifest }) => manifest.private !== true);
  if (options.has('--include-dependents'))
    members = reachable(members, 'neededBy').filter((member) => member !== workspace.root);
  if (options.has('--include-dependencies')) members = reachable(members, 'needs');
  if (verb === 'exec') return followJobs(call, commandJobs(members, ['eval', script, ...rest]));
  const projects = readProjects(call, workspace);
  const paths = new Set(members.map(({ path }) => path));
  const chosen = projects.members.filter(({ path }) => paths.has(path));
  runTargets(call, projects, chosen, script.split(','), rest, { alone: false });
};
