import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookOf, toolEvent } from '../measure.mjs';

function lastAssessment(root) {
  const lines = readFileSync(join(root, '.git', 'gate', 'ledger.jsonl'), 'utf8').split('\n');
  return JSON.parse(lines.findLast((line) => line.includes('"type":"assessment"')) ?? '{}').assessment;
}

/** A Write that the hook assesses. The behavioural one then lands, so that each round also finds the index a step behind. */
export function editCase(bench, root, path, kind, edit) {
  const content = (round) => edit(round + 1000);
  const made = (name, round) =>
    toolEvent(root, name, 'Write', { file_path: join(root, path), content: content(round) }, `${kind}${round}`);
  const seen = new Set();
  let denied = false;
  return {
    cwd: root,
    args: hookOf(root),
    input: (round) => made('PreToolUse', round),
    check({ status }) {
      const { id, files, missing_evidence } = lastAssessment(root) ?? {};
      const fresh = id !== undefined && !seen.has(id) && seen.add(id);
      denied = status === 2;
      return (status === 0 || denied) && fresh && files[0].kind === kind && missing_evidence.length === 0;
    },
    after(round) {
      if (denied) return;
      const lands = kind === 'behavioural';
      if (lands) writeFileSync(join(root, path), content(round));
      bench.must(root, [process.execPath, ...hookOf(root)], made(lands ? 'PostToolUse' : 'PostToolUseFailure', round));
    },
  };
}
