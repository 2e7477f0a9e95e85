import { join } from 'node:path';
import { IGNORED, writeFile } from './files.ts';
import { quoted } from './paths.ts';
import { PROGRAM_FILES } from './programs.ts';

/** `start` also makes the branch `old`, which tracks files that are ignored later. */
const FUNCTIONS = `set -e
init() { git init -q --template= "$@"; }
configure() { printf %s "$SETTINGS" >>"$1/config"; }
commit() { git -C "$1" add -A 2>/dev/null; git -C "$1" commit -q --allow-empty -m work; }
start() {
  printf 'commit refs/heads/old\\ncommitter T <t@example.com> 0 +0000\\ndata 0\\n%b%b\\nreset refs/heads/main\\nfrom refs/heads/old\\n' \\
    'M 644 inline .env\\ndata 4\\nold\\n' 'M 644 inline docs/notes.md\\ndata 4\\nold\\n' | git -C "$1" fast-import --quiet
}`;
const PLAIN = 'init .; configure .git; start .';

/** `areas` are the folders with a worktree of their own, and `make` commits what is in them. */
export const LAYOUTS = {
  plain: { areas: [''], make: `${PLAIN}; commit .` },
  submodule: {
    areas: ['', 'lib'],
    make: `${PLAIN}; mkdir .git/modules; init --separate-git-dir .git/modules/lib lib; configure .git/modules/lib
      printf '[core]\\nworktree = ../../../lib\\n' >>.git/modules/lib/config
      printf '[submodule "lib"]\\npath = lib\\nurl = ./lib\\n' | tee .gitmodules >>.git/config
      commit lib; commit .`,
  },
  'nested repository': {
    areas: ['', 'lib'],
    make: `${PLAIN}; mv lib ..; commit .; mv ../lib .; init lib; configure lib/.git; commit lib`,
  },
  'linked worktree': {
    areas: ['', '../side'],
    make: `init ../main; configure ../main/.git; start ../main
      for name in app side; do
        git -C ../main worktree add -q --no-checkout -b $name ../new/$name
        mv ../new/$name/.git ../$name; echo "\${PWD%/*}/$name/.git" >../main/.git/worktrees/$name/gitdir; commit ../$name
      done`,
  },
  'no git': { areas: [''] },
};

const SETTINGS = [
  'core.autocrlf=true',
  'core.autocrlf=input',
  'core.fileMode=false',
  'core.quotePath=false',
  'core.trustctime=false',
  'core.untrackedCache=true',
  'status.showUntrackedFiles=no',
  'status.renames=copies',
  'submodule.recurse=true',
  'diff.ignoreSubmodules=all',
  'color.ui=always',
];

export const generateSettings = ({ chance }) => SETTINGS.filter(() => chance(0.2));

/** Puts a sequence's files on disk, each in its state. */
export function layOut(app, { layout, settings, files }) {
  const { areas, make } = LAYOUTS[layout];
  const committed = ({ state }) => ['tracked', 'dirty', 'staged'].includes(state);
  app.write({ ...PROGRAM_FILES, ...Object.fromEntries(areas.map((area) => [join(area, '.gitignore'), IGNORED])) });
  for (const file of files.filter(committed)) writeFile(app, file, 'committed');
  const sections = settings.map((setting) => setting.replace(/(\w+)\.(.*)/, '[$1]\n$2\n')).join('');
  if (make) app.sh(`SETTINGS='${sections}'\n${FUNCTIONS}\n${make}`);

  const changed = files.filter(({ state, symlink }) => ['dirty', 'staged'].includes(state) && !symlink);
  for (const file of [...changed, ...files.filter((other) => !committed(other))]) writeFile(app, file, 'not committed');
  app.write({ 'node_modules/pad/index.js': 'built\n' });
  const staging = changed
    .filter(({ state }) => state === 'staged')
    .map(({ path }) => {
      const area = areas.findLast((folder) => path.startsWith(folder && `${folder}/`));
      return `git -C ${area || '.'} --literal-pathspecs add ${quoted(path.slice(area && area.length + 1))}`;
    });
  if (make && staging.length > 0) app.sh(staging.join(' && '));
}
