import type { CheckRun, Classification } from '../../parse/shell/core/effect.ts';
import { linksOf, placeAmong } from './check-command.ts';
import type { RunEnding } from './run.ts';

/** A git hook that a command set off, as it is on disk. */
export interface HookScript {
  text: string;
  found: Classification;
  /** Its shell stops at the first command that fails. */
  stopsAtFailure: boolean;
}

/** Reads the hook for an event, in the repository of a folder. */
export type HookReader = (event: string, cwd: string) => HookScript | undefined;

/** The hooks that a command sets off, and whether git went on after each. A hook that fails stops git. */
export function hooksOf(
  { effects }: Classification,
  { status, output }: RunEnding,
): { event: string; cwd: string | null; passed: boolean }[] {
  if (effects.some(({ rule }) => rule === 'git.skip-hooks')) return [];
  const events = [
    ['pre-commit', /^git\.commit/, /^\[.+ [0-9a-f]{7,}\] /m],
    ['pre-push', /^git\.push/, /^ *[+*]? +(\w+\.\.\.?\w+|\[new \w+\]) +\S+ -> /m],
  ] as const;
  return events.flatMap(([event, rules, done]) => {
    const effect = effects.find(({ rule }) => rules.test(rule));
    const cwd = effect?.outgoing?.cwd ?? null;
    return effect ? { event, cwd, passed: (status === 'succeeded' && effect.link.decisive) || done.test(output) } : [];
  });
}

/** The checks that must have passed, if a hook has. */
export function checksThatGuard({ text, found, stopsAtFailure }: HookScript): CheckRun[] {
  const links = linksOf(text);
  return found.checks.filter(({ command, link }) => {
    const place = placeAmong(links, command);
    const next = links.slice(Math.max(place, 0)).find((one) => one.next !== '&&');
    const exits = next?.next === '||' && /^(\{|exit( [1-9$]|$))/.test(links[links.indexOf(next) + 1]?.text ?? '');
    return (
      !link.conditional && (link.decisive || exits || (stopsAtFailure && /^[\n;]?$/.test(links[place]?.next ?? '|')))
    );
  });
}
