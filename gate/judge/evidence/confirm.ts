import { timeLeft } from '../../base/errors/deadline.ts';
import type { Change } from '../../base/repo/change.ts';
import { openProject } from '../../base/repo/project.ts';
import { decodeText } from '../../base/text/decode.ts';
import type { Break } from '../../parse/graph/break.ts';
import { unlessTooDeep } from '../../parse/graph/links.ts';
import { accessesOf } from '../../parse/graph/members.ts';
import { withIndex } from '../../parse/graph/open.ts';
import { usesMemberOf } from '../../parse/graph/receivers.ts';
import { SourceView } from '../../parse/graph/view.ts';

/** Kept back from the hook's deadline, for it to answer in. */
const RESERVE_MS = 1000;

/** Where no compiler can, declared types confirm or clear the breaks that were found by a member's name alone. */
export function confirmByTypes(root: string, changes: Change[], suspected: Break[], budgetMs: number): Break[] {
  const end = Date.now() + Math.min(budgetMs, timeLeft() - RESERVE_MS);
  const paths = changes.map(({ path }) => path);
  const view = new SourceView(root, new Map(changes.map(({ path, after }) => [path, after && decodeText(after)])));
  return withIndex(openProject(root, true), { touched: [], supplied: paths, thorough: false }, ({ store }) => {
    view.use(store);
    return suspected.flatMap((found) => {
      const [name = '', member] = found.symbol.split('.');
      if (!store || !found.approximate || member === undefined || Date.now() > end) return found;
      const lines = accessesOf(view, [found.path], member).map(({ site }) => site.line);
      const verdict = unlessTooDeep(() => usesMemberOf(view, found.path, lines, { paths, name }, member))?.get(
        found.line,
      );
      return verdict === undefined ? found : verdict ? { ...found, approximate: undefined } : [];
    });
  });
}
