import { posix } from 'node:path';
import { homeFolder } from '../../base/repo/home.ts';
import { classify } from '../../parse/shell/classify.ts';
import { readLedger } from '../../record/ledger/ledger.ts';
import type { Context } from '../../record/model/context.ts';

const isTestFile = (word: string): boolean =>
  !word.startsWith('-') && /[._-](test|spec)\.\w+$|(^|\/)test_[^/]*\.py(::|$)/.test(word) && !word.includes('*');

/**
 * Whether the session has tried to run any of these tests, whatever came of it. A run counts unless it names only other test
 * files. So does an unknown program that is given one of them.
 */
export function triedTests(
  { project, hosts }: Context,
  session: { id: string; ledger: number },
  tests: string[],
): boolean {
  const names = tests.map((path) => posix.basename(path));
  let tried = false;
  readLedger(project.state, session.ledger, (record) => {
    if (tried || record.type !== 'command' || record.session !== session.id || record.denied) return;
    const { checks, reach } = classify(record.command, {
      cwd: record.cwd,
      root: project.root,
      home: homeFolder(),
      hosts: hosts.shell,
    });
    const named = names.some((name) => record.command.includes(name));
    const runs = checks.filter(({ kind }) => kind === 'test');
    tried =
      runs.some(({ words }) => named || !words.some(isTestFile)) ||
      (named && (reach === 'anywhere' || reach === 'incidental'));
  });
  return tried;
}
