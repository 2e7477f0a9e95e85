import { timeLeft } from '../../base/errors/deadline.ts';
import type { Change } from '../../base/repo/change.ts';
import type { Project } from '../../base/repo/project.ts';
import { decodeText } from '../../base/text/decode.ts';
import { gapsIn, inOrder } from '../../parse/graph/dependents.ts';
import { unlessTooDeep } from '../../parse/graph/links.ts';
import { type Opened, withIndex } from '../../parse/graph/open.ts';
import { radiusOf } from '../../parse/graph/radius.ts';
import { usersOf } from '../../parse/graph/users.ts';
import { SourceView } from '../../parse/graph/view.ts';
import { ALL, AMBIENT, type Outline, TOP_LEVEL } from '../../parse/languages/outline.ts';
import type { ChangeKind, Impact, SymbolEvidence } from '../../record/model/evidence.ts';
import { TOP_LEVEL_CODE } from '../../record/model/evidence.ts';
import { brokenMembers, brokenUses, uncountedCalls, unmatchedMembers } from './breaks.ts';
import { fitOf } from './fit.ts';
import { brokenImplementers } from './implementers.ts';
import { ownBreaks } from './own-breaks.ts';
import { publicBreaks } from './public-breaks.ts';
import { changedNames, changedSymbols, changesContract, type SymbolChange, type ViewPair } from './symbols.ts';

/** How many files' users are looked up to follow a change outwards. Each costs the hook a shard. */
const FOLLOWED = { behaviour: 12, contract: 24 };
/** How many of the nearest files are searched for a member's name. */
const NEAR = 80;

interface Comparison {
  path: string;
  old?: Outline;
  now?: Outline;
  /** Why one version or the other could not be read. */
  unread?: string;
  changed: string[];
}

function compare({ before, after }: ViewPair, path: string): Comparison {
  const [now, old] = [after.reading(path), before.reading(path)];
  const unread = now?.unread ?? old?.unread;
  const changed = unread ? [] : unlessTooDeep(() => changedNames(old?.outline, now?.outline));
  return {
    path,
    old: old?.outline,
    now: now?.outline,
    changed: changed ?? [],
    unread: changed ? unread : 'is nested too deeply',
  };
}

function kindOf(symbol: SymbolChange): ChangeKind {
  return symbol.name === TOP_LEVEL ? 'side-effect' : changesContract(symbol) ? 'contract' : 'behavioural';
}

function percentileOf({ store }: Opened, fanIn: number): number {
  const counts = store?.summary.fanIn ?? [];
  const total = counts.reduce((sum, [, symbols]) => sum + symbols, 0);
  const below = counts.reduce((sum, [users, symbols]) => sum + (users <= fanIn ? symbols : 0), 0);
  return total === 0 ? 0 : Math.round((100 * below) / total);
}

