import type { Node } from '../grammar/node.ts';
import { PRIVACY } from './packages.ts';

export const isTypeDeclaration = ({ type }: Node): boolean =>
  /^(class|interface|enum|record|annotation_type)_declaration$/.test(type);
export const isField = ({ type }: Node): boolean => type === 'field_declaration' || type === 'constant_declaration';
export const nameOf = (node: Node): string => node.get('name')?.text ?? '';

/** What a type's body declares, its enum constants included. */
export const membersIn = (body: Node | undefined): Node[] =>
  (body?.items ?? []).flatMap((node) => (node.type === 'enum_body_declarations' ? node.items : node));

/** Its modifiers, and the names of its annotations with their `@`. */
export const modifiersOf = (node: Node): string[] =>
  (node.find('modifiers')?.children ?? []).flatMap(({ type, text }) =>
    type.endsWith('comment') ? [] : (/^@?[\w.-]+/.exec(text)?.[0] ?? []),
  );

export function privacyOf(node: Node): number {
  const modifiers = modifiersOf(node);
  if (modifiers.includes('private')) return PRIVACY.private;
  if (modifiers.includes('protected')) return PRIVACY.protected;
  const isPublic = node.type === 'enum_constant' || /^(interface|annotation_type)_body$/.test(node.parent?.type ?? '');
  return isPublic || modifiers.includes('public') ? 0 : PRIVACY.package;
}

/** The names of `a.b.C<T>.D`. None for a primitive type or an array. */
export function typeChain(type: Node | undefined): Node[] | undefined {
  switch (type?.type) {
    case 'type_identifier':
    case 'identifier':
      return [type];
    case 'scoped_type_identifier':
    case 'scoped_identifier':
      return type.items.flatMap((part) => typeChain(part) ?? []);
    case 'generic_type':
      return typeChain(type.items[0]);
    case 'annotated_type':
      return typeChain(type.items.at(-1));
    default:
      return undefined;
  }
}

/** The class that it extends comes first. */
export function supertypesOf(node: Node): Node[] {
  const list = node.get('interfaces') ?? node.find('extends_interfaces');
  return [...(node.get('superclass')?.items ?? []), ...(list?.items[0]?.items ?? [])];
}

/** The parameters of a method, constructor or record. */
export function parametersOf(node: Node): { name: string; type?: Node; rest: boolean; array: boolean }[] {
  const listed = node.get('parameters')?.items.filter(({ type }) => type !== 'receiver_parameter') ?? [];
  return listed.map((parameter) => {
    const spread = parameter.find('variable_declarator');
    const type = parameter.get('type') ?? parameter.items.find((item) => item.type !== 'modifiers');
    return {
      name: nameOf(spread ?? parameter),
      type,
      rest: !!spread,
      array: !!(spread ?? parameter.get('dimensions')),
    };
  });
}
