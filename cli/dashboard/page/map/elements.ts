import type { ElementDefinition, Position } from 'cytoscape';
import { oneLine } from '../../../../gate/base/text/printable.ts';
import type { CodeMap, MapEdge } from '../../../../gate/flows/views/code-map.ts';
import { type Card, HEAD, ROW } from './layout.ts';
import { route } from './route.ts';

export const FONT = 'system-ui, sans-serif';
const PADDING = 10;

const ruler = document.createElement('canvas').getContext('2d');

function widthOf(text: string, font: string): number {
  if (ruler) ruler.font = `${font} ${FONT}`;
  return ruler?.measureText(text).width ?? 0;
}

/** Cuts the middle out of a name that is too wide, since names that differ tend to do so at their ends. */
function fitted(given: string, width: number, font: string): string {
  const letters = [...oneLine(given)];
  let text = letters.join('');
  for (let keep = letters.length - 1; keep > 2 && widthOf(text, font) > width; keep--)
    text = `${letters.slice(0, Math.ceil(keep / 2)).join('')}…${letters.slice(-Math.floor(keep / 2)).join('')}`;
  return text;
}

const idOf = (part: string, [path, symbol]: MapEdge['from']): string => JSON.stringify([part, path, symbol ?? null]);

function cardNodes({ file, x, y, width, height }: Card, most: number, faded: boolean): ElementDefinition[] {
  const { path, light } = file;
  const node = (part: string, symbol: string | undefined, position: Position, data: object): ElementDefinition => {
    const lit = symbol === undefined ? light : file.symbols.find(({ name }) => name === symbol)?.light;
    return {
      data: { id: idOf(part, [path, symbol]), path, symbol, ...data },
      position,
      classes: [part, lit, faded && !light && 'faded', symbol === undefined && 'file'].filter(Boolean).join(' '),
    };
  };
  /** A name, a dot whose area follows the fan-in, and a port on the left for edges to leave by. */
  const line = (symbol: string | undefined, name: string, fanIn: number, middle: number): ElementDefinition[] => {
    const [size, label] = [5 + 15 * Math.sqrt(fanIn / most), fanIn > 0 ? fanIn.toLocaleString('en') : ''];
    const room = width - PADDING - size / 2 - widthOf(label, '11px') - 14;
    return [
      node('name', symbol, { x: x + PADDING, y: middle }, { label: fitted(name, room, symbol ? '12px' : '600 13px') }),
      node('dot', symbol, { x: x + width, y: middle }, { size, label }),
      node('port', symbol, { x, y: middle }, {}),
    ];
  };
  const split = path.lastIndexOf('/') + 1;
  const folder = fitted(path.slice(0, split) || './', width - 2 * PADDING, '11px');
  return [
    node('card', undefined, { x: x + width / 2, y: y + height / 2 }, { width, height }),
    ...line(undefined, path.slice(split), file.fan_in, y + 15),
    node('folder', undefined, { x: x + PADDING, y: y + 32 }, { label: folder }),
    ...file.symbols.flatMap(({ name, fan_in }, index) => {
      const middle = y + HEAD + (index + 0.5) * ROW;
      return [
        node('row', name, { x: x + width / 2, y: middle }, { width: width - 6, height: ROW - 2 }),
        ...line(name, name, fan_in, middle),
      ];
    }),
  ];
}

/** An edge goes from the user's row to the symbol's, by the sides that face each other. */
export function elementsOf(map: CodeMap, cards: Card[]): ElementDefinition[] {
  const most = Math.max(8, ...map.files.map(({ fan_in }) => fan_in));
  const nodes = cards.flatMap((card) => cardNodes(card, most, map.reach !== undefined));
  const places = new Map(nodes.map(({ data, position }) => [data.id, position]));
  const columns = new Map(cards.map(({ file, column }) => [file.path, column]));
  // Where cycles light up a thicket, only the edges that lead back towards the selection stand out.
  const isThicket = map.edges.filter(({ lit }) => lit).length > 2 * map.files.length;
  const steps = new Map(map.files.map((file) => [file.path, file.steps ?? 0]));
  const leadsBack = ({ from, to }: MapEdge): boolean => (steps.get(to[0]) ?? 0) < (steps.get(from[0]) ?? 0);
  const classOf = (edge: MapEdge): string =>
    !map.reach ? '' : !edge.lit ? 'faded' : isThicket && !leadsBack(edge) ? 'far' : 'lit';
  const edges = map.edges.flatMap((edge): ElementDefinition[] => {
    const way = (columns.get(edge.to[0]) ?? 0) - (columns.get(edge.from[0]) ?? 0);
    const [source, target] = [idOf(way < 0 ? 'port' : 'dot', edge.from), idOf(way > 0 ? 'port' : 'dot', edge.to)];
    const [from, to] = [places.get(source), places.get(target)];
    if (!from || !to) return [];
    return [{ data: { source, target, ...route(cards, from, to) }, classes: classOf(edge) }];
  });
  return [...nodes, ...edges];
}
