import { singleQuoted } from '../../../base/text/quote.ts';
import { among } from '../core/options.ts';
import { type ToolArgument, textAt } from './arguments.ts';

/** The first of these in a tool's name says what it does to the files that it names. */
const VERBS = {
  none: 'get list read search find fetch describe show view open check upload send post push publish import',
  replace: 'write create save overwrite export download',
  edit: 'edit update replace append insert patch apply modify editor',
  delete: 'delete remove rm unlink trash erase',
  move: 'move mv rename',
  copy: 'copy cp',
};
type Verb = keyof typeof VERBS;

/** With one of these in its name, a tool that deletes or moves does it inside a file. */
const PARTS = 'line lines symbol block cell section text range paragraph row rows sheet comment';

const PATH = /(^|_)(paths?|files?|file_?names?|filepaths?|dir|directory|folder)(_in_project)?$/;
/** Paths that a tool reads or works from. `name_path` is a symbol's place in a file, and `json_path` a value's. */
const NOT_TARGET =
  /^(input|source|src|from|old|template|project|workspace|root|base|repo|working|name|json|key|config)_/;
const SOURCE = /^(source|src|from|old)(_|$)/;
const DESTINATION = /^(destination|dest|dst|target|to|new)(_(path|file|dir|directory|folder)|$)/;
/** A field that says which service or machine holds the files. */
const ELSEWHERE = /^(owner|repo|repository|bucket|project_id|drive_id|site_id|host|hostname|container|pod)$/;
const PATCH_HEADER = /^\s*\*\*\* (Add|Update|Delete) File: /m;
const DIFF_HEADER = /^--- .*\n\+\+\+ /m;

const plainPath = (text: string): string => (text.startsWith('file:///') ? decodeURI(text.slice(7)) : text);

/** Servers expand a leading `~`, as a shell does. */
const word = (path: string): string =>
  path.startsWith('~/') ? `~/${singleQuoted(path.slice(2))}` : singleQuoted(path);

function verbOf(words: string[]): Verb | undefined {
  const verbs = Object.keys(VERBS) as Verb[];
  const [verb] = words.flatMap((name) => verbs.filter((kind) => among(name, VERBS[kind])));
  return (verb === 'delete' || verb === 'move') && words.some((name) => among(name, PARTS)) ? 'edit' : verb;
}

export interface FileCommands {
  /** Shell commands that do the same to the same files, with content that is not known. */
  commands: string[];
  paths: string[];
}

/** What a tool does to files on this machine, going by the words of its name and the names of its fields. */
export function fileCommands(name: string[], all: ToolArgument[]): FileCommands {
  const none = { commands: [], paths: [] };
  // One tool for all edits has the verb as an argument.
  const verb = verbOf([...(textAt(all, /^(command|action|operation)$/)?.split('_') ?? []), ...name]);
  const isTrial = all.some(({ within }) => within.dryRun === true || within.dry_run === true);
  if (!verb || verb === 'none' || isTrial || textAt(all, ELSEWHERE)) return none;

  const patch = textAt(all, /^(patch|diff|input)$/) ?? '';
  const patcher = PATCH_HEADER.test(patch) ? 'apply_patch' : DIFF_HEADER.test(patch) && 'git apply';
  const patches = patcher ? [`printf %s ${singleQuoted(patch)} | ${patcher}`] : [];

  const places = all
    .map(({ key, text }) => ({ key, text: plainPath(text) }))
    .filter(({ text }) => text.length < 4096 && !/[\n\0]|^\w+:\/\//.test(text));
  const pathsAt = (test: (key: string) => boolean): string[] =>
    places.filter(({ key }) => test(key)).map(({ text }) => text);
  const paths = pathsAt((key) => (PATH.test(key) && !NOT_TARGET.test(key)) || key === 'uri');

  if (verb === 'move' || verb === 'copy') {
    const [to] = pathsAt((key) => DESTINATION.test(key));
    const from = [...pathsAt((key) => SOURCE.test(key)), ...paths].filter((path) => path !== to);
    if (to !== undefined && from.length > 0) {
      const ends = [...from, to];
      return { commands: [`${verb === 'move' ? 'mv' : 'cp -r'} -- ${ends.map(word).join(' ')}`], paths: ends };
    }
  }
  const folder = verb === 'replace' && name.some((part) => among(part, 'directory dir folder'));
  const program = verb === 'delete' ? 'rm -r --' : folder ? 'mkdir -p --' : verb === 'replace' ? 'tee --' : 'tee -a --';
  const writes = verb === 'copy' ? [] : paths.map((path) => `${program} ${word(path)}`);
  return { commands: [...patches, ...writes], paths };
}
