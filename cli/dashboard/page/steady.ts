const isInSight = (element: Element): boolean => {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
};

/**
 * Changes the page and keeps the row that is being read where it is on the screen. A browser's own anchoring can pick a row
 * in the column that did not grow. At the very top, new rows are what the reader wants to see.
 */
export function steadily(change: () => void): void {
  const rows = [document.activeElement?.closest('main li, main tr'), ...document.querySelectorAll('main [data-row]')];
  const anchor = scrollY > 0 ? rows.find((row) => row && isInSight(row)) : undefined;
  const before = anchor?.getBoundingClientRect().top ?? 0;
  change();
  const moved = anchor?.isConnected ? anchor.getBoundingClientRect().top - before : 0;
  if (moved !== 0) scrollBy(0, moved);
}
