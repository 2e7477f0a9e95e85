import type { StylesheetJson } from 'cytoscape';
import { FONT } from './elements.ts';

/** The canvas takes its colours from the page's theme. */
export function mapStyle(): StylesheetJson {
  const theme = getComputedStyle(document.documentElement);
  const colour = (name: string): string => theme.getPropertyValue(`--${name}`).trim();
  const ink = (name: string): object => ({ 'line-color': colour(name), 'target-arrow-color': colour(name) });
  const box = { shape: 'round-rectangle', width: 'data(width)', height: 'data(height)' };
  const lights = Object.entries({ touched: 'accent', broken: 'bad', dependent: 'warn' }).flatMap(([light, tone]) => [
    [`.card.${light}`, { 'border-color': colour(tone), 'border-width': light === 'dependent' ? 1 : 2 }],
    [`.dot.${light}`, { 'background-color': colour(tone) }],
    [`.row.${light}`, { 'background-color': colour(`${tone}-wash`), 'background-opacity': 1 }],
  ]);
  const rules = [
    ['node, edge', { 'z-index-compare': 'manual', 'overlay-opacity': 0 }],
    ['node', { 'font-family': FONT, 'font-size': 12, color: colour('text'), 'text-valign': 'center', 'z-index': 5 }],
    ['.card', { ...box, 'corner-radius': 6, 'background-color': colour('surface'), 'z-index': 2 }],
    ['.card', { 'border-width': 1, 'border-color': colour('edge') }],
    ['.row', { ...box, 'corner-radius': 3, 'background-opacity': 0, 'z-index': 3 }],
    ['.name, .folder, .port', { width: 1, height: 1, 'background-opacity': 0, events: 'no' }],
    ['.name, .folder', { label: 'data(label)', 'text-halign': 'right' }],
    ['.name.file', { 'font-size': 13, 'font-weight': 600 }],
    ['.folder, .dot', { 'font-size': 11, color: colour('quiet') }],
    ['.dot', { width: 'data(size)', height: 'data(size)', 'background-color': colour('dot') }],
    ['.dot', { label: 'data(label)', 'text-halign': 'left', 'text-margin-x': -4 }],
    ['.dot.file', { shape: 'round-rectangle', 'corner-radius': 2 }],
    ['edge', { 'curve-style': 'unbundled-bezier', 'edge-distances': 'node-position', events: 'no', 'z-index': 1 }],
    ['edge', { 'control-point-weights': 'data(weights)', 'control-point-distances': 'data(distances)' }],
    ['edge', { ...ink('dot'), width: 1, opacity: 0.35, 'target-arrow-shape': 'triangle', 'arrow-scale': 0.6 }],
    ['node.faded', { color: colour('quiet') }],
    ['.card.faded', { 'background-color': colour('page'), 'border-color': colour('line') }],
    ['.dot.faded', { 'background-color': colour('edge') }],
    ['edge.far', { opacity: 0.15 }],
    ['edge.faded', { opacity: 0 }],
    ['edge.lit', { ...ink('warn'), opacity: 0.65 }],
    ...lights,
    ['.card.near, .row.near', { 'border-color': colour('accent'), 'border-width': 1.5 }],
    ['.dot.near', { 'background-color': colour('accent') }],
    ['edge.near', { ...ink('accent'), width: 1.5, opacity: 0.85, 'z-index': 4 }],
  ];
  return rules.map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}
