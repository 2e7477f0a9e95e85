import type { Program } from '../core/invocation.ts';
import { followFile, followInside, scriptTextOf } from '../core/script-file.ts';
import { isDownloaded, isExact, plain } from '../core/words.ts';
import { kindOfTask } from './checkers.ts';
import { judgeByVerbs } from './cloud.ts';
import { runFile, runsDownload } from './sh.ts';
import { runTask } from './task.ts';

/** A program whose name only the running shell knows. Its arguments may still give it away. */
const disguised: Program = (call) => {
  const { word, args } = call;
  if (runsDownload(call, word)) return;
  call.opaque();
  const [, located] = /^[$`]\(?(?:which|command -v|type -[pP]) (\S+?)[)`]$/.exec(plain(word)) ?? [];
  if (located !== undefined) call.run([located, ...args]);
  else if (/^-(rf|fr|Rf|fR)$/.test(args[0] ?? '') || args.includes('--no-preserve-root')) call.run(['rm', ...args]);
  else if (/^(reset --hard|push .*(--force|-f)\b|clean -\w*f)/.test(args.join(' '))) call.run(['git', ...args]);
  else if (/^(rm|git|dd|mkfs\S*)$/.test(args[0] ?? '')) call.run(args);
};

/** The program that a script's first line names, with its arguments. */
function interpreterOf(text: string): string[] {
  const words =
    /^#![ \t]*(?:\S*\/env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?(\S.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  return /(^|\/)uv$/.test(words[0] ?? '') ? ['python'] : words;
}

/** A script is read, by the interpreter that its first line names. Anything else is judged by its verbs. */
export const unknownProgram: Program = (call) => {
  const { word, args, name } = call;
  if (!isExact(word)) return disguised(call);
  const text = word.includes('/') || name.endsWith('.ps1') ? scriptTextOf(call, word) : undefined;
  if (text === undefined) {
    if (args.length > 0 && /^--(help|version)$/.test(args.at(-1) ?? '') && args.length < 4) return;
    judgeByVerbs(call);
    return /\.sh$/.test(name) && kindOfTask(name) ? runTask(call, name) : call.opaque();
  }
  if (isDownloaded(text)) return followFile(call, word, (inner) => runsDownload(inner, text));
  const [interpreter = 'sh', ...options] = name.endsWith('.ps1') ? ['pwsh'] : interpreterOf(text);
  if (!/(^|\/)(ba|z|da|k)?sh$/.test(interpreter)) {
    const key = `#! ${call.path(word)}`;
    // A launcher may hand the file back, and then it has no language that gate knows.
    if (call.classifier.following.has(key)) call.opaque();
    return followInside(call, key, (inner) => inner.run([interpreter, ...options, word, ...args]), true);
  }
  if (kindOfTask(name)) runTask(call, name, undefined, (inner) => runFile(inner, word, args));
  else runFile(call, word, args);
};
