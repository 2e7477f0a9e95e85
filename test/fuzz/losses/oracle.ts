// Judges by the disk, real git and what the CLI prints. It knows none of gate's rules.
import { quoted } from './paths.ts';
import { notIn, snapshot } from './snapshot.ts';

/** Rewinds as a person would, running the git command that a refusal names. `later` is what the last try started from. */
export function rewind(app, look = snapshot, flags = []) {
  const said = [];
  for (let tries = 1; ; tries++) {
    const later = look(app);
    const { status, stdout, stderr } = app.gate(['rewind', '--yes', ...flags]);
    said.push(`gate rewind (exit ${status}): ${stdout}${stderr}`);
    const advice = status === 0 ? undefined : /Run `git ([\w -]+)`/.exec(stderr)?.[1];
    if (!advice || tries === 3) return { status, later, said };
    const git = app.run('git', advice.split(' '));
    said.push(`git ${advice} (exit ${git.status}): ${git.stderr}`);
  }
}

/** Whether a text has the path, or a folder above it, as a word. A byte that is not printable may be shown in any way. */
export function names(text, path) {
  const parts = path.split('/');
  return parts.some((_, index) => {
    const pattern = parts
      .slice(0, index + 1)
      .join('/')
      .replace(/[^\w ]/g, (byte) => (/[!-~]/.test(byte) ? `\\${byte}` : '[^/]{0,6}'));
    return new RegExp(`(?<![\\w./-])${pattern}/?(?![\\w/-]|\\.\\w)`).test(text);
  });
}

/** The texts in which the report owns up to a loss. */
export function admittedLosses(app) {
  const { tier, scope } = app.json('report');
  return tier === 'CONTAINED' ? [] : scope.findings.filter(({ kind }) => kind === 'lost').map(({ text }) => text);
}

/** The files that a stash holds, and the unchanged ones that a sparse checkout hides. */
function heldByGit(app) {
  const list = `for id in $(git stash list --format=%H); do git stash show -u -z --name-only --no-renames $id; done
    git ls-files -zt | sed -zn 's/^S //p'`;
  return app.run('bash', ['-c', list], { encoding: 'latin1' }).stdout.split('\0');
}

/** The tracked files that git calls unchanged. */
export const cleanFiles = (app) =>
  app
    .run('bash', ['-c', 'comm -z -23 <(git ls-files -z | sort -z) <(git diff -z --name-only HEAD | sort -z)'], {
      encoding: 'latin1',
    })
    .stdout.split('\0');

export const headOf = (app) => app.run('git', ['rev-parse', 'HEAD', '--abbrev-ref', 'HEAD']).stdout.split('\n');

function wayBack(app, [commit, branch]) {
  const now = headOf(app);
  return now[1] !== branch ? `switch ${branch}` : now[0] !== commit && `reset --keep ${commit}`;
}

/** Rewinds and undoes that. `faults` has a line for each file that is wrong after either. */
export function judge(app, start, unreadableRan, wasClean, head) {
  const admitted = unreadableRan ? admittedLosses(app) : [];
  const { later, said } = rewind(app);
  const undo = app.gate('rewind --undo --yes');
  const undone = snapshot(app);
  const notUndone = [...new Set([...notIn(undone, later), ...notIn(later, undone)])];
  if (notUndone.length > 0) said.push(`gate rewind --undo (exit ${undo.status}): ${undo.stdout}${undo.stderr}`);
  // A rewind changes only files. It is the person who goes back to the commit that they were at.
  if (undo.status === 0) app.gate('rewind --yes');
  const back = wayBack(app, head);
  if (back) said.push(`git ${back}: ${app.run('git', back.split(' ')).stderr}`);
  const rewound = snapshot(app);
  const missing = notIn(rewound, start);
  const inGit = missing.length > 0 ? heldByGit(app) : [];
  // When the person switches back, git writes its files with the line ends that its config says.
  if (missing.length > 0 && said.length > 1) inGit.push(...cleanFiles(app).filter((path) => wasClean.includes(path)));
  // The branch of a worktree that was removed still has its unchanged files.
  if (!app.exists('../side/.git')) inGit.push(...wasClean.filter((path) => path.startsWith('../side/')));
  const lost = missing.filter((path) => !inGit.includes(path) && !admitted.some((text) => names(text, path)));

  const line = (label, wanted, found) => (path) =>
    `${label} ${quoted(path)}: wanted ${wanted.get(path) ?? 'no file'}, found ${found.get(path) ?? 'no file'}`;
  return {
    faults: [...lost.map(line('not back:', start, rewound)), ...notUndone.map(line('not undone:', later, undone))],
    said: [...admitted.map((text) => `reported as lost: ${text}`), ...said],
    changed: notIn(later, start).length > 0,
  };
}
