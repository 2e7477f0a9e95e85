import type { Position } from 'cytoscape';
import { type Card, GAP } from './layout.ts';

/** The way through a column, between two of its cards, that is nearest to a height. */
function passage(cards: Card[], near: number): number {
  const ways = cards.flatMap(({ y, height }) => [y - GAP.y / 2, y + height + GAP.y / 2]);
  const isClear = !cards.some(({ y, height }) => near > y - GAP.y / 2 && near < y + height + GAP.y / 2);
  return isClear ? near : ways.reduce((best, way) => (Math.abs(way - near) < Math.abs(best - near) ? way : best));
}

/** The control points of an edge. It goes round the cards, since one that passed behind a card would seem to end there. */
function bends(cards: Card[], from: Position, to: Position): Position[] {
  if (from.x === to.x) {
    const x = from.x + Math.min(GAP.x * 0.7, 20 + Math.abs(from.y - to.y) / 25);
    return [from, to].map(({ y }) => ({ x, y }));
  }
  const way = Math.sign(to.x - from.x);
  const between = cards.filter(({ x, width }) => (x + width / 2 - from.x) * (x + width / 2 - to.x) < 0);
  const columns = [...new Set(between.map(({ x }) => x))].sort((a, b) => way * (a - b));
  const through = columns.flatMap((left) => {
    const own = between.filter(({ x }) => x === left);
    const half = (own[0]?.width ?? 0) / 2;
    const y = passage(own, from.y + ((to.y - from.y) * (left + half - from.x)) / (to.x - from.x));
    const reaches = [-half - GAP.x / 2, -half + GAP.x / 4, half - GAP.x / 4, half + GAP.x / 2];
    return reaches.map((reach) => ({ x: left + half + way * reach, y }));
  });
  return [{ x: from.x + way * GAP.x * 0.45, y: from.y }, ...through, { x: to.x - way * GAP.x * 0.55, y: to.y }];
}

/** cytoscape places a control point by how far it lies along the line between the ends, and how far to its side. */
export function route(cards: Card[], from: Position, to: Position): { weights: number[]; distances: number[] } {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  const points = bends(cards, from, to);
  return {
    weights: points.map(({ x, y }) => ((x - from.x) * dx + (y - from.y) * dy) / length ** 2),
    distances: points.map(({ x, y }) => ((y - from.y) * dx - (x - from.x) * dy) / length),
  };
}
