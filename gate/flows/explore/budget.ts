/** In characters of compact JSON. The text is shorter. */
export const BUDGET = { least: 1000, usual: 8000, most: 100_000 };

/** A list that may be cut short. Its entries are made on demand, since most are never shown. */
interface Section<T> {
  total: number;
  /** How many are worth showing, however large the budget. */
  worth: number;
  entry(index: number): T;
  /** How many entries it gets in each round. */
  share: number;
}

export const budgetSection = <S, T>(
  items: S[],
  share: number,
  entry: (item: S) => T,
  worth = items.length,
): Section<T> => ({
  total: items.length,
  worth: Math.min(worth, items.length),
  entry: (index) => entry(items[index] as S),
  share,
});

type WithinBudget<S> = { [Name in keyof S]: S[Name] extends Section<infer T> ? T[] : never } & {
  omitted: Partial<Record<keyof S, number>>;
};

/** Deals entries out in rounds until their JSON would pass `characters`, so that one long list cannot crowd out the others. */
export function fit<S extends Record<string, Section<unknown>>>(sections: S, characters: number): WithinBudget<S> {
  const lists = Object.entries(sections).map(([name, from]) => ({ name, from, kept: [] as unknown[], open: true }));
  let left = characters;
  for (let round = 0; lists.some(({ open }) => open); round++) {
    for (const list of lists) {
      // The first round gives each list one entry, which is all that a small budget has room for.
      for (let turn = 0; list.open && turn < (round === 0 ? 1 : list.from.share); turn++) {
        const entry = list.kept.length < list.from.worth ? list.from.entry(list.kept.length) : undefined;
        const cost = entry === undefined ? Number.POSITIVE_INFINITY : JSON.stringify(entry).length + 1;
        list.open = cost <= left;
        if (list.open) left -= cost;
        if (list.open) list.kept.push(entry);
      }
    }
  }
  const cut = lists.filter(({ from, kept }) => kept.length < from.total);
  return {
    ...Object.fromEntries(lists.map(({ name, kept }) => [name, kept])),
    omitted: Object.fromEntries(cut.map(({ name, from, kept }) => [name, from.total - kept.length])),
  } as WithinBudget<S>;
}
