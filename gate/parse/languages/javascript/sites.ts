import type { JSXElement, Node } from '@babel/types';
import type { Literal, Site } from '../outline.ts';
import { lineOf, memberRead, nameOf } from './nodes.ts';

const MAX_KEYS = 40;

function keysLiteral(keys: (string | undefined)[]): Literal {
  return keys.length <= MAX_KEYS && keys.every((key) => key && !key.includes(',')) ? `{${keys.join()}}` : '';
}

/** Only short words are kept, which is enough for a union of strings, and keeps data out of the index. */
export const stringLiteral = (value: string): Literal =>
  /^[a-z][a-z_-]{0,15}$/i.test(value) ? `"${value}"` : 'string';

function literalOf(node: Node | null | undefined): Literal {
  switch (node?.type) {
    case 'StringLiteral':
      return stringLiteral(node.value);
    case 'TemplateLiteral':
      return 'string';
    case 'NumericLiteral':
      return 'number';
    case 'BooleanLiteral':
      return 'boolean';
    case 'SpreadElement':
      return '...';
    case 'ObjectExpression':
      return keysLiteral(
        node.properties.map((item) => (item.type === 'SpreadElement' ? '' : nameOf(item.key, item.computed))),
      );
    default:
      return '';
  }
}

function propsOf({ openingElement, children }: JSXElement): Literal {
  const names = openingElement.attributes.map((item) => (item.type === 'JSXAttribute' ? nameOf(item.name) : undefined));
  const filled = children.some((child) => child.type !== 'JSXText' || child.value.trim() !== '');
  return keysLiteral([...names.filter((name) => name !== 'key' && name !== 'ref'), ...(filled ? ['children'] : [])]);
}

/** The value that a type annotation at `stack[at]` is put on. */
function annotatedValue(stack: Node[], at: number): Node | null | undefined {
  const [holder, target, owner] = [stack[at - 1], stack[at - 2], stack[at - 3]];
  if (holder?.type === 'TSSatisfiesExpression') return holder.expression;
  if (holder?.type !== 'TSTypeAnnotation') return undefined;
  if (target?.type === 'ArrowFunctionExpression') return target.body;
  if (target?.type === 'FunctionDeclaration') {
    const last = target.body.body.at(-1);
    return last?.type === 'ReturnStatement' ? last.argument : undefined;
  }
  return owner?.type === 'VariableDeclarator' ? owner.init : undefined;
}

/** How the expression at `stack[at]` is used. `stack` runs from the statement down to it. */
export function siteAt(stack: Node[], from: number): Site {
  const site: Site = { line: lineOf(stack[from] as Node) };
  const member = memberRead(stack[from - 1], stack[from] as Node);
  const at = member === undefined ? from : from - 1;
  if (member !== undefined) site.member = member;
  const parent = stack[at - 1];
  switch (parent?.type) {
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression':
      if (parent.callee === stack[at]) site.args = parent.arguments.map(literalOf);
      else site.passed = true;
      break;
    case 'JSXExpressionContainer':
    case 'ObjectProperty':
    case 'ArrayExpression':
      site.passed = true;
      break;
    case 'JSXOpeningElement': {
      const props = propsOf(stack[at - 2] as JSXElement);
      site.args = props === '{}' ? [props, '...'] : [props];
      break;
    }
    case 'TSTypeReference':
    case 'TSExpressionWithTypeArguments': {
      site.typeArgs = parent.typeParameters?.params.length ?? 0;
      const value = literalOf(annotatedValue(stack, at - 1));
      if (value) site.value = value;
    }
  }
  return site;
}
