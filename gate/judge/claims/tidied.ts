import { join } from 'node:path';
import { hasContent } from '../../base/repo/content-id.ts';
import { kindsIn } from '../runs/check-words.ts';
import type { Run } from '../runs/run.ts';
import { checksFormat } from '../runs/toolchains.ts';
import type { Staleness } from './stale.ts';

/** The latest call that ran a formatter, or a linter's fixes. */
export interface Tidying {
  call: string;
  at: number;
}

const FIXES = /(\s--(fix|write|apply)|\s(\w+[:-])?fix|\b(prettier|gofmt|goimports) -w)(\s|$)/;
const FORMATS = /(^|\s)(fmt|format|black|rustfmt|isort)(\s|$)/;

export const tidies = (command: string): boolean =>
  command
    .slice(0, 2000)
    .split(/[;&|\n]/)
    .some(
      (link) =>
        !/^\s*(git|gh|echo|grep|rg|cat)\b/.test(link) &&
        /^[^'"]*$/.test(link) &&
        (FIXES.test(link) || (FORMATS.test(link) && !/--(check|diff)/.test(link))),
    );

const isLint = ({ kind, command }: Run): boolean =>
  kind === 'lint' || (kind === 'required' && (kindsIn(command).includes('lint') || checksFormat(command)));

/** A change of layout alone leaves a run standing, but it is just what mends many a failed lint run. */
export const mindingLayout =
  (staleness: Staleness, last: Tidying | null): Staleness =>
  (run, matters) => {
    if (run.result !== 'failed' || !isLint(run)) return staleness(run, matters);
    if (last && last.call !== run.call_id && last.at > run.at) return 'the layout';
    const { root = '', files = [] } = run.tree ?? {};
    return files.find(([path, id]) => !hasContent(join(root, path), id))?.[0] ?? staleness(run, matters);
  };
