import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isOutside, isText, quoted } from './paths.ts';
import { ACTIONS, programCall, RUNNERS } from './programs.ts';

const HAS_RSYNC = existsSync('/usr/bin/rsync');

// Each step is given pickers: `file` and `folder` may be outside the project, `own` is a file of its own repository, and
// `fresh` is a name that nothing has yet.
const SHELL = [
  ({ file }) => `rm ${file()}`,
  ({ file }) => `rm -f ${file()} ${file()}`,
  ({ folder }) => `rm -rf ${folder()}`,
  ({ folder }) => `rm -f ${folder()}/*`,
  ({ folder }) => `cd ${folder()} && rm -f ./*.txt ./*.md`,
  () => 'rm -rf node_modules',
  ({ file }) => `mv ${file()} ${file()}`,
  ({ file, fresh }) => `mv ${file()} ${fresh()}`,
  ({ file, folder }) => `mv ${file()} ${folder()}/`,
  ({ folder, fresh }) => `mv ${folder()} ${fresh()}`,
  ({ file }) => `cp ${file()} ${file()}`,
  ({ folder }) => `cp -r ${folder()}/. ${folder()}`,
  ({ file }) => `sed -i s/line/row/ ${file()}`,
  ({ folder }) => `sed -i d ${folder()}/*.*`,
  ({ file }) => `echo replaced > ${file()}`,
  ({ file }) => `echo more >> ${file()}`,
  ({ file }) => `: > ${file()}`,
  ({ file }) => `head -n 2 ${file()} > ${file()}`,
  ({ file }) => `cat > ${file()} <<'EOF'\nreplaced\nEOF`,
  ({ file }) => `echo replaced | tee ${file()} ${file()}`,
  ({ file }) => `truncate -s 3 ${file()}`,
  ({ file }) => `chmod 700 ${file()}`,
  ({ file }) => `ln -sf index.txt ${file()}`,
  ({ folder }) => `find ${folder()} -type f -name '*.*' -delete`,
  () => "find . -name '*.txt' -delete",
  ({ folder }) => `find ${folder()} -name '*.md' -print0 | xargs -0 rm -f`,
  ({ folder }) => `tar cf - -C ${folder()} . | tar xf - -C ${folder('inside')}`,
  ({ folder }) => `tar cf pack.tar -C ${folder()} . && tar xf pack.tar`,
  // Drawn on every machine, so that the other seeds mean the same everywhere.
  ({ folder }) => `${HAS_RSYNC ? 'rsync -a --delete' : 'cp -a'} ${folder()}/. ${folder()}/`,
  ({ folder }) => `for f in ${folder()}/*.*; do mv "$f" "$f.bak"; done`,
  ({ folder, fresh }) => `for f in ${folder()}/*.*; do mv "$f" ${fresh()}; done`,
  ({ file }) => `for f in ${file()} ${file()}; do echo replaced > "$f"; done`,
];

const GIT = [
  () => 'git reset --hard',
  () => 'git reset --hard HEAD~',
  () => 'git checkout old',
  () => 'git checkout -f old',
  () => 'git checkout -- .',
  ({ own }) => `git checkout HEAD -- ${own()}`,
  ({ own }) => `git restore ${own()}`,
  () => 'git restore --source old --staged --worktree docs',
  () => 'git clean -fd',
  () => 'git clean -fdX',
  ({ folder }) => `git clean -fdx ${folder('inside')}`,
  ({ own }) => `git rm -f ${own()}`,
  ({ folder }) => `git rm -rf ${folder('inside')}`,
  ({ own }) => `git mv -f ${own()} ${own()}`,
  ({ own, fresh }) => `git mv ${own()} ${fresh()}`,
  () => 'git stash -u',
  () => 'git stash && git stash drop',
  () => 'git stash -a && git stash drop',
  () => 'git sparse-checkout set docs',
];

const INNER = [() => 'git -C lib reset --hard', () => 'git -C lib clean -fdx', () => 'cd lib && git checkout -- .'];
const BY_LAYOUT = {
  submodule: [...INNER, () => 'git submodule update --force', () => 'git submodule foreach git clean -fdx'],
  'nested repository': INNER,
  'linked worktree': [
    () => 'git worktree remove ../side',
    () => 'git worktree remove --force ../side',
    () => 'git -C ../side reset --hard',
  ],
};

/** A step is `{ command }` or `{ write }`, with the `paths` that it names, and `unreadable` if gate cannot tell what it does. */
export function generateStep({ pick, between }, layout, files, made) {
  const paths = [];
  const named = (path) => quoted(paths[paths.push(path) - 1]);
  // A large file is picked more often, since few sequences have one.
  const all = [...files.flatMap(({ path, mib }) => Array(mib ? 6 : 1).fill(path)), ...made];
  const inside = all.filter((path) => !isOutside(path));
  const foldersOf = (list) =>
    list.map((path) => dirname(path)).filter((path) => !['.', 'lib', '../side'].includes(path));
  const pickers = {
    file: () => named(pick(all)),
    own: () => named(pick(inside.filter((path) => !path.startsWith('lib/')))),
    folder: (where?) => named(pick(foldersOf(where === 'inside' ? inside : all))),
    fresh: () => named(made[made.push(join(pick(['', 'src']), `new${made.length}.txt`)) - 1]),
  };

  const kind = between(1, 100);
  if (kind <= 10) {
    const write = pick(all.filter(isText));
    return { write, paths: [write] };
  }
  if (kind <= 25) {
    // Nothing can watch the whole disk, so these keep to the project, and are not sent through a symlink.
    const targets = files.filter(({ path, symlink }) => !isOutside(path) && !symlink).map(({ path }) => path);
    const action = pick(ACTIONS);
    const path = pick(action === 'remove' ? [...targets, ...foldersOf(targets)] : targets);
    return { command: programCall(pick(RUNNERS), action, path), paths: [path], unreadable: true };
  }
  const table = kind > 50 || layout === 'no git' ? SHELL : (kind <= 32 && BY_LAYOUT[layout]) || GIT;
  return { command: pick(table)(pickers), paths };
}
