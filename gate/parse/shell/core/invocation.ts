import { isAbsolute, resolve, sep } from 'node:path';
import { resolveAsKernel } from '../../../base/repo/paths.ts';
import { isStartupFile } from '../../../base/repo/startup-files.ts';
import { type Effect, type FileTarget, REACHES, type Reach } from './effect.ts';
import { fileEffect, followed, type Manner } from './file-effect.ts';
import { among } from './options.ts';
import { type EffectRuleId, gradesOf } from './rules.ts';
import { ShellScope } from './scope.ts';
import { namesSecret } from './secrets.ts';
import type { Classifier, CommandContext } from './setting.ts';
import { isGlob, isKnown, plain, secret } from './words.ts';

/** Every program's file has this one signature. */
export type Program = (call: Invocation) => void;

const DRIVE = /^[a-z]:([\\/]|$)/i;

/** One run of one program, with its words expanded as far as they can be. */
export class Invocation {
  /** What is known of its output. */
  output: string | undefined;

  constructor(
    /** The program as it was written, perhaps with a folder. */
    readonly word: string,
    readonly args: string[],
    readonly setting: CommandContext,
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
    return resolveAsKernel(cwd ?? '/', text, (folder) => (asText ? folder : followed(this.classifier, folder)));
  }

  /** The same call with other arguments, or in another setting. */
  with(changes: Partial<CommandContext>, args = this.args): Invocation {
    return new Invocation(this.word, args, { ...this.setting, ...changes }, this.classifier);
  }

  /** The same call as seen from another folder. */
  within(folder: string | undefined): Invocation {
    return folder === undefined ? this : this.with({ cwd: isGlob(folder) ? null : this.path(folder) });
  }

  /** The same call on another machine, or in a container. */
  on(name: string, disposable = false, container = false): Invocation {
    return this.with({
      cwd: null,
      remote: { name: plain(name), disposable, container },
      variables: new ShellScope().set('HOME', '/~'),
    });
  }

  effect(rule: EffectRuleId, target: string, more: Pick<Effect, 'file' | 'git' | 'unresolved'> = {}): void {
    const { text: command, link, remote, via } = this.setting;
    const named = plain(target) + (remote ? ` on ${remote.name}` : '');
    this.classifier.result.effects.push({
      rule,
      ...gradesOf(rule),
      target: named,
      command,
      link,
      ...(via !== undefined && { via }),
      ...more,
    });
  }

  /** An effect on a file. If the word cannot be resolved, the command could be changing any file. */
  fileEffect(rule: EffectRuleId, word: string, action: FileTarget['action'], manner: Manner = {}): void {
    fileEffect(this, rule, word, action, manner);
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
    this.fileEffect('files.write', word, 'write', { ...(append ? { appends: true } : { fate }), ...literal });
    if (path === null || text === undefined) return;
    written.set(path, (append ? (written.get(path) ?? '') : '') + text);
    const file = result.effects.at(-1)?.file;
    if (file?.path === path && isStartupFile(path)) file.startupText = plain(text);
  }

  deletes(word: string, recursive = false): void {
    this.fileEffect(recursive ? 'files.delete-recursive' : 'files.delete', word, 'delete', {
      fate: 'destroyed',
      ...(recursive && { recursive }),
    });
  }

  namesSecret(word: string): boolean {
    return namesSecret(word, this.classifier.surroundings.hosts);
  }

  /** What is known of a file's content without opening it. Reading a secret is an effect. */
  reads(word: string): string | undefined {
    if (!this.namesSecret(word)) return this.classifier.written.get(this.path(word) ?? '');
    this.effect('secrets.read', word);
    return secret();
  }

  reach(wanted: Reach): void {
    const { result } = this.classifier;
    const { cwd, remote } = this.setting;
    const reach = remote ? 'incidental' : wanted;
    const isUnnamed = reach === 'incidental' || reach === 'anywhere';
    if (isUnnamed && !remote && cwd !== null && !result.workFolders.includes(cwd)) result.workFolders.push(cwd);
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
    this.classifier.result.scripts.push(text);
    this.output = this.classifier.script(text, this.setting, args);
  }
}
