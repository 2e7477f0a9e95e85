// Held-out Brier score and log loss before and after `gate learn --history`. docs/learning.md gives the method.
//   --history A,B   git repositories, each read back from its HEAD
//   --commits N     commits to label in each (400)
//   --clones DIR    where the clones are kept, so that a second run labels nothing again
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { PROJECT, workbench } from '../measure.mjs';
import { table } from '../table.mjs';

function learnFrom(bench, repository, { clones = bench.base, commits = '400' }) {
  const name = basename(repository);
  const root = resolve(clones, name);
  if (!existsSync(root)) bench.must(bench.base, ['git', 'clone', '-q', '--shared', repository, root]);
  const { history, targets } = JSON.parse(bench.gate(root, ['learn', '--history', commits, '--json']));
  const head = bench.must(root, ['git', 'rev-parse', '--short', 'HEAD']).trim();
  const leftOut = history.left_out.map(({ changes, reason }) => `; ${changes} left out: ${reason}`).join('');
  console.log(`${name}: ${history.changes} changes in ${commits} commits back from ${head}${leftOut}`);
  const promotion = bench.run(root, [process.execPath, join(PROJECT, 'dist/cli.cjs'), 'promote']);
  if (promotion.status === 0) bench.gate(root, ['promote', '--rollback']);
  return { name, promoted: promotion.status === 0, ...targets.find(({ target }) => target === 'dependency_break') };
}

export default function learning(options) {
  if (!options.history) {
    console.log('Skipped: it needs TypeScript repositories with history, as --history PATH,PATH.');
    return;
  }
  const bench = workbench();
  const trials = options.history.split(',').map((path) => learnFrom(bench, resolve(path), options));
  const line = ({ name, rows, events, held_out, held_out_events, priors, shadow, promoted }) => {
    const both = (figure, digits) => [priors, shadow].map((one) => one?.[figure]?.toFixed(digits) ?? 'none').join(', ');
    const figures = [both('brier', 4), both('log_loss', 4), both('auc', 2), both('missed', 0)];
    return [name, `${rows} (${events})`, `${held_out} (${held_out_events})`, ...figures, promoted ? 'yes' : 'no'];
  };
  console.log();
  const figures = ['Brier: before, after', 'Log loss', 'AUC', 'Missed breaks'];
  table(['Repository', 'Rows (breaks)', 'Held out (breaks)', ...figures, 'Promoted'], trials.map(line));
  for (const { name, refusal } of trials) if (refusal) console.log(`${name} was refused: ${refusal}.`);
}
