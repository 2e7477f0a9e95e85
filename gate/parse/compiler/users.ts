import { posix } from 'node:path';
import type { Change } from '../../base/repo/change.ts';
import { isScript } from '../../base/repo/file-kind.ts';
import { decodeText } from '../../base/text/decode.ts';
import type { Break } from '../graph/break.ts';
import type { Checked } from './check.ts';
import { diskFiles, overlay, slashed } from './compiler-files.ts';
import { errorLineOf, newErrors } from './new-errors.ts';
import { openSide, reachOf, type Side } from './side.ts';
import { symbolAtError } from './symbol.ts';

/** Errors that also fail when JavaScript runs: no such module, export or member, or not callable. */
const FAILS_AT_RUN_TIME = new Set([1192, 2305, 2306, 2307, 2339, 2348, 2349, 2351, 2459, 2460, 2551, 2613, 2614, 2724]);

/** Checks each user in turn, so that a caller who runs out of time keeps what was found. */
export function* checkUsers(folder: string, changes: Change[], users: string[]): Generator<Checked> {
  const disk = diskFiles();
  const root = disk.real(slashed(folder));
  const absolute = (path: string): string => posix.join(root, path);
  const changed = changes.map(({ path }) => absolute(path));
  const [before, after] = (['before', 'after'] as const).map((when) => {
    const texts = changes.map((change) => [absolute(change.path), change[when] && decodeText(change[when])] as const);
    return openSide(overlay(disk, new Map(texts)), root, users.filter(isScript).map(absolute), changed);
  }) as [Side, Side];
  const reaches = [after, before].map((side) => reachOf(side, changed));

  function check(path: string): Checked {
    const file = absolute(path);
    if (!after.tree.isFile(file)) return { path, breaks: [] };
    if (!isScript(path)) return { path, breaks: [], doubt: 'the compiler reads only TypeScript and JavaScript' };
    const { settings } = after.compiled(file);
    if (!reaches.some((reach) => reach(file))) {
      return { path, breaks: [], doubt: settings.problem ?? 'the compiler finds no import that leads to the change' };
    }
    const text = after.tree.read(file) ?? '';
    const untyped = /\.[cm]?jsx?$/i.test(path) && !settings.checksJs && !/^\s*\/\/\s*@ts-check\b/m.test(text);
    const breaks = new Map<number, Break>();
    for (const error of newErrors(before, after, file)) {
      const line = errorLineOf(error);
      if (untyped && !FAILS_AT_RUN_TIME.has(error.code)) continue;

      if (!breaks.has(line)) breaks.set(line, { path, line, symbol: symbolAtError(before, after, error, changed) });
    }
    const doubt =
      settings.problem ??
      (untyped ? 'without checkJs, only imports and members are checked in JavaScript' : undefined) ??
      (/^\s*\/\/\s*@ts-nocheck\b/m.test(text) ? '@ts-nocheck turns the compiler off there' : undefined);
    return { path, breaks: [...breaks.values()], doubt };
  }

  for (const path of users) yield check(path);
}
