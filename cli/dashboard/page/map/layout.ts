import type { CodeMap, MapFile } from '../../../../gate/flows/views/code-map.ts';

export const HEAD = 44;
export const ROW = 22;
export const MARGIN = 20;
const FOOT = 6;
const LEAST_WIDTH = 196;
const MOST_WIDTH = 300;
export const GAP = { x: 56, y: 20 };
/** The most files at one distance from the selection that still get a column to themselves. */
const MOST_STACKED = 5;

export interface Card {
  file: MapFile;
  column: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

const heightOf = ({ symbols }: MapFile): number => HEAD + (symbols.length > 0 ? symbols.length * ROW + FOOT : 0);

/** What is used comes before what uses it, as far as cycles allow. */
function byDependence({ files, edges }: CodeMap): MapFile[] {
  const pairs = new Map(edges.map(({ from: [from], to: [to] }) => [`${from}\0${to}`, [from, to] as const]));
  const pull = new Map<string, number>();
  for (const [from, to] of pairs.values()) {
    pull.set(to, (pull.get(to) ?? 0) + 1);
    pull.set(from, (pull.get(from) ?? 0) - 1);
  }
  return files.toSorted((a, b) => (pull.get(b.path) ?? 0) - (pull.get(a.path) ?? 0));
}

/**
 * A card for each file, in as many columns as the width has room for at full size. A force layout has to be shrunk to fit, and
 * then its labels cannot be read; here no label ever meets another.
 */
export function layOut(map: CodeMap, room: number): Card[] {
  const inner = room - 2 * MARGIN - GAP.x / 2;
  const columns = Math.max(1, Math.floor((inner + GAP.x) / (LEAST_WIDTH + GAP.x)));
  const width = 2 * Math.floor(Math.min(MOST_WIDTH, (inner + GAP.x) / columns - GAP.x) / 2);
  // With a selection the files come nearest first, and those that it does not reach go below.
  const bands = map.reach
    ? [true, false].map((lit) => map.files.filter(({ light }) => !!light === lit))
    : [byDependence(map)];
  const cards: Card[] = [];
  for (const band of bands) {
    const top = Math.max(MARGIN, ...cards.map(({ y, height }) => y + height + 2 * GAP.y));
    const share = band.reduce((sum, file) => sum + heightOf(file) + GAP.y, 0) / Math.min(columns, band.length);
    const bottoms = new Map<number, number>();
    const stepOf = ({ light, steps = 1 }: MapFile): number => (light === 'touched' ? 0 : Math.min(steps, columns - 1));
    const isStepped = band.every(
      (file) => file.light && band.filter((other) => stepOf(other) === stepOf(file)).length <= MOST_STACKED,
    );
    let passed = 0;
    for (const file of band) {
      const height = heightOf(file);
      const column = isStepped
        ? stepOf(file)
        : Math.min(columns - 1, bottoms.size, Math.floor((passed + height / 2) / share));
      const y = bottoms.get(column) ?? top;
      cards.push({ file, column, x: MARGIN + column * (width + GAP.x), y, width, height });
      bottoms.set(column, y + height + GAP.y);
      passed += height + GAP.y;
    }
  }
  return cards;
}
