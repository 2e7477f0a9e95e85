import type { Node } from '@babel/types';
import { deferredIn, eachChild } from './nodes.ts';

const BRANCH =
  /^(IfStatement|(Conditional|Logical)Expression|SwitchCase|CatchClause|(For|ForIn|ForOf|While|DoWhile)Statement)$/;

/** Decision points, as cyclomatic complexity counts them. A body that both versions of a file share would only cancel out. */
export function branchesIn(root: Node): number {
  let branches = 0;
  const visit = (node: Node): void => {
    if (node.type === 'Identifier' || deferredIn(node)?.shared) return;
    if (BRANCH.test(node.type)) branches++;
    eachChild(node, visit);
  };
  visit(root);
  return branches;
}
