import { timeLeft } from '../../base/errors/deadline.ts';
import { errorCode } from '../../base/errors/errors.ts';
import { forgetBundle, loadBundle } from '../../base/loader/bundles.ts';
import type { Change } from '../../base/repo/change.ts';
import { count, listed, oneLine } from '../../base/text/printable.ts';
import type { Break } from '../graph/break.ts';

/** What the compiler made of one user. With a `doubt`, its breaks are real but there may be more. */
export interface Checked {
  path: string;
  breaks: Break[];
  doubt?: string;
}

interface CompilerEvidence {
  breaks: Break[];
  /** The users for which having no break proves nothing. */
  unchecked: string[];
  /** Why, when there are any. */
  missing?: string;
}

/** Kept back from the hook's deadline, for it to answer in. */
const RESERVE_MS = 500;
const LONGEST_MS = 2 ** 31 - 1;

/** The compiler is synchronous and polls for nothing while it parses, so only V8's watchdog can hold it to a budget. */
function within(ms: number, work: () => void): void {
  const { runInNewContext } = require('node:vm') as typeof import('node:vm');
  runInNewContext('work()', { work }, { timeout: ms });
}

/** Checks users until the budget is spent, and returns why it stopped early if it did. */
function run(root: string, changes: Change[], users: string[], ms: number, done: Checked[]): string | undefined {
  if (ms < 1) return 'there was no time left for the compiler';
  let installed = true;
  try {
    within(ms, () => {
      const compiler = loadBundle<typeof import('./users.ts')>('compiler');
      installed = compiler !== null;
      for (const checked of compiler?.checkUsers(root, changes, users) ?? []) done.push(checked);
    });
    return installed ? undefined : 'the compiler is not installed beside the hook';
  } catch (error) {
    // It may have been stopped anywhere, so its state cannot be used again.
    forgetBundle('compiler');
    if (errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return `the compiler did not finish in ${ms} ms`;
    return `the compiler failed (${oneLine(error instanceof Error ? error.message : String(error))})`;
  }
}

/**
 * The compiler errors that are new in `users` when the changed files go from `before` to `after`, whatever the disk holds
 * for those files. Users are checked in the order given, and what was found before the budget ran out is kept.
 */
export function compilerBreaks(root: string, changes: Change[], users: string[], budgetMs: number): CompilerEvidence {
  const wanted = [...new Set(users)];
  if (wanted.length === 0 || changes.length === 0) return { breaks: [], unchecked: [] };
  const done: Checked[] = [];
  const stopped = run(root, changes, wanted, Math.floor(Math.min(budgetMs, timeLeft() - RESERVE_MS, LONGEST_MS)), done);

  const doubts = new Map<string, string[]>();
  const byPath = new Map(done.map((checked) => [checked.path, checked]));
  for (const path of wanted) {
    const doubt = byPath.has(path) ? byPath.get(path)?.doubt : stopped;
    if (doubt) doubts.set(doubt, [...(doubts.get(doubt) ?? []), path]);
  }
  const breaks = done.flatMap((checked) => checked.breaks);
  if (doubts.size === 0) return { breaks, unchecked: [] };
  const which = (paths: string[]): string => (paths.length > 2 ? count(paths.length, 'user') : listed(paths));
  const missing = [...doubts].map(([doubt, paths]) => `compiler check of ${which(paths)}: ${doubt}`).join('; ');
  return { breaks, unchecked: [...doubts.values()].flat(), missing };
}
