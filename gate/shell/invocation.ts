import { isAbsolute, resolve, sep } from 'node:path';
import { inside, realPath, resolveAsKernel } from '../project/paths.ts';
import { spend } from './budget.ts';
import {
  type Classification,
  type Effect,
  type FileTarget,
  type GitStep,
  type Link,
  REACHES,
  type Reach,
  type Surroundings,
} from './effect.ts';
import { among } from './options.ts';
import { gradesOf, type RuleId } from './rules.ts';
import { Scope } from './scope.ts';
import { namesSecret } from './secrets.ts';
import { asGlob, isGlob, isKnown, knownStart, plain, secret } from './words.ts';

/** Every program's file has this one signature. */
export type Program = (call: Invocation) => void;

/** What one simple command runs with. */
export interface Setting {
  /** Null after a `cd` to somewhere unknown. */
  cwd: string | null;
  /** Its input, with the marks of a word. Null when nothing is piped or redirected in. */
  stdin: string | null;
  /** The input rests on a guess, so it is not literal. */
  inexact?: boolean;
  /** Its source text. */
  text: string;
  link: Link;
  variables: Scope;
  /** The machine or container that it runs on. A `disposable` one has no files worth keeping. */
  remote?: { name: string; disposable?: boolean };
  /** The typed command that ran the task or script file in which this one stands. */
  via?: string;
  /** It is part of a test run, a build or a server, whose unknown programs do not set out to edit files. */
  incidental?: boolean;
}

/** The classifier, as a program's file calls back into it. `run` and `script` give what is known of the output. */
export interface Classifier {
  result: Classification;
  surroundings: Surroundings;
  /** What earlier parts of the command line put in files, by absolute path. */
  written: Map<string, string>;
  /** The links that earlier parts of the command line make, and what they point to. */
  links: Map<string, string>;
  /** The git commands so far that bear on a push. */
  gitSteps: GitStep[];
  /** The tasks and script files that are being followed, so that one which calls itself ends. */
  following: Set<string>;
  /** Counts the values used that the running shell might not share. Text is literal only if this stood still. */
  guesses: number;
  /** The work so far, which `spend` counts. */
  steps: number;
  /** Some command so far may well have failed, so what follows `&&` may not run. */
  doubtful: boolean;
  run(args: string[], setting: Setting): string | undefined;
  script(text: string, setting: Setting, args?: string[]): string | undefined;
}

type Manner = Pick<FileTarget, 'fate' | 'recursive' | 'literal' | 'from'>;

const HARMLESS_DEVICE =
  /^\/dev\/(null|std(out|err|in)|tty\w*|pts\/\d+|fd\/\d+|zero|u?random|full)$|^\/proc\/self\/fd\//;
const DISK =
  /^\/dev\/((s|h|v|xv)d[a-z*]|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d|nbd\d|k?mem$|a?da\d|root$|vg)|PhysicalDrive/;
const DRIVE = /^[a-z]:([\\/]|$)/i;

export const isDisk = (word: string): boolean => DISK.test(plain(word));
export const looksTemporary = (path: string): boolean =>
  /^(\/private)?\/(tmp|var\/(tmp|folders)|dev\/shm)\/.|[\\/](AppData[\\/]Local|Windows)[\\/]Temp[\\/]./i.test(path);

/** One run of one program, with its words expanded as far as they can be. */
export class Invocation {
  /** What is known of its output. */
  output: string | undefined;

  constructor(
    /** The program as it was written, perhaps with a folder. */
    readonly word: string,
    readonly args: string[],
    readonly setting: Setting,
    readonly classifier: Classifier,
  ) {}

  /** In lower case, because macOS and Windows find a program by any spelling. */
  get name(): string {
    const word = plain(this.word).toLowerCase();
    const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\'), word[0] === '=' ? 0 : -1) + 1);
    return among(name.slice(-4), '.exe .cmd .bat .com') ? name.slice(0, -4) : name;
  }

