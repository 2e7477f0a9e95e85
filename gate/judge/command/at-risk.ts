import { basename, join, relative } from 'node:path';
import { inside, realEntry, realPath } from '../../base/repo/paths.ts';
import { nameOf, placeOf } from '../../base/repo/place.ts';
import { contentsOf } from '../../base/repo/walk.ts';
import { statOf } from '../../base/state/disk.ts';
import type { Effect } from '../../parse/shell/core/effect.ts';
import { CAPS } from '../../record/checkpoint/caps.ts';
import { rebuiltTest } from '../../record/checkpoint/loose-files.ts';
import type { Context } from '../../record/model/context.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { expand, folderBeforeWildcard } from './disk.ts';
import { anchorOf } from './outside.ts';

/** A build's output is worth saving only while that is quick. */
const FEW_REBUILT = 200;

/** The files that a command is aimed at, by their names in the project. */
export interface Aim {
  /** Those whose present content it takes, each with the rule of the effect that does. A slash ends a folder that has too many to list. */
  needed: Map<string, RuleId>;
  /** Those that are worth a copy, though it loses nothing that they hold. */
  wanted: string[];
  /** It may change files in a folder, or make them there, and gate cannot tell which. */
  loose: boolean;
}

const isWatched = (context: Context, absolute: string): boolean =>
  !['scratch', 'git'].includes(placeOf(context, nameOf(context.project, absolute)).zone);

/** Whether a move surely leaves its files whole under other names, from where a rewind can move them back. */
function isPlainRename(context: Context, effects: Effect[], index: number): boolean {
  const to = effects[index - 1]?.file;
  if (to?.action !== 'write' || effects.some(({ unresolved }) => unresolved)) return false;
  const from = effects[index]?.file;
  const names = from?.glob ? expand(from).map((path) => basename(path)) : [];
  if (names.length > 1 && (basename(to.path) !== basename(from?.path ?? '') || new Set(names).size < names.length))
    return false;
  const place = folderBeforeWildcard(to.path);
  const overlaps = ({ file }: Effect, at: number): boolean => {
    if (!file || at === index || at === index - 1) return false;
    const other = folderBeforeWildcard(file.path);
    return inside(other, place) !== null || inside(place, other) !== null;
  };
  const isSeen = to.glob ? placeOf(context, place).zone === 'project' : isWatched(context, place);
  return isSeen && !effects.some(overlaps);
}

/** Works out what a command's effects on files are aimed at, as the disk is now. */
export function aimOf(context: Context, effects: Effect[]): Aim {
  const { project } = context;
  const aim: Aim = { needed: new Map(), wanted: [], loose: false };
  const isRebuilt = rebuiltTest(project);
  const skips = (folder: string): boolean =>
    isRebuilt(folder) && contentsOf([folder], () => false, FEW_REBUILT).cut.length > 0;

  for (const [index, effect] of effects.entries()) {
    const file = effect.file ?? effect.touches;
    if (!file || !isWatched(context, anchorOf(file))) continue;
    if (file.path.includes('**') && placeOf(context, anchorOf(file)).zone !== 'project') continue;
    const isMoved = file.fate === 'moved' && isPlainRename(context, effects, index);
    const loses = effect.file && !isMoved && !(file.guessed && effect.via);
    const add = (absolute: string): void => {
      const name = nameOf(project, absolute);
      const written = file.action === 'write' ? statOf(absolute) : null;
      // A write in place changes the file's other names too.
      aim.loose ||= written?.isFile() === true && written.nlink > 1;
      // An append loses nothing, so a huge log is no reason to ask.
      if (loses && !(file.appends && (written?.size ?? 0) > CAPS.unnamedBytes)) aim.needed.set(name, effect.rule);
      else aim.wanted.push(name);
    };
    const addBelow = (folder: string, placed = (path: string): string => path): void => {
      const { files, cut } = contentsOf([folder], skips);
      for (const path of files) add(placed(path));
      // Even a rename cannot be taken back for these, since gate has not seen them.
      for (const path of cut.map(placed).filter(statOf)) aim.needed.set(`${nameOf(project, path)}/`, effect.rule);
    };
    aim.loose ||= file.glob && file.action === 'write' && file.fate !== undefined;
    for (const match of expand(file)) {
      // Some programs write through a symlink, and others, such as `mv` and `sed -i`, replace it.
      const entry = realEntry(match);
      const real = file.action === 'delete' && !file.through ? entry : realPath(match);
      if (real !== entry && isWatched(context, entry)) add(entry);
      if (!isWatched(context, real)) continue;
      const { from } = file;
      if (from !== undefined) addBelow(from, (path) => realPath(join(real, relative(from, path))));
      else if (!statOf(real)?.isDirectory()) add(real);
      else if (file.recursive && file.fate) addBelow(real);
      else aim.loose ||= effect.git !== undefined || file.action === 'write';
    }
  }
  return aim;
}
