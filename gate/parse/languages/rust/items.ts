import type { Node } from '../grammar/node.ts';
import { codeOnly } from '../lexical.ts';
import { plainName } from './imports.ts';
import { PRIVACY } from './keys.ts';

/** An item, and the attributes above it, which the grammar keeps apart. */
export interface Item {
  node: Node;
  attributes: Node[];
}

export function itemsOf(nodes: Node[]): Item[] {
  const items: Item[] = [];
  let attributes: Node[] = [];
  for (const node of nodes) {
    if (node.type === 'attribute_item') attributes.push(node);
    else if (node.type !== 'empty_statement') {
      items.push({ node: node.type === 'expression_statement' ? (node.items[0] ?? node) : node, attributes });
      attributes = [];
    }
  }
  return items;
}

export const bodyOf = (node: Node): Item[] => itemsOf(node.get('body')?.items ?? []);
export const nameOf = (node: Node): string => plainName(node.get('name')?.text ?? '');
export const marked = ({ attributes }: Item, pattern: RegExp): boolean =>
  attributes.some(({ text }) => pattern.test(text));
export const isImport = ({ type }: Node): boolean => type === 'use_declaration' || type === 'extern_crate_declaration';

export function privacyOf({ text }: { text: string }): number {
  const [found, scope] = /^pub\b(?:\s*\(\s*(crate|super|self|in)\b)?/.exec(text) ?? [];
  if (!found || scope === 'self') return PRIVACY.own;
  return scope === undefined ? 0 : scope === 'super' ? PRIVACY.parent : PRIVACY.crate;
}

/** The names of `a::b::C`. None for a type or an expression that is no plain path. */
export function chainOf(node: Node | undefined): Node[] | undefined {
  switch (node?.type) {
    case 'identifier':
    case 'type_identifier':
    case 'self':
    case 'super':
    case 'crate':
      return [node];
    case 'scoped_identifier':
    case 'scoped_type_identifier': {
      const [path, name] = [node.get('path'), node.get('name')];
      const chain = path ? chainOf(path) : [];
      return chain && name && [...chain, name];
    }
    case 'generic_type':
    case 'generic_type_with_turbofish':
    case 'generic_function':
      return chainOf(node.items[0]);
    default:
      return undefined;
  }
}

/** The path of the type whose methods a value of this type has. */
export function typeChain(type: Node | undefined): Node[] | undefined {
  const inner = /^(reference|dynamic|abstract)_type$/.test(type?.type ?? '') ? type?.items.at(-1) : undefined;
  if (inner) return typeChain(inner);
  const chain = chainOf(type);
  const target = type?.get('type_arguments')?.items.find((item) => item.type !== 'lifetime');
  const isPointer = target && /^(Box|Rc|Arc|Cow|Pin|Ref(Mut)?|\w+Guard)$/.test(chain?.at(-1)?.text ?? '');
  return isPointer ? typeChain(target) : chain;
}

const DECLARED =
  /\b(?:struct|enum|union|trait|type|fn|static(?:\s+(?:ref|mut))?|const(?!\s+(?:fn|unsafe)\b))\s+(\w+)|[{}]|\bimpl\b/g;

/** The items that stand written in a macro's call, outside any `impl` or function. */
export function declaredIn(call: Node): string[] {
  const names: string[] = [];
  const code = codeOnly('.rs', call.text).replace(/'\w+/g, '');
  let [depth, owned, opens] = [0, Number.POSITIVE_INFINITY, false];
  for (const [token, name] of code.matchAll(DECLARED)) {
    if (token === '{') [depth, owned, opens] = [depth + 1, opens ? Math.min(owned, depth) : owned, false];
    else if (token === '}') owned = --depth <= owned ? Number.POSITIVE_INFINITY : owned;
    else if (depth <= owned) {
      opens = /^(impl|fn|trait)\b/.test(token);
      if (name) names.push(name);
    }
  }
  return names;
}
