import { explainError } from '../../gate/base/errors/errors.ts';
import { requireWorkingGit } from '../../gate/base/repo/git/async/repository.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { lastBeat } from '../../gate/base/state/heartbeat.ts';
import { isWritable } from '../../gate/base/state/state.ts';
import { count } from '../../gate/base/text/printable.ts';
import { readApprovals } from '../../gate/record/approvals/approval-store.ts';
import { readLedger } from '../../gate/record/ledger/ledger.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { describeOff } from '../../gate/record/policy/local.ts';
import { policyWarnings } from '../../hooks/notices.ts';
import { describeOldNode, isOldNode, NODE_FIX } from '../../hooks/old-node.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import { installCommand, installFolderOf } from '../files/targets.ts';
import { hostsInUse } from '../in-use.ts';
import { attempt, type Check, check } from '../protocol/check.ts';
import { staleRuntime } from '../runtime.ts';
import { examineGuide, examineServers } from './extras.ts';
import { examineHost, type HostStatus } from './hosts.ts';
import { examineNode } from './node.ts';

interface Diagnosis {
  ok: boolean;
  /** The mode really in force: `off` while the switch is off. */
  mode: string;
  hosts: Record<string, HostStatus>;
  checks: Check[];
}

function examineState(project: Project): Check[] {
  if (!isWritable(project.state))
    return [check('state', 'fail', `${project.state.dir} cannot be written. Check its permissions.`)];
  readApprovals(project.state);
  let records = 0;
  const { damaged } = readLedger(project.state, 0, () => records++);
  const detail = `${project.state.dir}, with ${count(records, 'ledger record')}`;
  return [
    check(
      'state',
      damaged > 0 ? 'warn' : 'ok',
      damaged > 0 ? `${detail} and ${count(damaged, 'damaged line')}, which readers skip` : detail,
    ),
  ];
}

async function examineGit(project: Project): Promise<Check[]> {
  if (!project.git)
    return [check('git', 'warn', 'this is not a git repository, so only the files that a command names are followed')];
  return requireWorkingGit(project.root).then(
    () => [],
    (error: unknown) => [check('git', 'fail', explainError(error))],
  );
}

function examineRuntime(project: Project, level: Level): Check[] {
  const [folder, command] = [installFolderOf(project, level), installCommand(level)];
  const stale = staleRuntime(folder);
  const detail = `${stale.join(', ')} missing or not this package's. Run \`${command}\`.`;
  return [...(stale.length > 0 ? [check('runtime', 'warn', detail)] : []), ...examineNode(folder, command)];
}

export async function diagnose(context: Context): Promise<Diagnosis> {
  const { project, policy } = context;
  const mode = policy.off ? 'off' : policy.mode;
  const hosts: Record<string, HostStatus> = {};
  if (isOldNode()) {
    const detail = `${describeOldNode()}, so nothing else was checked. ${NODE_FIX}`;
    return { ok: false, mode, hosts, checks: [check('node', 'fail', detail)] };
  }
  const hostChecks = hostsInUse(project).flatMap((host) => {
    const status = {
      installed: false,
      levels: [],
      last_called: lastBeat(project.state, host.name)?.toISOString() ?? null,
    };
    hosts[host.name] = status;
    return [
      ...attempt(`${host.name} hooks`, () => examineHost(project, host, status)),
      ...attempt(`${host.name} mcp`, () => examineServers(project, host)),
    ];
  });
  const levels = Object.values(hosts).flatMap((status) => status.levels);
  const runtimes = new Set(levels.map((level): Level => (level === 'user' ? 'user' : 'clone')));
  const checks = [
    policy.off
      ? check('mode', 'warn', `${describeOff(policy.local)}. \`gate on\` returns it to ${policy.mode}.`)
      : check('mode', 'ok', `${policy.mode}, from ${policy.modeSource}`),
    ...policy.broken.map(({ message }) => check('policy', 'fail', message)),
    ...policyWarnings(context).map((warning) => check('policy', 'warn', warning.replace(/^gate: /, ''))),
    ...(runtimes.size > 0
      ? [...runtimes].flatMap((level) => attempt('runtime', () => examineRuntime(project, level)))
      : [check('install', 'fail', 'gate is not installed here. Run `gate install`.')]),
    ...hostChecks,
    ...attempt('guide', () => examineGuide(project)),
    ...(await examineGit(project)),
    ...attempt('state', () => examineState(project)),
  ];
  return { ok: checks.every(({ status }) => status !== 'fail'), mode, hosts, checks };
}
