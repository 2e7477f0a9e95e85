import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

const keyOf = ({ commit, path }) => `${commit}:${path}`;

/** The labels of these changes. `file` keeps them as JSON Lines, and with `extend` those that it lacks are made first. */
export function labelsOf(gate, repository, changes, file, extend) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  const labels = new Map(lines.map((line) => JSON.parse(line)).map((label) => [keyOf(label), label]));
  const lacking = extend ? changes.filter((change) => !labels.has(keyOf(change))) : [];
  if (lacking.length > 0) {
    console.error(`Labelling ${lacking.length} changes of ${repository}.`);
    mkdirSync(dirname(file), { recursive: true });
    const labelOf = gate.loadBundle('compiler').labeller(repository);
    for (const change of lacking) {
      const label = labelOf(change);
      appendFileSync(file, `${JSON.stringify(label)}\n`);
      labels.set(keyOf(label), label);
    }
  }
  return changes.flatMap((change) => labels.get(keyOf(change)) ?? []);
}
