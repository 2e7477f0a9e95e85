import { isScript } from '../../base/repo/file-kind.ts';
import { testsAmong } from './tests.ts';
import { type Use, usersOf } from './users.ts';
import type { SourceView } from './view.ts';

const USES_PER_STEP = 12;

interface Radius {
  /** The files that depend on the symbols, the nearest first, each with its number of steps away. */
  files: Map<string, number>;
  /** Those of them that are tests, or hold some that depend on the symbols. */
  tests: string[];
  /** False if the search stopped at its limit. */
  complete: boolean;
}

/** Follows uses from symbol to symbol: a file passes a change on only through the exports whose code depends on it. */
export function radiusOf(view: SourceView, origin: string, direct: Use[], limit: number): Radius {
  const files = new Map<string, number>();
  const followed = new Set<string>();
  const tested = new Set<string>();
  const suppliers = new Set<string>();
  let [left, complete] = [limit, true];
  for (let [uses, depth] = [direct, 1]; uses.length > 0; depth++) {
    const next = new Map<string, string[]>();
    for (const { link } of uses) {
      if (link.from !== origin && !files.has(link.from)) files.set(link.from, depth);
      if (link.test) tested.add(link.from);
      for (const name of link.feeds ?? []) {
        if (followed.has(`${link.from}\0${name}`)) continue;
        followed.add(`${link.from}\0${name}`);
        next.set(link.from, [...(next.get(link.from) ?? []), name]);
      }
    }
    // A file with many users costs as much to follow as several with few.
    left -= Math.floor(uses.length / USES_PER_STEP);
    uses = [];
    for (const path of [...next.keys()].sort()) {
      complete &&= left-- > uses.length / USES_PER_STEP;
      const onward = complete ? usersOf(view, path, next.get(path) ?? []).uses : [];
      // A script exports only what is meant for others, so it is taken to have users where there is no time to look.
      if (complete ? onward.length > 0 : isScript(path)) suppliers.add(path);
      uses = uses.concat(onward);
    }
  }
  return { files, tests: [...new Set([...testsAmong([...files.keys()], suppliers), ...tested])], complete };
}
