import { remembered } from '../../base/memo.ts';
import { readLine } from './defining-lines.ts';
import type { DefinedName } from './definitions.ts';
import { isKeyOf, memberMeaning } from './member-uses.ts';
import { hasExplicitSelf, inherits, type Mentioner } from './mentions.ts';
import type { Occurrence } from './occurrences.ts';
import { familyOf, isCode } from './text-kind.ts';
import { importOf, topLevelMeaning } from './top-level-uses.ts';

interface LikelyUses {
  places: { path: string; line: number }[];
  /** The files that have none of those places, and in which the name may mean this definition or another. */
  undecided: string[];
  /** How many files have the name only where it seems to mean something else. */
  others: number;
}

const isDefinition = ({ lead, trail }: Occurrence, name: string, family: string): boolean =>
  isCode(family) &&
  /\b(def|function|func?|fn) (self\.)?$/.test(lead) &&
  readLine(`${lead}${name}${trail}`.trim(), family).names.includes(name);

/** The lines of each file on which a name probably means this definition. Once it is late, files are left undecided. */
export function likelyUses(
  sought: DefinedName,
  files: Mentioner[],
  homeText: string,
  isLate: () => boolean,
  isPresent = false,
): LikelyUses {
  const { name, path, owner } = sought;
  const definitions = files.flatMap((file) => file.definitions).filter((found) => !found.hidden || found.path === path);
  const rivalsIn = remembered((family) =>
    definitions.filter((found) => [familyOf(path), family].includes(familyOf(found.path))),
  );
  // Its users now get it from an import, a base class, or another part of the same class. An override that stays is still used.
  const isSupplied = owner
    ? definitions.some(
        (found) =>
          found.owner &&
          familyOf(found.path) === familyOf(path) &&
          (found.owner === owner
            ? found.path === path || /\.(cs|swift|go|rs|[ch]\w*)$/.test(path)
            : inherits(homeText, found.owner, owner)),
      )
    : importOf(homeText, name)?.isBound || definitions.some((found) => found.path === path && !found.owner);
  // Where a member is called by its bare name, an import can take a private one's place.
  const isImported = sought.hidden && !hasExplicitSelf(familyOf(path) ?? '') && importOf(homeText, name)?.isBound;
  if ((isSupplied && !(isPresent && owner)) || isImported) return { places: [], undecided: [], others: 0 };
  const lines = files.map((file) => {
    if (file.occurrences.length > 0 && isLate()) return { path: file.path, meanings: ['unknown'], kept: [] };
    const rivals = rivalsIn(file.family);
    // Ruby finds a constant of a module from anywhere inside that module.
    const isNested = familyOf(path) === 'rb' && /^[A-Z]/.test(name) && rivals.length === 0;
    const meaningOf = (owner && !isNested ? memberMeaning : topLevelMeaning)(sought, file, rivals);
    const defining = new Set(file.definitions.map(({ line }) => line));
    const open = file.occurrences.filter(
      (found) =>
        (!defining.has(found.line) || isKeyOf(owner ?? '', file.text, found)) &&
        !isDefinition(found, name, file.family),
    );
    const meanings = open.map(meaningOf);
    const meant = open.filter((_, at) => meanings[at] === 'sought').map(({ line }) => line);
    return { path: file.path, meanings, kept: [...new Set([...file.counterparts, ...meant])] };
  });
  const unlisted = lines.filter(({ meanings, kept }) => meanings.length > 0 && kept.length === 0);
  const undecided = unlisted.filter(({ meanings }) => meanings.includes('unknown')).map((file) => file.path);
  return {
    places: lines.flatMap((file) => file.kept.map((line) => ({ path: file.path, line }))),
    undecided,
    others: unlisted.length - undecided.length,
  };
}
