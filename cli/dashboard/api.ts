import { InputError } from '../../gate/base/errors/errors.ts';
import { listed, oneLine } from '../../gate/base/text/printable.ts';
import { assessmentDetail, assessmentList } from '../../gate/flows/views/assessments.ts';
import { calibration } from '../../gate/flows/views/calibration.ts';
import { codeMap } from '../../gate/flows/views/code-map.ts';
import { sessionDetail, TIMELINE_KINDS } from '../../gate/flows/views/session.ts';
import { sessionList } from '../../gate/flows/views/sessions.ts';
import { statusOf, type ViewSource, waiting } from '../../gate/flows/views/source.ts';
import { SEVERITIES, SURFACES } from '../../gate/parse/shell/core/rules.ts';
import { ALL_HOSTS } from '../../hooks/hosts.ts';

const MAX_LIMIT = 5000;
const MAX_MAP_FILES = 120;
const REPLAY_MS = 250;
const CHECKED_PER_POLL = 500;

const text = (params: URLSearchParams, name: string): string | undefined => params.get(name) || undefined;

function oneOf<T extends string>(params: URLSearchParams, name: string, choices: readonly T[]): T | undefined {
  const given = text(params, name);
  if (given === undefined || choices.includes(given as T)) return given as T | undefined;
  throw new InputError(`"${oneLine(given)}" is not a ${name}`, `Give one of ${listed([...choices], 9)}.`);
}

function counting(params: URLSearchParams, name: string): number | undefined {
  const given = text(params, name);
  if (given === undefined) return undefined;
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw new InputError(`the ${name} "${oneLine(given)}" is not a count`, 'Give a whole number above 0.');
}

function limit(params: URLSearchParams, most = MAX_LIMIT, name = 'limit'): number | undefined {
  const given = counting(params, name);
  return given && Math.min(given, most);
}

/** What `/api/NAME` answers. The page takes its types from here. */
export const API = {
  status(source: ViewSource) {
    source.ledger.check(CHECKED_PER_POLL);
    return statusOf(source);
  },
  hosts: () => ({ hosts: ALL_HOSTS.map(({ name, title }) => ({ name, title })) }),
  pending: (source: ViewSource) => ({ pending: waiting(source) }),
  // The first view never waits for a replay. It shows what Stop recorded, and asks again.
  sessions: (source: ViewSource, params: URLSearchParams) =>
    sessionList(source, { limit: limit(params), replayMs: params.has('replay') ? REPLAY_MS : 0 }),
  session: (source: ViewSource, params: URLSearchParams) =>
    sessionDetail(
      source,
      text(params, 'id') ?? '',
      {
        surface: oneOf(params, 'surface', SURFACES),
        severity: oneOf(params, 'severity', SEVERITIES),
        kind: oneOf(params, 'kind', TIMELINE_KINDS),
        limit: limit(params),
      },
      {
        turn: counting(params, 'turn'),
        files: params.getAll('file'),
        all: params.has('open'),
        listed: limit(params, MAX_LIMIT, 'files'),
      },
    ),
  assessments: (source: ViewSource, params: URLSearchParams) =>
    assessmentList(source, { limit: limit(params), held: params.has('held') }),
  assessment: (source: ViewSource, params: URLSearchParams) =>
    assessmentDetail(source, text(params, 'id') ?? '', text(params, 'at')),
  map: (source: ViewSource, params: URLSearchParams) =>
    codeMap(source, {
      ...Object.fromEntries(
        ['assessment', 'at', 'session', 'path', 'symbol', 'search'].map((name) => [name, text(params, name)]),
      ),
      tests: params.has('tests'),
      limit: limit(params, MAX_MAP_FILES),
    }),
  calibration: (source: ViewSource) => calibration(source),
} satisfies Record<string, (source: ViewSource, params: URLSearchParams) => object>;
