import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LedgerView } from '../../../../cli/tui/ledger.ts';
import { openProject } from '../../../../gate/base/repo/project.ts';
import { Experience, readExperience } from '../../../../gate/flows/learning/experience.ts';
import { openSource } from '../../../../gate/flows/views/source.ts';
import { record } from '../../../../gate/record/ledger/ledger.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';
import { repo } from '../../../support/repo.ts';
import { assess } from '../../parse/languages/support.ts';

function ledgerOf(app) {
  const project = openProject(app.root);
  let calls = 0;
  const commands = (amount, padding = '') => {
    for (let left = amount; left > 0; left--)
      record(
        project.state,
        { type: 'command', call: `c${++calls}`, cwd: app.root, command: `echo ${calls} ${padding}` },
        's',
      );
  };
  return { project, commands };
}

test('the record that the person looks back at stays selected, however many arrive', () => {
  const { project, commands } = ledgerOf(repo());
  commands(600);
  const source = openSource(project, hostRules);
  const view = new LedgerView(source);
  const shown = () => {
    const { note, rows } = view.pane({ columns: 80, rows: 10 });
    return [note, /echo \d+/.exec(rows.find(({ selected }) => selected).text)[0]];
  };
  view.update();
  view.press('up');
  expect(shown()).toEqual(['1 newer', 'echo 599']);
  commands(700);
  source.ledger.refresh();
  view.update();
  expect(shown()).toEqual(['701 newer', 'echo 599']);
});

test('a ledger that is learned from in steps gives what it gives whole, and a torn line counts once', () => {
  const app = repo({ 'a.ts': 'export const a = 1;\n' });
  const { project, commands } = ledgerOf(app);
  const tear = () => appendFileSync(app.path('.git/gate/ledger.jsonl'), '{"v":1,"at":');
  for (const value of [2, 3, 4]) {
    assess(app, { 'a.ts': `export const a = ${value};\n` });
    commands(1200, 'x'.repeat(900));
  }
  tear();
  const stepped = new Experience(project.state);
  const counts = new Set();
  while (stepped.advance(1)) counts.add(stepped.cases.size);
  expect([...counts]).toEqual([1, 2, 3]);
  expect([stepped.cases, stepped.damaged]).toEqual([readExperience(project.state).cases, 1]);
  commands(1);
  expect(stepped.update().damaged).toBe(1);
});
