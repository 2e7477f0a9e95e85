import { lazy } from '../memo.ts';
import { maskSecrets } from './mask.ts';

/** Fields whose texts gate looks things up by, which must come back as they were. Any other field is masked. */
const exactFields = lazy(() => {
  const ids =
    'id call call_id session session_id agent subagent subagents turn turn_id process typedInto recent subject';
  const places =
    'path paths root cwd worktree transcript written_in files dirty targets changed assessed blamed argument ignored beside rebuilt cut submodules repository editable forbidden';
  const contents = 'before after hash hashes head commit branch symbol symbols affected_tests';
  // `ran` pairs an id with a command, and the keys of findings can quote one. Those are masked where they are made.
  const keys = 'key once shown tries ran';
  const words = 'type kind rule decision at';
  return new Set([ids, places, contents, keys, words].join(' ').split(' '));
});

function masked(value: unknown, exact: boolean): unknown {
  if (typeof value === 'string') return exact ? value : maskSecrets(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => masked(item, exact));
  const copy: Record<string, unknown> = { ...value };
  for (const name of Object.keys(copy)) copy[name] = masked(copy[name], exactFields().has(name));
  return copy;
}

/** A copy of JSON data that is fit to be stored or printed. */
export const maskFields = <T>(data: T): T => masked(data, false) as T;
