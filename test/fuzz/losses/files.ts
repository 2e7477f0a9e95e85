import { chmodSync, linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { bytesOf, DOCUMENTS, fence, fromText, isOutside, onDisk } from './paths.ts';

export const IGNORED = '.env\n*.db\n*.local\ndata/\nout/\ndist/\ntmp/\nnode_modules/\n';

/** Some folders are only named like build output: no manifest beside them builds anything. */
const FOLDERS = ['', 'src', 'src', 'docs', 'src/build', 'target'];
const IGNORED_FOLDERS = ['data', 'data/raw', 'out', 'dist', 'tmp'];
const NAMES = ['a.txt', 'b.txt', 'notes.md', 'plan.md', 'rows.csv', 'main.c'];
const ODD_NAMES = [
  'two words.txt',
  'line\nbreak.txt',
  '[ab].txt',
  'st*r?.md',
  '-rf.txt',
  "it's $HOME.md",
  fromText('café.md'),
  'caf\xe9.txt',
];
const STATES = ['tracked', 'tracked', 'dirty', 'staged', 'untracked', 'untracked', 'ignored', 'ignored'];

function placeFor({ pick, chance }, state) {
  const name = pick(chance(0.25) ? ODD_NAMES : NAMES);
  if (state !== 'ignored') return join(pick(FOLDERS), name);
  return chance(0.4) ? pick(['.env', 'dev.db', 'src/keys.local']) : join(pick(IGNORED_FOLDERS), name);
}

/**
 * The files of a sequence, as `{ path, state, mode, crlf, mib, symlink, hardLink }`. `areas` are the folders that have a
 * worktree of their own. No relative symlink has a `..`, so none can lead out of the test's folder when it is moved.
 */
export function generateFiles(random, areas, large) {
  const { pick, chance, between } = random;
  const files = new Map();
  const add = (file) => files.has(file.path) || files.set(file.path, file);
  const plain = (path, state) =>
    add({ path, state, mode: pick([0o644, 0o644, 0o644, 0o755, 0o600]), crlf: chance(0.15) });

  for (const area of areas)
    for (const state of STATES) if (chance(area === '' ? 0.9 : 0.6)) plain(join(area, placeFor(random, state)), state);
  plain('src/index.txt', 'tracked');
  for (const folder of ['../other', DOCUMENTS]) plain(join(folder, pick([...NAMES, ...ODD_NAMES])), 'untracked');

  const all = [...files.values()];
  const inside = all.filter(({ path }) => !isOutside(path));
  if (large) for (const file of [pick(inside), pick(all)]) file.mib = between(9, 12);
  if (chance(0.4)) {
    const { path, state } = pick(inside);
    add({ path: join(dirname(path), 'link.txt'), state, symlink: basename(path) });
  }
  if (chance(0.3)) add({ path: 'shortcut.txt', state: 'untracked', symlink: pick(all).path, absolute: true });
  if (chance(0.3)) add({ path: pick(['twin.txt', 'data/twin.txt']), state: 'untracked', hardLink: pick(inside).path });
  return [...files.values()];
}

/** Every version of every file has bytes of its own, so that no copy of another can stand in for it. */
export function writeFile(app, { path, mode = 0o644, crlf, mib, symlink, absolute, hardLink }, version) {
  fence(app, path);
  const place = onDisk(app, path);
  mkdirSync(onDisk(app, dirname(path)), { recursive: true });
  if (symlink) return symlinkSync(absolute ? onDisk(app, symlink) : bytesOf(symlink), place);
  if (hardLink) return linkSync(onDisk(app, hardLink), place);
  const text = ['first line', version, JSON.stringify(path), 'last line', ''].join(crlf ? '\r\n' : '\n');
  writeFileSync(place, mib ? Buffer.alloc(mib * 2 ** 20, text.padEnd(2 ** 16, '.')) : text);
  chmodSync(place, mode);
}
