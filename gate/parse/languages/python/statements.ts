import type { Node } from '../grammar/node.ts';
import { type LocalName, onward } from '../grammar/walk.ts';

/** A statement, or for one such as `if` or `try`, its conditions and the statements inside, which share its scope. */
export function statementsOf(node: Node): Node[] {
  if (/^((if|try|with)_statement|(elif|else|except|finally)_clause|block)$/.test(node.type))
    return node.items.filter(({ text }) => !/^(\w+\.)?TYPE_CHECKING$/.test(text)).flatMap(statementsOf);
  return [node];
}

/** The definition under any decorators, or the assignment in a statement. */
export const coreOf = (node: Node): Node =>
  (node.type === 'expression_statement'
    ? node.items[0]
    : node.type === 'decorated_definition' && node.get('definition')) || node;

export const decoratorsOf = (node: Node): string[] =>
  node.type === 'decorated_definition'
    ? node.items.filter(({ type }) => type === 'decorator').map(({ text }) => text.replace(/[\s@]|[(#][\s\S]*/g, ''))
    : [];

/** The variables that assigning to this binds. */
export const targetsOf = (node: Node | undefined): Node[] =>
  node?.type === 'identifier'
    ? [node]
    : /pattern|^(tuple|list|list_splat|parenthesized_expression)$/.test(node?.type ?? '')
      ? (node?.items.flatMap(targetsOf) ?? [])
      : [];

/** The names that a statement defines. Undefined if it does something else, and none if it does nothing. */
export function namesOf(statement: Node): string[] | undefined {
  const node = coreOf(statement);
  switch (node.type) {
    case 'function_definition':
    case 'class_definition':
      return [node.get('name')?.text ?? ''];
    case 'type_alias_statement':
      return /\w+/.exec(node.get('left')?.text ?? '') ?? [];
    case 'assignment':
    case 'augmented_assignment': {
      const [own, right] = [targetsOf(node.get('left')).map(({ text }) => text), node.get('right')];
      return own.length > 0 ? [...own, ...((right?.type === 'assignment' && namesOf(right)) || [])] : undefined;
    }
    default:
      return /^(string|ellipsis|(pass|future_import)_statement)$/.test(node.type) ? [] : undefined;
  }
}

export function chainOf(node: Node | undefined): Node[] | undefined {
  if (node?.type !== 'attribute') return node?.type === 'identifier' ? [node] : undefined;
  const [chain, name] = [chainOf(node.get('object')), node.get('attribute')];
  return chain && name && [...chain, name];
}

/** As much as the text says of an expression's type. */
export function typeOf(value: Node | undefined): LocalName['type'] {
  if (value?.type === 'await' || value?.type === 'parenthesized_expression') return typeOf(value.items[0]);
  const named = value?.type === 'call' ? value.get('function') : value;
  const chain = chainOf(named);
  if (chain) return named === value ? { chain, via: 'value', steps: [] } : { chain, via: 'result' };
  return named?.type === 'attribute' ? onward(typeOf(named.get('object')), named.get('attribute')) : undefined;
}

/** The names in a type that is written as a string, each with those after its dots. */
export const chainsIn = (string: Node): Node[][] =>
  [...string.text.matchAll(/[A-Za-z_][\w.]*/g)].map(({ 0: text, index }) =>
    [...text.matchAll(/\w+/g)].map((word) => string.part(index + word.index, word[0].length)),
  );

/** The class that an annotation names, whether or not it allows None or gives type arguments. */
export function classIn(type: Node | undefined): Node[] | undefined {
  const items = type?.items.filter(({ text }) => text !== 'None') ?? [];
  switch (type?.type) {
    case 'type':
    case 'union_type':
    case 'binary_operator':
      return items.length === 1 ? classIn(items[0]) : undefined;
    case 'generic_type':
    case 'subscript':
      if (!/^(\w+\.)?Optional$/.test(items[0]?.text ?? '')) return classIn(items[0]);
      return classIn(type.type === 'subscript' ? items[1] : items[1]?.items[0]);
    case 'string':
      return /^["'][\w.]+["']$/.test(type.text) ? chainsIn(type)[0] : undefined;
    default:
      return chainOf(type);
  }
}

/** The name of a parameter, under its stars, type and default. */
export const parameterName = (node: Node | undefined): Node | undefined =>
  !node || node.type === 'identifier' ? node : parameterName(node.items[0]);

export const basesOf = (definition: Node): Node[] =>
  definition.get('superclasses')?.items.filter(({ type }) => type !== 'keyword_argument') ?? [];

export const membersOf = (definition: Node): Node[] => definition.get('body')?.items.flatMap(statementsOf) ?? [];

/** The attributes that a class's methods assign, each with the class that its first assignment names, or gets from a parameter. */
export function attributesOf({ text }: Node): Map<string, string[] | undefined> {
  const found = new Map<string, string[] | undefined>();
  for (const { 1: name = '', 2: declared, 3: value, 4: call, index } of text.matchAll(
    /\bself\.(\w+)(?=(?:, [\w., ]+|: (?:Optional\[)?["']?([\w.]+)[^=\n]*)? ?=(?!=) ?(?:([\w.]+)(?:(\()|\r?\n))?)/g,
  )) {
    if (found.get(name)) continue;
    const head = declared || call || !value ? '' : text.slice(text.lastIndexOf('def ', index), index);
    const given = head && new RegExp(`[(,]\\s*${value}: (?:Optional\\[)?["']?([\\w.]+)`).exec(head)?.[1];
    found.set(name, (declared || (call && value) || given || undefined)?.split('.'));
  }
  return found;
}
