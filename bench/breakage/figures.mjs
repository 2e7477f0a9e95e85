/** The labels are about other files, so breaks inside the changed file do not count either way. */
export const elsewhere = (row, breaks) => breaks.filter(({ path }) => path !== row.path);

/** Precision and recall over the things that `keys` makes of each change's true errors and reported breaks. */
function agreement(rows, breaksOf, keys) {
  let [both, reported, real] = [0, 0, 0];
  for (const row of rows) {
    const [said, truth] = [elsewhere(row, breaksOf(row)), row.errors].map((places) => new Set(places.map(keys)));
    both += [...said].filter((key) => truth.has(key)).length;
    reported += said.size;
    real += truth.size;
  }
  return { precision: both / reported, recall: both / real };
}

export const byChange = (rows, breaksOf) => agreement(rows, breaksOf, () => 'any');
export const byLine = (rows, breaksOf) => agreement(rows, breaksOf, ({ path, line }) => `${path}:${line}`);

export function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) groups.set(key(row), [...(groups.get(key(row)) ?? []), row]);
  return [...groups].sort(([a], [b]) => a.localeCompare(b));
}