function measure(versions: ViewPair, opened: Opened, { path, old, now, unread, changed }: Comparison): Impact {
  timeLeft();
  const { before, after } = versions;
  const symbols = unread ? [] : changedSymbols(versions, path, old, now, changed);
  const byName = new Map(symbols.map((symbol) => [symbol.name, symbol]));
  const deleted = after.text(path) === null;
  const everything = unread !== undefined || deleted || changed.includes(TOP_LEVEL);
  const names = new Set([...byName.keys(), ...(everything ? [...((old ?? now)?.exports.keys() ?? []), ALL] : [])]);
  const contract = deleted || symbols.some(changesContract);
  const users = usersOf(after, path, [...names], {
    former: before,
    bundled: old?.bundled,
    implied: contract,
    extended: old?.extended,
  });
  const radius = radiusOf(after, path, users.uses, contract ? FOLLOWED.contract : FOLLOWED.behaviour);
  const near = [...radius.files]
    .filter(([, depth]) => depth <= 2)
    .map(([file]) => file)
    .slice(0, NEAR);
  const direct = new Set(users.uses.map(({ link }) => link.from));
  const breaks = inOrder([
    ...brokenUses(versions, path, byName, users),
    ...brokenMembers(after, symbols, near),
    ...brokenImplementers(after, path, symbols, [...direct]),
  ]);
  // These are listed, and do not count towards the fit.
  const unweighed = [
    ...(old && now ? ownBreaks(after, path, old, now, changed) : []),
    ...users.uses.flatMap(({ symbol, link, sites }) => {
      const change = byName.get(symbol);
      // A spread often still fits, and one in another file would draw a note.
      const handed = change?.differences[0] ? sites.filter(({ passed }) => passed) : [];
      return change ? uncountedCalls(change, link.from, handed) : [];
    }),
  ];

  const usersBySymbol = new Map<string, Set<string>>();
  for (const { symbol, link } of users.uses)
    usersBySymbol.set(symbol, (usersBySymbol.get(symbol) ?? new Set<string>()).add(link.from));
  const isOffered = ({ name }: SymbolChange): boolean =>
    usersBySymbol.has(name) || !(old?.exports.get(name) ?? now?.exports.get(name))?.hidden;
  const listed = symbols.filter(isOffered).map(
    (symbol): SymbolEvidence => ({
      name: symbol.name || TOP_LEVEL_CODE,
      change: symbol.change,
      kind: symbol.name === TOP_LEVEL && !changed.includes(TOP_LEVEL) ? 'behavioural' : kindOf(symbol),
      fan_in: usersBySymbol.get(symbol.name)?.size ?? 0,
    }),
  );
  const kinds = [...listed.map(({ kind }) => kind), ...(old && changed.includes(AMBIENT) ? ['contract'] : [])];
  const addedComplexity = (name: string): number => {
    const [was, is] = [old?.declarations.get(name), now?.declarations.get(name)];
    return (was && is?.complexityOver?.(was)) ?? (is?.complexity() ?? 0) - (was?.complexity() ?? 0);
  };
  // A use that gate cannot find is worth a word only where it could break.
  const atRisk = users.outlets.filter(({ route }) => {
    const symbol = byName.get(route.symbol);
    return deleted || (symbol && changesContract(symbol));
  });
  const gaps = old || unread ? gapsIn(opened, after, path, { ...users, outlets: atRisk }) : [];
  for (const member of unmatchedMembers(after, path, symbols, [...radius.files.keys()].slice(0, NEAR)))
    if (!breaks.some(({ symbol }) => symbol === member))
      gaps.push(`uses of ${member}: so many types have a member of that name that gate cannot tell which are its own`);
  const global = changed.includes(AMBIENT) || (old?.ambient === true && old.exports.size === 0);
  const blind = !opened.store || (unread !== undefined && direct.size > 0) || global;
  return {
    path,
    kind: unread
      ? 'unknown'
      : ((['contract', 'side-effect'] as const).find((kind) => kinds.includes(kind)) ?? 'behavioural'),
    symbols: listed,
    ...fitOf(after, symbols, users.uses, breaks, near, blind),
    fanIn: direct.size,
    percentile: percentileOf(opened, Math.max(0, ...listed.map(({ fan_in }) => fan_in))),
    radius: { files: radius.files.size, complete: radius.complete },
    users: [...new Set([...direct, ...users.outlets.map((outlet) => outlet.path), ...radius.files.keys()])].filter(
      (file) => file !== path,
    ),
    breaks: inOrder([...unweighed, ...breaks]),
    publicBreaks: publicBreaks(versions, path, byName, users),
    tests: [...new Set([...(now?.tested ? [path] : []), ...radius.tests])],
    complexityDelta: changed.reduce((sum, name) => sum + addedComplexity(name), 0),
    missing: [...(unread ? [`symbols of ${path}: it ${unread}`] : []), ...gaps],
  };
}

/**
 * What changes to source files mean for their users. The changes are judged together, from their own bytes, whatever the disk
 * holds for those files. `touched` are the files that the session has changed, which the index may not have seen.
 */
export function impactOf(project: Project, changes: Change[], touched: string[]): Impact[] {
  const side = (end: 'before' | 'after'): Map<string, string | null> =>
    new Map(changes.map((change) => [change.path, change[end] && decodeText(change[end])]));
  const versions = {
    before: new SourceView(project.root, side('before'), false),
    after: new SourceView(project.root, side('after')),
  };
  const comparisons = changes.map(({ path }) => compare(versions, path));
  // This is asked before the index is open, and so without the project's aliases. `measure` has to ask again.
  const mayBreak = ({ path, old, now, unread, changed }: Comparison): boolean =>
    !unread &&
    !!old &&
    (!now || unlessTooDeep(() => changedSymbols(versions, path, old, now, changed).some(changesContract)) !== false);
  const freshness = { touched, supplied: changes.map(({ path }) => path), thorough: comparisons.some(mayBreak) };
  return withIndex(project, freshness, (opened) => {
    versions.before.use(opened.store);
    versions.after.use(opened.store);
    return comparisons.map(
      (comparison) =>
        unlessTooDeep(() => measure(versions, opened, comparison)) ??
        measure(versions, opened, { ...comparison, changed: [], unread: 'is nested too deeply' }),
    );
  });
}
