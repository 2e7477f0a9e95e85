import { expect, test } from 'vitest';
import { HOSTS } from '../../hooks/hosts.ts';
import { INSTALLERS } from '../../install/hosts.ts';
import type { HostInstaller } from '../../install/protocol/installer.ts';
import { SOURCES } from '../support/sources.ts';

const LISTS = ['hooks/hosts.ts', 'install/hosts.ts'];
/** It names the services that tokens are for, and some hosts are named after theirs. */
const SERVICES = 'gate/parse/shell/programs/tokens.ts';

/** A host's names, its variables, and what it keeps at the root of a project or a home. */
function wordsOf({ name, title, shell, variables, settings, guide, hooks, server, mcp }: HostInstaller): string[] {
  const files = [
    settings.projectFiles,
    hooks.sharedFile,
    server?.projectFile ?? [],
    guide.skill ?? [],
    shell.credentials,
  ];
  const words = [name, title, shell.program, mcp?.sandbox?.capability ?? [], Object.values(variables)].flat(2);
  // Other tools keep their files in these two folders too.
  return [...new Set([...words, ...files.flat().map((file) => /^(\.(github|local)\/)?[^/]+/.exec(file)[0])])];
}

/** Each line that has one of these words, in any case, with its file. */
const linesWith = (words: string[], sources: typeof SOURCES): string[] =>
  sources.flatMap(({ path, text }) =>
    [path, ...text.split('\n')]
      .filter((line) => words.some((word) => line.toLowerCase().includes(word.toLowerCase())))
      .map((line) => `${path}: ${line.trim()}`),
  );

const isOwn = (name: string, path: string): boolean =>
  path.startsWith(`hooks/${name}/`) || path.startsWith(`install/${name}/`);

test.each(Object.values(INSTALLERS))('only its own folders and the two lists name $title', (host) => {
  const others = SOURCES.filter(({ path }) => !isOwn(host.name, path) && ![...LISTS, SERVICES].includes(path));
  expect(linesWith(wordsOf(host), others)).toEqual([]);
});

// The classifier knows `apply_patch` too, as a program on PATH.
test("the code around the descriptors names no host's own tools or their fields", () => {
  const around = SOURCES.filter(
    ({ path }) => /^(hooks|install|cli)\//.test(path) && !Object.keys(HOSTS).some((name) => isOwn(name, path)),
  );
  expect(linesWith(['apply_patch', 'NotebookEdit', 'MultiEdit', 'file_path', 'notebook_path'], around)).toEqual([]);
});

test('both lists have the same hosts in the same order, each under its own name', () => {
  const names = Object.keys(HOSTS).map((name) => [name, name]);
  for (const list of [HOSTS, INSTALLERS])
    expect(Object.entries(list).map(([key, { name }]) => [key, name])).toEqual(names);
});
