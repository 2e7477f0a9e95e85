import type { Program } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import { awk } from './awk.ts';
import { fd, find } from './find.ts';
import { gh } from './gh.ts';
import { git } from './git.ts';
import { listProcesses, PROCESS_LISTERS } from './processes.ts';
import { FILTERS, filter, INERT, inert, PRINTERS, printer } from './readers.ts';
import { sed } from './sed.ts';
import { evaluate, sh, source } from './sh.ts';
import { WRAPPERS, wrapper, xargs } from './wrappers.ts';

/** Each row is the names that a program goes by, with spaces between. */
export type Programs = [names: string, program: Program][];

/** The programs that most read-only commands are made of. */
const COMMON: Programs = [
  ['git', git],
  [FILTERS, filter],
  [PRINTERS, printer],
  [INERT, inert],
  [PROCESS_LISTERS, listProcesses],
  ['gh glab', gh],
  ['sed gsed', sed],
  ['awk gawk mawk nawk', awk],
  ['find gfind', find],
  ['fd fdfind', fd],
  ['xargs parallel', xargs],
  ['sh bash zsh dash ksh ash mksh fish csh tcsh', sh],
  ['eval', evaluate],
  ['source .', source],
  [WRAPPERS, wrapper],
];

export const findProgram = (programs: Programs, name: string): Program | undefined =>
  programs.find(([names]) => among(name, names))?.[1];

export const commonProgram = (name: string): Program | undefined => findProgram(COMMON, name);
