import { posix } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { singleQuoted } from '../../../base/text/quote.ts';
import { among } from '../core/options.ts';
import { isElsewhere, type ToolArgument, textAt } from './arguments.ts';
import { hasWord, LOOKS } from './names.ts';

/** The first of these in a tool's name says what it does to the files that it names. */
const VERBS = {
  none: `${LOOKS} fetch open upload send post push publish import`,
  replace: 'write create save overwrite export download',
  edit: 'edit update replace append prepend insert patch apply modify editor format reformat',
  delete: 'delete remove rm rmdir unlink trash erase',
  move: 'move mv rename',
  copy: 'copy cp',
};
type Verb = keyof typeof VERBS;

const FOLDERS = 'directory directories dir folder folders';
const FILES = `file files path paths item items note document notebook script asset image ${FOLDERS}`;
/** With one of these in its name, a tool that deletes or moves does it inside a file. */
const PARTS =
  'line lines symbol block cell section text range paragraph row rows column columns sheet worksheet slide comment content import imports unused';
/** A tool for one of these takes a path only to say where the thing belongs. */
const NOT_FILES = 'breakpoint bookmark watch watcher index session workspace project secret memory attachment issue';

const PATH = /(^|_)(paths?|files?|file_?names?|filepaths?|dir|directory|folder)(_in_project)?$/;
/** Paths that a tool reads or works from. `name_path` is a symbol's place in a file, and `json_path` a value's. */
const NOT_TARGET =
  /^(input|source|src|from|old|template|project|workspace|root|base|repo|working|name|json|key|config)_/;
/** Where a tool of any name puts its result. */
const OUTPUT = /^(output|out|save|export|download)_(file_)?(path|file|file_?name)$/;
const SOURCE = /^(source|src|from|old)(_|$)/;
const DESTINATION = /^(destination|dest|dst|target|to|new)(_(path|file|dir|directory|folder)|$)/;
const OPERATION = /^(command|action|operation|op)$/;
const PATCH_HEADER = /^\s*\*\*\* (Add|Update|Delete) File: /m;
const DIFF_HEADER = /^--- .*\n\+\+\+ /m;

const plainPath = (text: string): string => (text.startsWith('file:///') ? percentDecoded(text.slice(7)) : text);

/** Servers expand a leading `~`, as a shell does. */
const word = (path: string): string =>
  path.startsWith('~/') ? `~/${singleQuoted(path.slice(2))}` : singleQuoted(path);

function verbOf(words: string[]): Verb | undefined {
  const kinds = Object.keys(VERBS) as Verb[];
  const [verb] = words.flatMap((name) => kinds.filter((kind) => among(name, VERBS[kind])));
  if (verb === 'none') return undefined;
  const [whole, part] = [hasWord(words, FILES), hasWord(words, PARTS)];
  if (among(words.at(-1), NOT_FILES) ? !hasWord(words, 'in from to') : !whole && hasWord(words, NOT_FILES))
    return undefined;
  if (verb) return part && (verb === 'delete' || verb === 'move') ? 'edit' : verb;
  // These say too little by themselves, as in `git_add` or `set_working_directory`.
  if (hasWord(words, 'put set truncate clear') && hasWord(words, 'file files content contents')) return 'replace';
  return part && hasWord(words, 'add set') ? 'edit' : undefined;
}

/** The paths that a tool acts on. A file's name that comes with a folder is a name in that folder. */
function targetsOf(places: ToolArgument[]): string[] {
  const named = places.filter(({ key }) => (PATH.test(key) && !NOT_TARGET.test(key)) || key === 'uri');
  const folder = textAt(named, /^(dir|directory|folder)(_path)?$/);
  const names = named.filter(({ key }) => /^(file_?names?|files?)$/.test(key));
  if (folder === undefined || names.length === 0) return named.map(({ text }) => text);
  return names.map(({ text }) => (posix.isAbsolute(text) ? text : posix.join(folder, text)));
}

interface FileCommands {
  /** Shell commands that do the same to the same files, with content that is not known. */
  commands: string[];
  paths: string[];
}

const each = (program: string, paths: string[]): FileCommands => ({
  commands: paths.map((path) => `${program} -- ${word(path)}`),
  paths,
});

function transfer(program: string, places: ToolArgument[], targets: string[]): FileCommands | undefined {
  const sources = [...places.filter(({ key }) => SOURCE.test(key)).map(({ text }) => text), ...targets];
  const newName = textAt(places, /^new_(file_)?name$/);
  const to = textAt(places, DESTINATION) ?? (newName && posix.join(posix.dirname(sources[0] ?? ''), newName));
  const from = sources.filter((path) => path !== to && path !== newName);
  if (to === undefined || from.length === 0) return undefined;
  return { commands: [`${program} -- ${[...from, to].map(word).join(' ')}`], paths: [...from, to] };
}

function operation(name: string[], all: ToolArgument[]): FileCommands {
  // One tool for all edits has the verb as an argument.
  const given = among(name[0], LOOKS) ? undefined : textAt(all, OPERATION);
  // Elsewhere a `type` is the file's.
  const isBatch = hasWord(name, 'batch bulk operations');
  const verb =
    verbOf([...(given?.split('_') ?? []), ...name]) ??
    (isBatch ? verbOf(textAt(all, /^type$/)?.split('_') ?? []) : undefined);
  const places = all
    .map((argument) => ({ ...argument, text: plainPath(argument.text) }))
    .filter(({ text }) => text.length < 4096 && !/[\n\0]|^\w+:\/\//.test(text));
  const outputs = places.filter(({ key }) => OUTPUT.test(key)).map(({ text }) => text);
  if (!verb || (outputs.length > 0 && verb !== 'delete' && verb !== 'move')) return each('tee', outputs);

  const targets = targetsOf(places);
  if (verb === 'delete') return each('rm -r', targets);
  if (verb === 'copy') return transfer('cp -r', places, targets) ?? each('tee', []);
  if (verb === 'move') return transfer('mv', places, targets) ?? each('tee -a', targets);

  const replaces = verb === 'replace' && textAt(all, /^mode$/) !== 'append';
  const { commands } = each(replaces ? (hasWord(name, FOLDERS) ? 'mkdir -p' : 'tee') : 'tee -a', targets);
  const patch = textAt(all, /^(patch|diff|input)$/) ?? '';
  const patcher = PATCH_HEADER.test(patch) ? 'apply_patch' : DIFF_HEADER.test(patch) && 'git apply';
  return {
    commands: patcher ? [`printf %s ${singleQuoted(patch)} | ${patcher}`, ...commands] : commands,
    paths: targets,
  };
}

/** What a tool does to files on this machine, going by the words of its name and the names of its fields. */
export function fileCommands(name: string[], all: ToolArgument[]): FileCommands {
  const isTrial = all.some(({ within }) => within.dryRun === true || within.dry_run === true);
  if (isTrial || isElsewhere(all)) return { commands: [], paths: [] };
  // Each object of a list is an operation of its own.
  const groups = new Map<object, ToolArgument[]>();
  for (const argument of all) {
    if (!groups.has(argument.within)) groups.set(argument.within, []);
    groups.get(argument.within)?.push(argument);
  }
  const found = [...groups.values()].map((group) => operation(name, group));
  return { commands: found.flatMap(({ commands }) => commands), paths: found.flatMap(({ paths }) => paths) };
}
