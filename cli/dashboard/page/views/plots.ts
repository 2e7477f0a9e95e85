import type { Day } from '../../../../gate/flows/learning/experience.ts';
import type { Bin } from '../../../../math/calibration.ts';
import { type Child, h, svg } from '../common/dom.ts';
import { counted, percent } from '../common/parts.ts';

const DAY_MS = 86_400_000;
/** In a smaller bin, one row more or less moves the share so far that a line would show a trend which is not there. */
const LEAST_JOINED_ROWS = 5;

interface Axis {
  name: string;
  /** Each tick's place, from 0 to 1, and its text. */
  ticks: [number, string][];
}

/** A series of points, each placed from 0 to 1 on both axes. No line leads to one that stands `alone`. */
interface Series {
  name: string;
  points: { x: number; y: number; radius: number; title: string; alone?: boolean }[];
}

/** It has no view box, so that its text keeps its size at any width. */
function plot(label: string, across: Axis, up: Axis, series: Series[], diagonal = false): Child {
  const x = (share: number): string => `${(100 * share).toFixed(2)}%`;
  const y = (share: number): string => x(1 - share);
  const drawing = svg(
    'svg',
    { role: 'img', 'aria-label': label },
    up.ticks.map(([at, text]) => [
      svg('line.rule', { x1: 0, x2: '100%', y1: y(at), y2: y(at) }),
      svg('text', { x: -8, y: y(at), dy: 4, 'text-anchor': 'end' }, text),
    ]),
    across.ticks.map(([at, text]) => svg('text', { x: x(at), y: '100%', dy: 20, 'text-anchor': 'middle' }, text)),
    svg('text', { x: '50%', y: '100%', dy: 38, 'text-anchor': 'middle' }, across.name),
    svg('text', { x: -40, y: -14 }, up.name),
    diagonal && svg('line.ideal', { x1: 0, y1: '100%', x2: '100%', y2: 0 }),
    series.map(({ name, points }) =>
      svg(
        'g',
        { class: `series ${name}` },
        points.slice(1).map((to, index) => {
          const from = points[index] ?? to;
          return !from.alone && !to.alone && svg('line', { x1: x(from.x), y1: y(from.y), x2: x(to.x), y2: y(to.y) });
        }),
        points.map((point) =>
          svg(
            'circle',
            { class: point.alone && 'alone', cx: x(point.x), cy: y(point.y), r: point.radius },
            svg('title', point.title),
          ),
        ),
      ),
    ),
  );
  return h(
    'figure.plot',
    drawing,
    h(
      'figcaption.legend',
      series.map(({ name }) => h('span', { class: name }, name)),
      series.some(({ points }) => points.some(({ alone }) => alone)) &&
        h('span.dot.alone', `faint: fewer than ${LEAST_JOINED_ROWS} rows`),
    ),
  );
}

/** Most chances are small, so both axes are on a square-root scale. */
export function reliabilityPlot(sets: [name: string, bins: Bin[]][]): Child {
  const ticks = [0, 0.05, 0.25, 0.5, 1].map((value): [number, string] => [Math.sqrt(value), `${100 * value}%`]);
  const most = Math.max(...sets.flatMap(([, bins]) => bins.map(({ rows }) => rows)));
  const series = sets.map(([name, bins]) => ({
    name,
    points: bins.map(({ predicted, observed, rows }) => ({
      x: Math.sqrt(predicted),
      y: Math.sqrt(observed),
      alone: rows < LEAST_JOINED_ROWS,
      radius: 2.5 + 5 * Math.sqrt(rows / most),
      title: `${name}: foresaw ${percent(predicted)}, and ${percent(observed)} of ${counted(rows, 'row')} happened`,
    })),
  }));
  return plot(
    'Reliability plot',
    { name: 'chance that gate gave', ticks },
    { name: 'how often it happened', ticks },
    series,
    true,
  );
}

export function ratesPlot(days: Day[]): Child {
  const times = days.map(({ day }) => Date.parse(day));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const place = (time: number): number => (last === first ? 0.5 : (time - first) / (last - first));
  const highest = Math.max(...days.map(({ held, asked, assessments }) => Math.max(held, asked) / assessments));
  const top = [0.04, 0.08, 0.2, 0.4].find((limit) => highest <= limit) ?? 1;
  const marks = new Set([0, 1, 2, 3].map((at) => first + Math.round((at * (last - first)) / 3 / DAY_MS) * DAY_MS));
  const format = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
  const series = (['held', 'asked'] as const).map((name) => ({
    name,
    points: days
      .map((day) => ({
        x: place(Date.parse(day.day)),
        y: day[name] / day.assessments / top,
        radius: days.length > 60 ? 1.5 : 3.5,
        title: `${day.day}: ${day[name]} of ${counted(day.assessments, 'assessment')} ${name}`,
      }))
      .sort((a, b) => a.x - b.x),
  }));
  return plot(
    'Hold and ask rates by day',
    { name: 'day (UTC)', ticks: [...marks].map((time) => [place(time), format.format(time)]) },
    {
      name: 'share of assessments',
      ticks: [0, 0.25, 0.5, 0.75, 1].map((at) => [at, `${Math.round(100 * at * top)}%`]),
    },
    series,
  );
}
