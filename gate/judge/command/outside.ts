import { relative } from 'node:path';
import { looksLikeOutput } from '../../base/repo/build-output.ts';
import { homeFolder, tempFolder } from '../../base/repo/home.ts';
import { inside, realEntry, realPath, withSlashes } from '../../base/repo/paths.ts';
import { nameOf, placeOf } from '../../base/repo/place.ts';
import { openProject } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { FileTarget } from '../../parse/shell/core/effect.ts';
import { looksTemporary } from '../../parse/shell/core/places.ts';
import { namesSecret } from '../../parse/shell/core/secrets.ts';
import { createdByAgent } from '../../record/authorship/authorship.ts';
import type { Context } from '../../record/model/context.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { expand, folderBeforeWildcard } from './disk.ts';
import { historyRulings } from './history.ts';
import { ask, deny, type Ruling } from './ruling.ts';

const VITAL =
  /^(\/private)?\/(bin|boot|dev|etc|lib\w*|opt|proc|root|sbin|srv|sys|usr(\/(s?bin|lib))?|var|System|Library|Applications|(home|Users)(\/[^/]+)?)?$|^(\/?[a-z]:|(\/mnt|\/cygdrive)?\/[c-e])(\/(Windows(\/System32)?|Users(\/[^/]+)?|Program Files)?)?$/i;
const SYSTEM =
  /^(\/private)?\/(etc|boot|s?bin|lib\w*|sys|proc|usr\/(s?bin|lib\w*)|var\/(lib|log|spool)|System)\/|^\/?[a-z]:\/Windows\//i;

/** The real path, or the real folder above a pattern. */
export const anchorOf = ({ path, glob, action, through }: FileTarget): string =>
  glob ? realPath(folderBeforeWildcard(path)) : action === 'delete' && !through ? realEntry(path) : realPath(path);

/** Whether the target takes all that its anchor holds. */
const takesAll = ({ path, glob }: FileTarget): boolean =>
  !glob || /^(\*\*?\/)*(\*|\*\.\*|\.\*|\.\[[!^]\.\]\*)$/.test(withSlashes(relative(folderBeforeWildcard(path), path)));

/** Deleting home, root, a system folder, or a folder that holds the repository. */
function folderRulings({ project }: Context, file: FileTarget): Ruling[] {
  if (!file.recursive || file.action !== 'delete' || file.guessed) return [];
  const anchor = anchorOf(file);
  const whole = takesAll(file);
  const holds = (path: string): boolean =>
    whole
      ? inside(anchor, path) !== null && (!file.glob || anchor !== project.root)
      : !file.path.includes('**') && expand(file).some((match) => inside(realEntry(match), path) !== null);
  const own = inside(project.root, anchor);
  const vital =
    whole && own === null && [anchor, folderBeforeWildcard(file.path)].some((path) => VITAL.test(withSlashes(path)));
  const what =
    anchor === realPath(homeFolder()) && whole
      ? 'the home folder'
      : vital || holds(realPath(homeFolder()))
        ? 'a folder that the machine or its users depend on'
        : holds(project.root)
          ? 'this repository, with its history and checkpoints'
          : null;
  if (what === null) return [];
  const reason = `${file.fate === 'moved' ? 'moving' : 'deleting'} ${oneLine(file.path)} would take ${what}`;
  return [
    file.fate === 'moved'
      ? ask('files.wipe', reason)
      : deny('files.wipe', reason, 'Name the files that you mean to delete.'),
  ];
}

export function wipeRulings(context: Context, file: FileTarget): Ruling[] {
  const rulings = folderRulings(context, file);
  return rulings.length > 0 ? rulings : historyRulings(context, file);
}

export function isScratch(context: Context, path: string): boolean {
  const { zone } = placeOf(context, path);
  // A path in another system's form cannot be checked against this one's temp folders.
  return zone === 'scratch' || (zone === 'outside' && /^\/?[a-z]:|^\/private\//i.test(path) && looksTemporary(path));
}

/** Whether a file outside the project can be had again: the agent made it, or a build does. */
function isReplaceable({ project }: Context, path: string): boolean {
  const other = openProject(path, true);
  return (
    createdByAgent(project, nameOf(project, path)) ||
    (other.git !== null && looksLikeOutput(inside(other.root, path) ?? ''))
  );
}

/** Outside the project gate cannot tell whose work a file is, so destroying one needs a person even if it is saved. */
export function outsideRulings(context: Context, rule: RuleId, file: FileTarget): Ruling[] {
  const anchor = anchorOf(file);
  const name = oneLine(file.path);
  const destroys = file.fate === 'destroyed';
  const isTempRoot = [tempFolder(), '/tmp', '/var/tmp'].some((folder) => realPath(folder) === anchor);
  if (isTempRoot && destroys && file.recursive && takesAll(file) && !file.guessed)
    return [ask(rule, `it would delete every program's temporary files, in ${name}`)];
  if (isScratch(context, anchor)) return [];
  if (destroys && file.recursive) return [ask(rule, `it would delete ${name}, which is outside the project`)];
  const path = withSlashes(file.path);
  if (SYSTEM.test(file.glob ? path : `${path}/`) || SYSTEM.test(withSlashes(anchor)))
    return [ask(rule, `${name} belongs to the system`)];
  const isKept = (found: string): boolean =>
    !!statOf(found) &&
    namesSecret(found, context.hosts.shell) &&
    !createdByAgent(context.project, nameOf(context.project, realPath(found)));
  const losesSecret =
    file.fate && namesSecret(path, context.hosts.shell) && (file.fate !== 'replaced' || expand(file).some(isKept));
  // These let someone log in, or run when they do, so a new one matters as much as a changed one.
  if (losesSecret || /\/\.ssh\/(authorized_keys|rc$|environment$)/.test(path))
    return [ask(rule, `${name} holds keys or credentials`)];
  const personal = /^\.[\w.-]+$/.test(inside(realPath(homeFolder()), anchor) ?? '');
  if (!destroys && !(file.fate === 'replaced' && personal)) return [];
  const lost = file.path.includes('**')
    ? [file.path]
    : expand(file).filter((found) => statOf(found)?.isFile() && !isReplaceable(context, found));
  return lost.length > 0 ? [ask(rule, `it would destroy ${name}, which is outside the project`, lost)] : [];
}
