/** The budget of `gate assess --deep`. */
const COMPILER_MS = 120_000;

/** A comment above the first line that starts with a declaration, or at the end if there is none. */
function withComment(bytes) {
  const text = bytes.toString();
  const at = text.search(/^export (?!\*|\{)/m);
  return Buffer.from(at === -1 ? `${text}\n// A note.\n` : `${text.slice(0, at)}// A note.\n${text.slice(at)}`);
}

export const outcomeOf = ({ decision, requires_confirmation }) =>
  decision === 'ask_human' || requires_confirmation ? 'asked' : decision === 'proceed' ? 'passed' : 'held';

export function assessChange(gate, context, path, before, after, deepen) {
  return gate.assess(context, gate.fileCandidate(context.project, path, before, after), [], deepen);
}

async function replayIn({ context, enter: checkOut }, gate, bench, labels, deep) {
  const { root } = context.project;
  const git = (...args) => bench.must(root, ['git', ...args]);
  const [rows, harmless] = [[], []];
  let at;

  const versions = (label, path) => gate.versionsOf(root, { ...label, path });
  const assess = (...change) => assessChange(gate, context, ...change);
  const withCompiler = (evidence) => gate.withCompiler(root, evidence, COMPILER_MS);
  function mustPass(what, { commit }, path, before, after) {
    const { assessment } = assess(path, before, after);
    harmless.push({ what, commit, path, outcome: outcomeOf(assessment), rule: assessment.rule });
  }

  async function enter(label) {
    await checkOut(label.parent);
    const paths = (filter) =>
      git('diff-tree', '-r', '-z', '--name-only', `--diff-filter=${filter}`, label.parent, label.commit).split('\0');
    for (const path of paths('A').filter(gate.isScript)) mustPass('new files', label, path, ...versions(label, path));
    for (const path of paths('AM').filter(gate.isProse)) mustPass('docs', label, path, ...versions(label, path));
    at = label.commit;
  }

  for (const label of labels) {
    if (at !== label.commit) await enter(label);
    const { path } = label;
    const [before, after] = versions(label, path);
    if (before.equals(after)) continue;
    mustPass('comment-only edits', label, path, before, withComment(before));
    const { assessment, evidence } = assess(path, before, after);
    const [{ added, removed, kind, impact }] = evidence.files;
    const start = performance.now();
    const checked = deep ? assess(path, before, after, withCompiler).assessment : undefined;
    rows.push({
      ...label,
      broke: label.errors.length > 0,
      loss: assessment.scores.expected_loss,
      lines: added + removed,
      fanIn: impact?.fanIn ?? 0,
      kind,
      fit: impact?.fit,
      exposed: impact?.exposed,
      outcome: outcomeOf(assessment),
      rule: assessment.rule,
      breaks: assessment.breaks,
      deep: checked && { breaks: checked.breaks, missing: checked.missing_evidence, ms: performance.now() - start },
    });
  }
  return { rows, harmless };
}

/**
 * Assesses each labelled change at its parent commit, as `gate learn --history` does, in guard mode with no config. It also assesses
 * what must never be held: a comment in that file, and the scripts that the commit adds and the docs that it writes.
 */
export function replay(gate, bench, repository, labels, deep) {
  const unconfigured = gate.openContext(gate.openProject(bench.base, true), null);
  return gate.withScratch(unconfigured, gate.openProject(repository).git, (scratch) =>
    replayIn(scratch, gate, bench, labels, deep),
  );
}
