import { timeLeft } from '../../base/errors/deadline.ts';
import { loadSibling } from '../../base/loader/bundles.ts';

type Graph = typeof import('../../bundles/graph.ts');

/** The code that reads the index is a bundle of its own, so that other calls do not pay for it. Null if it is not installed. */
export function loadGraph(): Graph | null {
  const graph = loadSibling<Graph>('graph');
  graph?.setDeadline(timeLeft());
  return graph?.hasParsers() ? graph : null;
}