  /** The program and its arguments, as a target. */
  get line(): string {
    return [this.name, ...this.args].join(' ').slice(0, 300);
  }

  /** The absolute path that a word names on this machine, or null if that depends on the running shell. */
  path(word: string, asText = false): string | null {
    const { cwd, remote } = this.setting;
    if (remote || !isKnown(word)) return null;
    const text = plain(word);
    if (sep === '/' && DRIVE.test(text)) return resolve('/', text.replaceAll('\\', '/'));
    if (sep !== '/' && /^\/[a-z](\/|$)/i.test(text)) return resolve(`${text[1]}:/${text.slice(3)}`);
    if (cwd === null && !isAbsolute(text)) return null;
    return resolveAsKernel(cwd ?? '/', text, (folder) => (asText ? folder : this.followed(folder)));
  }

  /** The same call with other arguments, or in another setting. */
  with(changes: Partial<Setting>, args = this.args): Invocation {
    return new Invocation(this.word, args, { ...this.setting, ...changes }, this.classifier);
  }

  /** The same call as seen from another folder. */
  within(folder: string | undefined): Invocation {
    return folder === undefined ? this : this.with({ cwd: isGlob(folder) ? null : this.path(folder) });
  }

  /** The same call on another machine, or in a container. */
  on(name: string, disposable = false): Invocation {
    return this.with({
      cwd: null,
      remote: { name: plain(name), disposable },
      variables: new Scope().set('HOME', '/~'),
    });
  }

  effect(rule: RuleId, target: string, more: Pick<Effect, 'file' | 'git' | 'unresolved'> = {}): void {
    const { text: command, link, remote, via } = this.setting;
    const named = plain(target) + (remote ? ` on ${remote.name}` : '');
    const indirect = via === undefined ? {} : { indirect: true };
    this.classifier.result.effects.push({
      rule,
      ...gradesOf(rule),
      target: named,
      command,
      link,
      ...indirect,
      ...more,
    });
  }

  /** An effect on a file. If the word cannot be resolved, the command could be changing any file. */
  fileEffect(rule: RuleId, word: string, action: FileTarget['action'], manner: Manner = {}): void {
    const spelled = word.startsWith('/') ? (this.path(word) ?? plain(word)) : (this.path(word) ?? '');
    if (word === '' || (action === 'write' && (HARMLESS_DEVICE.test(spelled) || HARMLESS_DEVICE.test(word)))) return;
    if (DISK.test(spelled) || DISK.test(word)) this.effect('disk.wipe', word);
    else if (this.setting.remote) this.remoteFileEffect(word, manner);
    else this.localFileEffect(rule, word, action, manner);
    // Some programs drop `link/..` as text before they open the path, so they write somewhere else.
    const asText = word.includes('..') && !manner.literal && !isGlob(word) ? this.path(word, true) : null;
    if (asText !== null && action === 'write' && this.followed(asText) !== this.followed(spelled))
      this.localFileEffect(rule, asText, action, manner);
  }

  private remoteFileEffect(word: string, { fate, recursive }: Manner): void {
    const path = plain(word);
    const scratch = (looksTemporary(path) && !path.includes('..')) || /(^|\/)(node_modules|\.?cache)(\/|$)/.test(path);
    if (fate === 'destroyed' && !scratch && !this.setting.remote?.disposable)
      this.effect(recursive || isGlob(word) ? 'files.delete-remote' : 'files.delete', word.replace(/^\/~/, '~'));
  }

  /** Follows the links that earlier parts of the command line make, each at most once. */
  private linked(path: string | null, followLast: boolean, left = [...this.classifier.links]): string | null {
    spend(this.classifier, left.length / 4);
    for (const entry of left) {
      const rest = path === null ? null : inside(entry[0], path);
      const others = (): typeof left => left.filter((other) => other !== entry);
      if (rest !== null && (rest !== '' || followLast))
        return this.linked(resolve(entry[1], rest), followLast, others());
    }
    return path;
  }

