import type { Node } from '@babel/types';
import { child, eachChild, type Maybe, nameOf } from './nodes.ts';

// What code says of itself where no type is written.

/** `Object.freeze(x)` has the members of x. */
export function frozenBy(node: Node): Maybe {
  if (node.type !== 'CallExpression' || node.typeParameters) return undefined;
  return nameOf(child(node.callee, 'property') ?? node.callee) === 'freeze' ? node.arguments[0] : undefined;
}

export function returnedBy(body: Node): Node[] {
  if (body.type !== 'BlockStatement') return [body];
  const values: Node[] = [];
  const visit = (node: Node): void => {
    if (node.type === 'ReturnStatement' && node.argument) values.push(node.argument);
    else if (!/Function|Class|Expression/.test(node.type)) eachChild(node, visit);
  };
  visit(body);
  return values;
}

/** Whether a function's code allows for a parameter to be left out. */
export function testsFor(parameter: string, code: string): boolean {
  const name = parameter.replaceAll('$', '\\$');
  const before = `(typeof |!|if \\()${name}\\b(?![.[(])`;
  const after = `\\b${name} ?(\\?|\\|\\||&&|[!=]==? ?(undefined|null))`;
  return new RegExp(`${before}|${after}`).test(code);
}
