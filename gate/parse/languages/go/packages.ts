import { posix } from 'node:path';
import type { Files, Layout, ReadFile } from '../language.ts';
import { codeOnly } from '../lexical.ts';

// A package's key is its folder. The tests of a folder that lie outside its package are a package of their own.

/** The specifiers by which a file takes names from the other files of its package. */
export const OWN = '.';
export const OWN_TESTS = '.test';

/** With a name after it, the specifier under which a file lists its methods of that name. */
export const METHOD = '#';

/** Module paths, the longest first, each with its folder. */
type Modules = [path: string, folder: string][];

export function readLayout(configs: string[], read: ReadFile): Layout {
  const layout = { settings: [] as Modules, sources: configs, problems: [] as Layout['problems'] };
  for (const config of configs) {
    const [text, folder] = [read(config) ?? '', posix.dirname(config)];
    const name = /^[ \t]*module\s+(?:\(\s*)?["`]?([^\s"`]+)/m.exec(text)?.[1];
    if (name) layout.settings.push([name, folder]);
    else if (/\S/.test(codeOnly('.go', text))) layout.problems.push({ folder, text: `${config} names no module` });
    for (const [, from = '', to = ''] of text.matchAll(
      /^[ \t]*(?:replace[ \t]+)?([^\s/]\S*)(?: v\S+)?[ \t]+=>[ \t]+(\.\S*)/gm,
    ))
      layout.settings.push([from, posix.join(folder, to, '.').replace(/\/$/, '')]);
  }
  layout.settings.sort(([a], [b]) => b.length - a.length);
  return layout;
}

export function keysFor(layout: () => Layout, from: string, specifier: string): string[] {
  if (specifier.startsWith(METHOD)) return [`go${specifier}`];
  if (specifier === OWN || specifier === OWN_TESTS)
    return [`go:${posix.dirname(from)}${specifier === OWN ? '' : '#test'}`];
  const modules = (layout().settings as Modules).filter(([path]) => `${specifier}/`.startsWith(`${path}/`));
  const longest = modules.filter(([path]) => path === modules[0]?.[0]);
  // Examples and fixtures often repeat a module's path, and each means itself.
  const own = longest.filter(([, folder]) => folder === '.' || from.startsWith(`${folder}/`));
  const [path, folder] = own.sort(([, a], [, b]) => b.length - a.length)[0] ?? longest[0] ?? [];
  return path && folder ? [`go:${posix.join(folder, specifier.slice(path.length))}`] : [];
}

export function keysOf(path: string, { read }: Files): string[] {
  const isOutside = path.endsWith('_test.go') && /^package \w+_test\b/m.test(read(path) ?? '');
  return [`go:${posix.dirname(path)}${isOutside ? '#test' : ''}`];
}

export function filesFor(key: string, files: Files): string[][] {
  const all = files.list(key.slice('go:'.length).replace(/#test$/, ''));
  return [all.filter((path) => path.endsWith('.go') && keysOf(path, files)[0] === key)];
}

export const gap = (path: string, { layout }: Files): string | undefined =>
  (layout().settings as Modules).some(([, folder]) => folder === '.' || path.startsWith(`${folder}/`))
    ? undefined
    : 'no go.mod lies above it, so its users in other packages are unknown';

/** A method may stand in any file of its type's package. */
export function supplies(type: string, member: string, path: string, files: Files): boolean {
  const method = new RegExp(`^func \\((\\w+ )?\\*?${type}(\\[.*\\])?\\) ${member}\\(`, 'm');
  return filesFor(keysOf(path, files)[0] ?? '', files)
    .flat()
    .some((file) => method.test(files.read(file) ?? ''));
}

/** A file that cannot be read may use anything in its own package too. */
export function skim(text: string): { specifier: string; line: number }[] {
  const head = text.slice(0, 20_000).split('\n');
  return head.flatMap((code, index) => {
    const specifier = /^package \w+_test\b/.test(code)
      ? OWN_TESTS
      : code.startsWith('package ')
        ? OWN
        : /^(?:import)?\s*(?:[\w.]+\s+)?"([^"\s]+)"\s*(?:\/\/.*)?$/.exec(code)?.[1];
    return specifier ? [{ specifier, line: index + 1 }] : [];
  });
}
