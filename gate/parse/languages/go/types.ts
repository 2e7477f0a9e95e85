import type { Node } from '../grammar/node.ts';
import { type LocalName, onward } from '../grammar/walk.ts';

/** The single declarations in one that may be a group. */
export const specsOf = (node: Node): Node[] =>
  /^(import|const|var|type)_(declaration|spec_list)$/.test(node.type) ? node.items.flatMap(specsOf) : [node];

/** `T` or `pkg.T`, for a type that has the members of one with a name. */
export function typeChain(type: Node | undefined): Node[] | undefined {
  switch (type?.type) {
    case 'type_identifier':
      return [type];
    case 'qualified_type':
      return type.items;
    case 'generic_type':
    case 'pointer_type':
    case 'parenthesized_type':
      return typeChain(type.items[0]);
    default:
      return undefined;
  }
}

export const receiverTypeOf = (method: Node): Node | undefined => method.get('receiver')?.items[0]?.get('type');
export const receiverOf = (method: Node): Node | undefined => typeChain(receiverTypeOf(method))?.[0];

/** One entry for each parameter or result: `a, b int` is two. */
export function entriesOf(list: Node | undefined): { type: Node | undefined; rest: boolean }[] {
  if (list?.type !== 'parameter_list') return list ? [{ type: list, rest: false }] : [];
  return list.items.flatMap((item) =>
    Array.from({ length: Math.max(1, item.all('name').length) }, () => ({
      type: item.get('type'),
      rest: item.type === 'variadic_parameter_declaration',
    })),
  );
}

export function chainOf(node: Node | undefined): Node[] | undefined {
  if (node?.type !== 'selector_expression') return node?.type === 'identifier' ? [node] : undefined;
  const [chain, field] = [chainOf(node.get('operand')), node.get('field')];
  return chain && field && [...chain, field];
}

export function ofType(type: Node | undefined): LocalName['type'] {
  const chain = typeChain(type);
  return chain && { chain, via: 'value' };
}

/** As much as the text says of an expression's type. */
export function typeOf(value: Node | undefined): LocalName['type'] {
  if (value?.type === 'unary_expression' || value?.type === 'parenthesized_expression')
    return value.find('<-') ? undefined : typeOf(value.items[0]);
  if (value?.type === 'composite_literal' || value?.type === 'type_assertion_expression')
    return ofType(value.get('type'));
  const converted = value?.type === 'call_expression' && value.get('function')?.type === 'parenthesized_expression';
  if (converted) return typeOf(value.get('function'));
  const isCall = value?.type === 'call_expression';
  const named = isCall ? value.get('function') : value;
  const chain = chainOf(named);
  if (isCall && named?.text === 'new') return ofType(value.get('arguments')?.items[0]);
  if (chain) return isCall ? { chain, via: 'result' } : { chain, via: 'value', steps: [] };
  return named?.type === 'selector_expression' ? onward(typeOf(named.get('operand')), named.get('field')) : undefined;
}
