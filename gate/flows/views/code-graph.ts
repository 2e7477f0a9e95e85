import { grouped } from '../../base/grouped.ts';
import { withIndex } from '../../parse/graph/open.ts';
import { DamagedIndex, Store } from '../../parse/graph/store.ts';
import { SourceView } from '../../parse/graph/view.ts';
import { type Edge, edgesIn } from './edges.ts';
import { refresh, type ViewSource } from './source.ts';

/** While an agent works, the graph is worked out again for no more than a tenth of the time. */
const REST_PER_MS = 9;
const MAX_AGE_MS = 60_000;

export interface CodeGraph {
  files: string[];
  /** By the file that is used, and by the file that uses. */
  into: Map<string, Edge[]>;
  outOf: Map<string, Edge[]>;
  /** Null in a copy. */
  worktree: SourceView | null;
  /** Why there is no graph, or why it may be incomplete. */
  missing?: string;
}

function graphOf(store: Store | null, { project, copy }: ViewSource, missing?: string): CodeGraph {
  const files =
    store
      ?.all('keys')
      .map(([path]) => path)
      .sort() ?? [];
  const view = new SourceView(project.root);
  view.use(store);
  const edges = store ? edgesIn(store, files, view) : [];
  return {
    files,
    into: grouped(edges, ({ to }) => [to]),
    outOf: grouped(edges, ({ from }) => [from]),
    worktree: copy ? null : view,
    missing,
  };
}

function gapIn(copied: Store | null): string | undefined {
  if (!copied) return 'this copy has no index that this version of gate reads';
  const needsSource = copied.all('links').some(([, links]) => links.some(({ loose }) => loose));
  return needsSource ? 'a copy lacks the source, which tells which file of a package declares a name' : undefined;
}

function read(source: ViewSource): CodeGraph {
  const { project, copy } = source;
  const fresh = { touched: [], supplied: [], thorough: true };
  // The state is dry, so what this brings up to date stays in memory.
  if (!copy) return withIndex(project, fresh, ({ store, missing }) => graphOf(store, source, missing));
  try {
    const store = Store.open(project);
    return graphOf(store, source, gapIn(store));
  } catch (error) {
    if (!(error instanceof DamagedIndex)) throw error;
    return graphOf(null, source, "this copy's index is damaged");
  }
}

const kept = new WeakMap<ViewSource, { graph: CodeGraph; revision: string; made: number; cost: number }>();

/** Who uses what, in the whole repository. `behind` says that it may be out of date, and is worth asking for again. */
export function codeGraph(source: ViewSource): { graph: CodeGraph; behind: boolean } {
  const [last, revision, start] = [kept.get(source), refresh(source), Date.now()];
  if (last?.revision === revision && start - last.made < MAX_AGE_MS) return { graph: last.graph, behind: false };
  if (last && start - last.made < last.cost * REST_PER_MS) return { graph: last.graph, behind: true };
  const graph = read(source);
  kept.set(source, { graph, revision, made: Date.now(), cost: Date.now() - start });
  return { graph, behind: false };
}
