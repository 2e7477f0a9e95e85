import type { Command } from 'commander';
import { apply } from './commands/apply.ts';
import { approve } from './commands/approve.ts';
import { assess } from './commands/assess.ts';
import { bounds } from './commands/bounds.ts';
import { check } from './commands/check.ts';
import { checkpoints } from './commands/checkpoints.ts';
import { dashboard } from './commands/dashboard.ts';
import { dependents } from './commands/dependents.ts';
import { diff } from './commands/diff.ts';
import { doctor } from './commands/doctor.ts';
import { engine } from './commands/engine.ts';
import { explain } from './commands/explain.ts';
import { explore } from './commands/explore.ts';
import { hook } from './commands/hook.ts';
import { index } from './commands/index.ts';
import { init } from './commands/init.ts';
import { install } from './commands/install.ts';
import { learn } from './commands/learn.ts';
import { log } from './commands/log.ts';
import { mcp } from './commands/mcp.ts';
import { off } from './commands/off.ts';
import { on } from './commands/on.ts';
import { outcome } from './commands/outcome.ts';
import { pending } from './commands/pending.ts';
import { promote } from './commands/promote.ts';
import { recompute } from './commands/recompute.ts';
import { reject } from './commands/reject.ts';
import { report } from './commands/report.ts';
import { rewind } from './commands/rewind.ts';
import { scope } from './commands/scope.ts';
import { scorecard } from './commands/scorecard.ts';
import { sessions } from './commands/sessions.ts';
import { stage } from './commands/stage.ts';
import { tui } from './commands/tui.ts';
import { uninstall } from './commands/uninstall.ts';
import { verify } from './commands/verify.ts';
import { watcher } from './common/transaction-watcher.ts';

/** Every command, under its heading in the help. Most people need only the first group. */
export const GROUPS: Record<string, ((program: Command) => void)[]> = {
  'Daily use:': [pending, approve, reject, tui, report, diff, rewind, explain, off, on],
  'Setting up:': [install, init, doctor, engine, uninstall],
  'Looking back at sessions:': [sessions, log, checkpoints, dashboard],
  'Keeping a task in scope:': [scope, verify, bounds],
  'Checking a change before it is written:': [assess, stage, apply, watcher],
  'Finding what uses a symbol:': [dependents, explore, index],
  'Learning from outcomes:': [outcome, learn, scorecard, promote, recompute],
  'For the hosts:': [check, hook, mcp],
};
