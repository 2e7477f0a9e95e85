import { posix } from 'node:path';
import type { Files, Language, Layout } from '../language.ts';
import { codeOnly } from '../lexical.ts';
import { headerOf, UNNAMED } from './imports.ts';

// A package's key is its name, under whichever source roots its files lie.

const PREFIX = 'java:';
/** Nearly every file uses these, and the uses would fill the index. They count only within their own sources. */
const ELSEWHERE = /^(javax?|org\.(junit|mockito|assertj|hamcrest|slf4j)|com\.google\.common\.truth)(?=\.|$)/;

/** From `public`, which is 0. */
export const PRIVACY = { protected: 1, package: 2, private: 3 };

/** The settings are the folders of the Maven and Gradle modules. */
export const readLayout = (configs: string[]): Layout => ({
  settings: [...new Set(configs.map((path) => path.replace(/[^/]*$/, '')))].sort(),
  sources: configs,
  problems: [],
});

const folderOf = (name: string): string => (name === UNNAMED ? '' : `${name.replaceAll('.', '/')}/`);
function packageOf(path: string, { read }: Files): string {
  const text = read(path) ?? '';
  return /^package ([\w.]+);/m.exec(text)?.[1] ?? headerOf(text).own;
}

/** The folder above `src`, or else the file's own. */
const moduleAt = (path: string): string => /^(.*\/)?(?=src\/)/.exec(path)?.[0] ?? path.replace(/[^/]*$/, '');

export function keysFor(_layout: () => Layout, from: string, specifier: string): string[] {
  const [library] = ELSEWHERE.exec(specifier) ?? [];
  const isOwn = library && `/${from.replace(/\bsrc\/\w+\/java\//, '')}`.includes(`/${folderOf(library)}`);
  return specifier === '' || (library && !isOwn) ? [] : [PREFIX + specifier];
}

export const keysOf = (path: string, files: Files): string[] => [PREFIX + packageOf(path, files)];

/** The folders that may hold a package for `from`: beside it, in its module, and in the other modules. */
function foldersOf(name: string, files: Files, from: string): string[] {
  const [here, own] = [from.replace(/[^/]*$/, ''), packageOf(from, files)];
  const root = here.endsWith(folderOf(own)) ? [here.slice(0, here.length - folderOf(own).length)] : [];
  const modules = [moduleAt(from), ...(files.layout().settings as string[])];
  const roots = [...root, ...modules.flatMap((module) => ['main', 'test'].map((set) => `${module}src/${set}/java/`))];
  return [...new Set([...(own === name ? [here] : []), ...roots.map((folder) => folder + folderOf(name))])];
}

export const filesFor = (key: string, files: Files, from: string): string[][] => [
  foldersOf(key.slice(PREFIX.length), files, from).flatMap((folder) =>
    files.list(folder.slice(0, -1) || '.').filter((path) => path.endsWith('.java')),
  ),
];

/** Modules that have nothing to do with each other, such as examples, often repeat a class's whole name. Each means its own. */
export function means(
  { from, keys: [key = ''] }: { from: string; keys: string[] },
  path: string,
  files: Files,
): boolean {
  const module = moduleAt(from);
  if (module === moduleAt(path)) return true;
  const [folder, name] = [folderOf(key.slice(PREFIX.length)), posix.basename(path)];
  const here = from.replace(/[^/]*$/, '');
  const twins = [`${module}src/main/java/${folder}${name}`, ...(here.endsWith(folder) ? [here + name] : [])];
  return folder !== '' && !twins.some(files.exists);
}

/** A protected member may be inherited by any file, which gate does not follow. */
export const reaches = (privacy: number, path: string, user: string, files: Files): boolean =>
  privacy === PRIVACY.protected || packageOf(path, files) === packageOf(user, files);

const MAX_SUPERTYPES = 30;
const escaped = (name: string): string => name.replaceAll('$', '\\$');

/** The file of a type that `path` names. */
function fileOf([name = '', ...rest]: string[], path: string, files: Files): string | undefined {
  const text = files.read(path) ?? '';
  if (new RegExp(`\\b(class|interface)\\s+${escaped(name)}\\b`).test(text)) return path;
  const { own, imports } = headerOf(text);
  const qualified = rest.findIndex((part) => /^[A-Z]/.test(part));
  const candidates = [
    ...imports.filter(({ names }) => names.at(-1) === name),
    ...[own, ...imports.filter(({ wildcard }) => wildcard).map(({ specifier }) => specifier)].map((specifier) => ({
      specifier,
      names: [name],
    })),
    ...(qualified === -1
      ? []
      : [{ specifier: [name, ...rest.slice(0, qualified)].join('.'), names: rest.slice(qualified) }]),
  ];
  return candidates
    .flatMap(({ specifier, names }) => foldersOf(specifier, files, path).map((folder) => `${folder}${names[0]}.java`))
    .find(files.exists);
}

/** What stands before a member's name where it is declared, and that name. */
const declaring = (member: string): string =>
  `(?<!\\b(?:return|new|throw|else|yield)|-|-\\>)(?<=[\\w>\\]])\\s+${escaped(member)}\\s*`;

export function supplies(type: string, member: string, path: string, files: Files): boolean {
  const declares = new RegExp(`${declaring(member)}[(=;,{<]`);
  return someSupertype(type, path, files, (code) => declares.test(code));
}

export const inheritsOverload: Language['inheritsOverload'] = (type, member, given, path, files) =>
  someSupertype(type, path, files, (code) =>
    [...code.matchAll(new RegExp(`${declaring(member)}\\(([^)]*)`, 'g'))].some(([, list = '']) => {
      const count = list.trim() === '' ? 0 : withoutTypeArguments(list).split(',').length;
      return list.includes('...') ? given >= count - 1 : given === count;
    }),
  );

function withoutTypeArguments(code: string): string {
  let plain = code;
  while (/<[^<>]*>/.test(plain)) plain = plain.replace(/<[^<>]*>/g, '');
  return plain;
}

/** Whether the code of a supertype in this worktree passes a test. They are not parsed, as a chain of them can be long. */
function someSupertype(type: string, path: string, files: Files, passes: (code: string) => boolean): boolean {
  const types = new Map([[`${path}#${type}`, { path, type }]]);
  for (const own of types.values()) {
    const code = codeOnly('.java', files.read(own.path) ?? '');
    if ((own.type !== type || own.path !== path) && passes(code)) return true;
    const [, heading = ''] =
      new RegExp(`\\b(?:class|interface|enum|record)\\s+${escaped(own.type)}\\b([^{]*)`).exec(code) ?? [];
    const listed = /\b(?:extends|implements)\b(.*?)(?:\bpermits\b|$)/s.exec(withoutTypeArguments(heading))?.[1] ?? '';
    for (const name of listed.match(/(?!implements\b)(?<![\w$.@])[\w$.]+/g) ?? []) {
      const [found, last] = [fileOf(name.split('.'), own.path, files), name.split('.').at(-1) ?? ''];
      if (found && types.size < MAX_SUPERTYPES) types.set(`${found}#${last}`, { path: found, type: last });
    }
  }
  return false;
}
