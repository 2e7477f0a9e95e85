import cytoscape, { type Core, type NodeSingular } from 'cytoscape';
import type { CodeMap } from '../../../../gate/flows/views/code-map.ts';
import { mapLink } from '../common/links.ts';
import { elementsOf } from './elements.ts';
import { layOut, MARGIN } from './layout.ts';
import { mapStyle } from './style.ts';

/** Below this the smallest labels would be under 9 pixels. */
const LEAST_ZOOM = 0.82;
const STEP = 80;

interface Canvas {
  cy: Core;
  map: CodeMap;
  selection: string;
  /** What was last drawn, so that an update which changes nothing draws nothing. */
  drawn: string;
  stop: AbortController;
}

let canvas: Canvas | undefined;

/** Brings out the uses of a file or symbol, and by it. */
function bringOut(cy: Core, path?: string, symbol?: string): void {
  cy.batch(() => {
    cy.elements('.near').removeClass('near');
    const own = cy.nodes().filter((node) => node.data('path') === path && (!symbol || node.data('symbol') === symbol));
    const edges = own.connectedEdges();
    own
      .filter(symbol ? '.row' : '.card')
      .union(edges)
      .union(edges.targets())
      .addClass('near');
  });
}

/** It stops at the map's edges. */
function moveBy(cy: Core, x: number, y: number): void {
  const { x1, y1, x2, y2 } = cy.nodes('.card').renderedBoundingBox({});
  const within = (by: number, start: number, end: number, size: number): number =>
    by > 0 ? Math.min(by, Math.max(0, MARGIN - start)) : Math.max(by, Math.min(0, size - MARGIN - end));
  cy.panBy({ x: within(x, x1, x2, cy.width()), y: within(y, y1, y2, cy.height()) });
}

function press(cy: Core, key: string): boolean {
  const zoom = (by: number): unknown => cy.zoom({ level: cy.zoom() * by, renderedPosition: { x: 0, y: 0 } });
  const action = new Map<string, () => unknown>([
    ['ArrowLeft', () => moveBy(cy, STEP, 0)],
    ['ArrowRight', () => moveBy(cy, -STEP, 0)],
    ['ArrowUp', () => moveBy(cy, 0, STEP)],
    ['ArrowDown', () => moveBy(cy, 0, -STEP)],
    ['+', () => zoom(1.2)],
    ['=', () => zoom(1.2)],
    ['-', () => zoom(1 / 1.2)],
    ['0', () => cy.viewport({ zoom: 1, pan: { x: 0, y: 0 } })],
  ]).get(key);
  action?.();
  return action !== undefined;
}

function listen(cy: Core, container: HTMLElement, signal: AbortSignal): void {
  const about = (node: NodeSingular): [string, string?] => [node.data('path'), node.data('symbol')];
  cy.on('mouseover', 'node', ({ target }) => {
    bringOut(cy, ...about(target));
    container.title = about(target).filter(Boolean).join('#');
  });
  cy.on('mouseout', 'node', () => {
    bringOut(cy);
    container.removeAttribute('title');
  });
  cy.on('tap', 'node', ({ target }) => {
    const [path, symbol] = about(target);
    const tests = new URLSearchParams(location.search).get('tests');
    document.dispatchEvent(new CustomEvent('go', { detail: mapLink({ path, symbol, tests }) }));
  });
  const options = { signal, capture: true, passive: false };
  const onKey = (event: KeyboardEvent): void => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && press(cy, event.key)) event.preventDefault();
  };
  // The wheel scrolls, as on the rest of the page. With Ctrl, which is also how a pinch arrives, cytoscape zooms.
  const onWheel = (event: WheelEvent): void => {
    if (event.ctrlKey) return;
    event.stopPropagation();
    const before = JSON.stringify(cy.pan());
    moveBy(cy, -event.deltaX, -event.deltaY);
    if (JSON.stringify(cy.pan()) !== before) event.preventDefault();
  };
  const dataAt = ({ target }: Event, name: string): string | undefined =>
    (target as Element).closest<HTMLElement>(`[data-${name}]`)?.dataset[name];
  const onFocus = (event: Event): void => {
    bringOut(cy, dataAt(event, 'path'));
    const box = cy.nodes('.card.near')[0]?.renderedBoundingBox({});
    if (box && (box.y1 < 0 || box.y2 > cy.height())) moveBy(cy, 0, cy.height() / 2 - box.y1);
  };
  container.addEventListener('keydown', onKey, options);
  container.parentElement?.addEventListener('wheel', onWheel, options);
  container.parentElement?.addEventListener('click', (event) => press(cy, dataAt(event, 'press') ?? ''), options);
  container.closest('.charted')?.addEventListener('focusin', onFocus, options);
}

function paint(shown: Canvas): void {
  const { cy, map } = shown;
  const width = cy.container()?.clientWidth ?? 0;
  const drawn = JSON.stringify([map.files, map.edges, !map.reach, width, document.documentElement.dataset.theme]);
  if (drawn === shown.drawn || width === 0) return;
  shown.drawn = drawn;
  cy.elements().remove();
  cy.style(mapStyle());
  cy.add(elementsOf(map, layOut(map, width)));
}

/** An update keeps the reader's pan and zoom. A new `selection` starts from the top. */
export function drawMap(container: HTMLElement, map: CodeMap, selection: string): void {
  if (canvas?.cy.container() !== container) {
    canvas?.stop.abort();
    canvas?.cy.destroy();
    // cytoscape draws labels from scaled images, which blur at one pixel to the point.
    const sharp = { pixelRatio: Math.max(2, devicePixelRatio), minZoom: LEAST_ZOOM, maxZoom: 2 };
    const cy = cytoscape({ container, ...sharp, autoungrabify: true, autounselectify: true });
    const made = { cy, map, selection, drawn: '', stop: new AbortController() };
    listen(cy, container, made.stop.signal);
    cy.on('resize', () => paint(made));
    canvas = made;
  }
  if (canvas.selection !== selection) press(canvas.cy, '0');
  paint(Object.assign(canvas, { map, selection }));
}
