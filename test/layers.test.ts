import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { SOURCES } from './support/sources.ts';

/** A folder may import itself and those before it. docs/architecture.md says what each is for. */
const ORDER = [
  'math',
  'gate/base',
  ...Object.entries({
    base: 'errors text state loader repo',
    parse: 'shell languages graph names compiler',
    record: 'model ledger authorship policy approvals session checkpoint',
    judge: 'runs checks transcript scope review evidence decision command claims',
    flows: 'obligations apply learning guard rewind verify report diff bounds init explore views',
  }).flatMap(([layer, folders]) => folders.split(' ').map((folder) => `gate/${layer}/${folder}`)),
  'gate/bundles',
  'hooks',
  'install',
  'cli',
];

const rankOf = (path) => ORDER.findLastIndex((folder) => path.startsWith(`${folder}/`));

/** Every import, of types too, with the file that it leads to, or null for a package. */
const imports = SOURCES.flatMap(({ path: from, text }) =>
  [...text.matchAll(/(?:\bfrom |^import |\bimport\(|\brequire\()'([^']+)'/gm)].map(([, specifier]) => ({
    from,
    to: specifier.startsWith('.') ? posix.join(posix.dirname(from), specifier) : null,
  })),
);
const inner = imports.filter(({ to }) => to !== null && to !== 'package.json');

test('every source file is in a folder of the order, and every such folder has one', () => {
  const placeOf = ({ path }) => (/^gate\/\w+\/\w+\//.exec(path)?.[0] ?? `${ORDER[rankOf(path)]}/`).slice(0, -1);
  expect(new Set(SOURCES.map(placeOf))).toEqual(new Set(ORDER));
});

test('a folder imports only those before it', () => {
  expect(inner.filter(({ from, to }) => rankOf(to) > rankOf(from))).toEqual([]);
});

test('no folders import each other, at any depth', () => {
  const importedBy = new Map();
  for (const [from, to] of inner.map(({ from, to }) => [from, to].map(posix.dirname)))
    if (from !== to) importedBy.set(from, new Set(importedBy.get(from)).add(to));
  const reachesItself = (start) => {
    const reached = new Set(importedBy.get(start));
    for (const folder of reached) for (const next of importedBy.get(folder) ?? []) reached.add(next);
    return reached.has(start);
  };
  expect([...importedBy.keys()].filter(reachesItself)).toEqual([]);
});

test('math imports nothing but math', () => {
  expect(imports.filter(({ from, to }) => from.startsWith('math/') && !to?.startsWith('math/'))).toEqual([]);
});

test('no two exported types have one name', () => {
  const declared = SOURCES.flatMap(({ path, text }) =>
    [...text.matchAll(/^export (?:interface|type|class) (\w+)/gm)].map(([, name]) => ({ name, path })),
  );
  expect(declared.filter((one) => declared.some((other) => other.name === one.name && other !== one))).toEqual([]);
});

const GIT = 'gate/base/repo/git/';

test('only the git module starts git or imports simple-git', () => {
  const startsGit = /\b(spawn|exec|execFile)(Sync)?\(\s*['"`]git\b|['"]simple-git['"]/;
  expect(
    SOURCES.filter(({ text }) => startsGit.test(text))
      .map(({ path }) => path)
      .sort(),
  ).toEqual([`${GIT}async/client.ts`, `${GIT}run.ts`]);
});

test("the git module's runners are its own", () => {
  const runners = [`${GIT}async/client.ts`, `${GIT}run.ts`];
  expect(inner.filter(({ from, to }) => runners.includes(to) && !from.startsWith(GIT))).toEqual([]);
});
