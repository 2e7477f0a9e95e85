import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { editCase } from '../index/edit-case.mjs';
import { compare, event, hookOf, toolEvent } from '../measure.mjs';

const TARGETS = { edit: 4.5, command: 1.4, prose: 1.6 };
const LINES = 500;
const silent = ({ status, stdout, stderr }) => status === 0 && stdout + stderr === '';

/** Of the files within a fifth of 500 lines, the one whose name most other files mention. */
function fileToEdit({ root, files, language }, isTest) {
  const texts = new Map(files.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
  const mentions = (path) => {
    const stem = basename(path, language.extension);
    const word = new RegExp(`\\b${/^(mod|lib|__init__)$/.test(stem) ? basename(dirname(path)) : stem}\\b`);
    return [...texts.values()].filter((text) => word.test(text)).length;
  };
  const [best] = [...texts]
    .filter(([path, text]) => !isTest(path) && language.opening.test(text))
    .filter(([, text]) => Math.abs(text.split('\n').length - LINES) <= LINES / 5)
    .sort(([a], [b]) => mentions(b) - mentions(a));
  if (!best) throw new Error(`${root} has no file of about ${LINES} lines with a public function in it.`);
  return best;
}

/** Times two assessed edits, and two calls that need no grammar. */
export function timeCalls(bench, repository, isTest, rounds) {
  const { root, name, language } = repository;
  const [path, text] = fileToEdit(repository, isTest);
  console.log(`${name}: the edits are to ${path}, of ${text.split('\n').length} lines.`);
  bench.gate(root, ['install']);
  bench.gate(root, ['index']);
  bench.must(root, [process.execPath, ...hookOf(root)], event(root, 'SessionStart'));
  const edits = {
    behavioural: (n) =>
      text.replace(language.opening, (all, _head, _rest, indent) => all + language.statement(n, indent)),
    contract: (n) => text.replace(language.opening, `$1${language.parameter(n)}$2`),
  };
  const assessed = Object.entries(edits).map(([kind, edit]) => ({
    ...editCase(bench, root, path, kind, edit),
    name: `${name}: ${kind} edit`,
    target: TARGETS.edit,
  }));
  const call = (stage, tool, input) => (round) => toolEvent(root, stage, tool, input(round), `${tool}${round}`);
  const notes = (round) => ({ file_path: join(root, 'NOTES.md'), content: `Note ${round}.\n` });
  const plain = [
    {
      name: `${name}: read-only command`,
      input: call('PreToolUse', 'Bash', () => ({ command: 'git status' })),
      target: TARGETS.command,
    },
    {
      name: `${name}: write of a non-source file`,
      input: call('PreToolUse', 'Write', notes),
      after: (round) =>
        bench.must(root, [process.execPath, ...hookOf(root)], call('PostToolUseFailure', 'Write', notes)(round)),
      target: TARGETS.prose,
    },
  ].map((entry) => ({ ...entry, cwd: root, args: hookOf(root), check: silent }));
  return compare(bench, [...assessed, ...plain], rounds);
}
