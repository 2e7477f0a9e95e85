import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { realEntry } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';

/** The part of a session's work that a command is about. */
export interface SelectionOptions {
  turn?: number;
  path?: string[];
}

export const turnOption = (help: string): Option =>
  new Option('--turn <number>', help).argParser((text) => {
    if (/^\d{1,9}$/.test(text)) return Number(text);
    throw new InvalidArgumentError('Give the number of a turn, as `gate checkpoints` lists them.');
  });

export const pathOption = (): Option =>
  new Option('--path <path>', 'only this file or folder; can be repeated').argParser(
    (path: string, paths: string[] = []) => [...paths, path],
  );

export const patternsOf = (project: Project, { path = [] }: SelectionOptions): string[] =>
  path.map((typed) => nameOf(project, realEntry(resolve(typed))) || '**');
