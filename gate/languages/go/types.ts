import type { Node } from '../grammar/node.ts';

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
