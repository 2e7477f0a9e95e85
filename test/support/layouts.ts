import { join } from 'node:path';

const BARE = `mkdir ../box; git clone -q --bare . ../box/.bare; cd ../box; echo 'gitdir: ./.bare' >.git`;
const SUBMODULE = `git init -q ../super; cd ../super; git -c protocol.file.allow=always submodule add -q "$OLDPWD" mod`;

/** Ways to lay out a clone. Each has the worktrees `one` and `two`, and gate is installed from the first. */
export const LAYOUTS = {
  'a .bare folder': {
    make: `${BARE}; git worktree add -q main; git worktree add -q two`,
    one: 'box/main',
    two: 'box/two',
  },
  'a bare repository': {
    make: 'git clone -q --bare . ../app.git; cd ../app.git; git worktree add -q ../one; git worktree add -q ../two',
    one: 'one',
    two: 'two',
  },
  'a bare .git folder': {
    make: 'git clone -q --bare . ../box/.git; cd ../box; git worktree add -q main; git worktree add -q two',
    one: 'box/main',
    two: 'box/two',
  },
  'a separate git folder': {
    make: 'git clone -q --separate-git-dir ../store . ../one; git -C ../one worktree add -q ../two',
    one: 'one',
    two: 'two',
  },
  'a submodule': { make: `${SUBMODULE}; git -C mod worktree add -q ../../one`, one: 'one', two: 'super/mod' },
};

/** Clones `source` into a layout, and returns the two worktrees. */
export function layOut(source, name) {
  const { make, one, two } = LAYOUTS[name];
  source.sh(`set -e; ${make}`);
  return [one, two].map((path) => source.at(join(source.base, path)));
}
