import { languageOf } from '../languages/index.ts';
import type { Site } from '../languages/outline.ts';
import { unlessTooDeep } from './links.ts';
import { radiusOf } from './radius.ts';
import { usesMemberOf } from './receivers.ts';
import { type Use, usersOf } from './users.ts';
import type { SourceView } from './view.ts';

interface MemberUses {
  places: { path: string; line: number; approximate?: boolean }[];
  /** How many more lines have the name, too far from the type to be likely. */
  unlisted: number;
}

/** The uses of a member by name alone, in these files. */
export function accessesOf(view: SourceView, files: string[], member: string): { path: string; site: Site }[] {
  return files.flatMap((path) =>
    (
      languageOf(path)
        ?.load()
        ?.accesses(view.text(path) ?? '', member) ?? []
    ).map((site) => ({ path, site })),
  );
}

/** A value of a type also reaches those who use only its file's other exports, such as a function that makes one. */
function carriersOf(view: SourceView, path: string, name: string): string[] {
  const names = new Set([name]);
  for (const known of names)
    for (const [user, { source, refersTo }] of view.reading(path)?.outline?.declarations ?? [])
      if (source.includes(known) && refersTo(known)) names.add(user);
  return [...names];
}

/** The uses of a member of an export, given the export's own uses and the files that depend on it. */
export function memberUses(
  view: SourceView,
  path: string,
  name: string,
  member: string,
  uses: Use[],
  radius: string[],
): MemberUses {
  const found = view.lookup(path, name);
  if (typeof found !== 'object' || !found.outline.receivers) {
    const places = accessesOf(view, radius, member).map(({ path: user, site }) => ({
      path: user,
      line: site.line,
      approximate: true,
    }));
    return { places, unlisted: 0 };
  }
  const carried = [...uses, ...usersOf(view, found.path, carriersOf(view, found.path, name), { implied: true }).uses];
  const near = new Set(carried.map(({ link }) => link.from));
  const judged = [...radiusOf(view, path, carried, Number.POSITIVE_INFINITY).files.keys()].flatMap((user) => {
    const lines = accessesOf(view, [user], member).map(({ site }) => site.line);
    const verdicts = unlessTooDeep(() => usesMemberOf(view, user, lines, { paths: [found.path], name }, member));
    return [...new Set(lines)].map((line) => ({ path: user, line, verdict: verdicts?.get(line) }));
  });
  // A name that other things are seen to have says nothing by itself, except next to the type.
  const isShared = languageOf(path)?.load()?.isCommon?.(member) || judged.some(({ verdict }) => verdict === false);
  const open = judged.filter(({ verdict }) => verdict === undefined);
  const likely = open.filter(({ path: user }) => !isShared || near.has(user));
  return {
    places: [
      ...judged.filter(({ verdict }) => verdict).map(({ path: user, line }) => ({ path: user, line })),
      ...likely.map(({ path: user, line }) => ({ path: user, line, approximate: true })),
    ],
    unlisted: open.length - likely.length,
  };
}