  /** Where a folder really is. One that cannot be looked at cannot be entered either. */
  private followed(folder: string): string {
    try {
      return realPath(this.linked(folder, true) ?? folder);
    } catch {
      return folder;
    }
  }

  private localFileEffect(rule: RuleId, word: string, action: FileTarget['action'], manner: Manner): void {
    // Of `build/$name` at least the folder is known, which bounds what a delete can take.
    const start = knownStart(word);
    const guessed = !isKnown(word) && action === 'delete' && start.includes('/') && !word.includes('..', start.length);
    const path = this.linked(this.path(guessed ? start + asGlob('*') : word), action === 'write' || word.endsWith('/'));
    const relative = path === null ? null : inside(this.classifier.surroundings.root, path);
    const { home } = this.classifier.surroundings;
    const kept = path !== null && (!looksTemporary(path) || (inside(home, path) !== null && home !== '/tmp'));
    const escapes = rule === 'files.write' && relative === null && kept;
    this.reach(path === null ? 'anywhere' : 'targets');
    const target = guessed ? word : relative === '' ? '.' : (relative ?? path ?? word);
    if (path === null) {
      this.effect(rule, target, { unresolved: true });
      return;
    }
    // `rm -r link/` empties the folder that the link points to.
    const through = manner.recursive && /\/\.?$/.test(word) && !isGlob(word) && !guessed && path.length > 1;
    const file = { path, glob: guessed || isGlob(word), action, ...manner, ...(guessed && { guessed }) };
    this.effect(escapes ? 'files.write-outside' : rule, target, { file: through ? { ...file, through } : file });
  }

  /** An edit or an append, unless `fate` says that the content goes. */
  writes(word: string, fate?: FileTarget['fate']): void {
    this.fileEffect('files.write', word, 'write', fate && { fate });
  }

  /** Writes text of which something is known, and remembers it in case the file is run or sent later on. */
  writesText(word: string, text: string | undefined, append: boolean, exact: boolean): void {
    const { result, written, doubtful } = this.classifier;
    const { link, via } = this.setting;
    const path = this.path(word);
    const sure = exact && !link.conditional && !(link.chained && doubtful) && via === undefined && !isGlob(word);
    const untouched = (result.reach === 'nothing' || result.reach === 'targets') && !result.background;
    // Emptying a file discards it, which the guard must weigh as it does a delete.
    const literal = text !== undefined &&
      (append || text.trim() !== '') &&
      sure &&
      untouched &&
      text === plain(text) && { literal: { text, append } };
    const fate = text?.trim() === '' ? 'destroyed' : 'replaced';
    this.fileEffect('files.write', word, 'write', { ...(!append && { fate }), ...literal });
    if (path !== null && text !== undefined) written.set(path, (append ? (written.get(path) ?? '') : '') + text);
  }

  deletes(word: string, recursive = false): void {
    this.fileEffect(recursive ? 'files.delete-recursive' : 'files.delete', word, 'delete', {
      fate: 'destroyed',
      ...(recursive && { recursive }),
    });
  }

  /** What is known of a file's content without opening it. Reading a secret is an effect. */
  reads(word: string): string | undefined {
    if (!namesSecret(word)) return this.classifier.written.get(this.path(word) ?? '');
    this.effect('secrets.read', word);
    return secret();
  }

  reach(wanted: Reach): void {
    const { result } = this.classifier;
    const reach = this.setting.remote ? 'incidental' : wanted;
    if (REACHES.indexOf(reach) > REACHES.indexOf(result.reach)) result.reach = reach;
  }

  /** It runs code that gate cannot read. */
  opaque(): void {
    this.reach(this.setting.incidental ? 'incidental' : 'anywhere');
  }

  /** This program runs another. */
  run(args: string[]): void {
    this.output = this.classifier.run(args, this.setting);
  }

  /** This program runs shell text. `args` starts at `$0`. */
  script(text: string, args?: string[]): void {
    this.output = this.classifier.script(text, this.setting, args);
  }
}
