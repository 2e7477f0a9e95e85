import type { Node } from '../grammar/node.ts';
import type { How, LocalName, Walk } from '../grammar/walk.ts';
import type { Implementer } from '../outline.ts';
import { isField, isTypeDeclaration, membersIn, modifiersOf, nameOf, parametersOf, typeChain } from './types.ts';

/** The local names, which no variable can have, under which a class's scope keeps its methods and supertypes. */
export const methodKey = (name: string): string => `${name}()`;
const supertypeKey = (index: number): string => `super ${index}`;

export function ofType(type: Node | undefined): LocalName['type'] {
  const chain = typeChain(type);
  return chain && { chain, via: 'value' };
}

/** The supertypes of the classes around a place, from which a name that is declared nowhere in sight may come. */
export function inherited({ scopes }: Walk, innermost = false): NonNullable<LocalName['type']>[] {
  const classes = scopes.filter((scope) => scope.has('this'));
  return (innermost ? classes.slice(-1) : classes).flatMap((scope) => {
    const types = [];
    for (let index = 0; scope.has(supertypeKey(index)); index++) types.push(scope.get(supertypeKey(index))?.type ?? []);
    return types.flat();
  });
}

/**
 * Notes names that start at a member of a class around them. If no class has the first, it may have been any one's.
 * With `onThis` only the innermost is meant, and no names at all stand for its constructor.
 */
export function useOwn(chain: Node[], line: number, walk: Walk, how: How | undefined, onThis = false): void {
  if (walk.watched === undefined) return;
  const names = chain.map(({ text }) => text);
  const [head = ''] = names;
  const key = chain[0]?.parent?.type === 'method_invocation' && chain[0].field === 'name' ? methodKey(head) : head;
  const classes = walk.scopes.filter((scope) => scope.has('this'));
  const holder = onThis ? classes.at(-1) : walk.scopes.findLast((scope) => scope.has(key));
  if (!holder && walk.module.bindings.has(head)) return;
  const path: (string | undefined)[] = [];
  for (const scope of classes) {
    path.push(scope.get('this')?.type?.chain[0]?.text);
    if (path[0] !== walk.watched || path.includes(undefined) || (holder && holder !== scope)) continue;
    const [, member, inner, further] = [...path, ...names];
    walk.own.push({ line, member, inner, unbound: holder ? undefined : head, ...(further ? {} : how) });
  }
}

export function declareVariables(node: Node, walk: Walk, typeOf: (value: Node | undefined) => LocalName['type']): void {
  const type = node.get('type');
  for (const declarator of node.all('declarator')) {
    const found = type?.text === 'var' ? typeOf(declarator.get('value')) : ofType(type);
    walk.declare(nameOf(declarator), { type: declarator.get('dimensions') ? undefined : found });
  }
}

/** Walks a class's body, whose members are known throughout it. */
export function visitBody(body: Node | undefined, supertypes: Node[], walk: Walk, name?: Node): void {
  const members = membersIn(body);
  const results = new Map<string, Node | undefined>();
  walk.scoped(() => {
    walk.declare('this', { type: name && { chain: [name], via: 'value', steps: [] } });
    for (const [index, type] of supertypes.entries()) walk.declare(supertypeKey(index), { type: ofType(type) });
    for (const member of members)
      if (isTypeDeclaration(member) || member.type === 'enum_constant') walk.declare(nameOf(member));
    for (const member of members) {
      if (isField(member)) declareVariables(member, walk, () => undefined);
      if (member.type !== 'method_declaration') continue;
      // Which overload a call means is not known, so its result is only when they agree.
      const [key, type] = [methodKey(nameOf(member)), member.get('type')];
      results.set(key, results.has(key) && results.get(key)?.text !== type?.text ? undefined : type);
      walk.declare(key, { type: ofType(results.get(key)) });
    }
    for (const member of members) walk.visit(member);
  });
}

/** What a class, or an anonymous one, supplies to one of its supertypes. */
export function implementerOf(node: Node, body: Node | undefined, supertypes: Node[], type: Node): Implementer {
  const members = membersIn(body);
  const methods = members.filter((member) => member.type === 'method_declaration');
  const components = node.type === 'record_declaration' ? parametersOf(node) : [];
  const modifiers = modifiersOf(node);
  const overriding = methods.filter((method) => modifiersOf(method).includes('@Override'));
  return {
    methods: [
      ...methods.map((method): [string, number] => [nameOf(method), parametersOf(method).length]),
      ...components.map(({ name }): [string, number] => [name, 0]),
    ],
    // With several supertypes, `@Override` does not say whose method it means.
    overrides: supertypes.length === 1 ? overriding.map(nameOf) : [],
    partial:
      node.type === 'interface_declaration' ||
      modifiers.some((word) => /^(abstract|@(Data|Value|Getter|Setter))$/.test(word)) ||
      (!!node.get('superclass') && type !== supertypes[0]) ||
      members.some((member) => member.type === 'enum_constant' && member.get('body')),
  };
}

/** A lambda's parameters are names, with or without types. */
export function declareParameters(node: Node, walk: Walk): void {
  const list = node.get('parameters');
  if (list?.type === 'formal_parameters')
    for (const { name, type, array } of parametersOf(node))
      walk.declare(name, { type: array ? undefined : ofType(type) });
  else for (const { text } of list?.type === 'identifier' ? [list] : (list?.items ?? [])) walk.declare(text);
}
