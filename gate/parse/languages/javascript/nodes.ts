import type { CallExpression, Node } from '@babel/types';

export const fieldsOf = (node: Node): Record<string, unknown> => node as unknown as Record<string, unknown>;
export type Maybe = Node | null | undefined;

export const child = (node: Maybe, key: string): Maybe => node && (fieldsOf(node)[key] as Maybe);
export const children = (node: Maybe, key: string): Node[] =>
  (node && (fieldsOf(node)[key] as Node[] | undefined)) ?? [];
export const lineOf = (node: Node): number => node.loc?.start.line ?? 1;

/** A function's body that is parsed only when it is looked into. */
export interface Deferred {
  source: string;
  /** The text that the offsets inside it count in. */
  text: string;
  /** The other version of the file has the very same body. */
  shared: boolean;
}

export const deferredIn = (node: object): Deferred | undefined => (node as { deferred?: Deferred }).deferred;

const isLayout = (key: string): boolean =>
  key === 'start' || key === 'end' || key === 'loc' || key === 'range' || key === 'extra';

/** The same for two trees that differ only in comments and layout. The names that it meets are added to `names`. */
export function fingerprint(value: unknown, names?: Set<string>): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => fingerprint(item, names)).join()}]`;
  const fields = value as Record<string, unknown>;
  if (fields.type === 'Identifier') names?.add(fields.name as string);
  let text = '{';
  for (const key of Object.keys(fields)) {
    const field = fields[key];
    if (field === undefined || field === null || field === false || isLayout(key)) continue;
    const isLabel = (key === 'key' || key === 'property') && !fields.computed;
    text += `${key}:${fingerprint(field, isLabel ? undefined : names)} `;
  }
  return `${text}}`;
}

/** Whether two trees have the same fingerprint, without the cost of making either. */
export function sameTree(one: unknown, other: unknown): boolean {
  const isUnset = (value: unknown): boolean => value === undefined || value === null || value === false;
  if (one === other || (isUnset(one) && isUnset(other))) return true;
  if (typeof one !== 'object' || typeof other !== 'object' || one === null || other === null) return false;
  if (Array.isArray(one))
    return Array.isArray(other) && one.length === other.length && one.every((item, at) => sameTree(item, other[at]));
  if (deferredIn(one) && deferredIn(one) === deferredIn(other)) return true;
  const left = one as Record<string, unknown>;
  const right = other as Record<string, unknown>;
  for (const key in left) if (!isLayout(key) && !sameTree(left[key], right[key])) return false;
  for (const key in right) if (!(key in left) && !isLayout(key) && !isUnset(right[key])) return false;
  return true;
}

export function eachChild(node: Node, visit: (child: Node, key: string) => void): void {
  const fields = fieldsOf(node);
  // Babel's nodes inherit an enumerable method, which makes `for…in` slow.
  for (const key of Object.keys(fields)) {
    if (key === 'type' || isLayout(key)) continue;
    const field = fields[key];
    if (typeof field !== 'object' || field === null) continue;
    if (!Array.isArray(field)) visit(field as Node, key);
    else for (const item of field) if (item) visit(item, key);
  }
}

/** The name that a key, a property or a specifier spells, unless it is computed. */
export function nameOf(node: Node | null | undefined, computed = false): string | undefined {
  if (node?.type === 'StringLiteral' || node?.type === 'NumericLiteral') return String(node.value);
  if (node?.type === 'PrivateName') return `#${node.id.name}`;
  return !computed && (node?.type === 'Identifier' || node?.type === 'JSXIdentifier') ? node.name : undefined;
}

/** The names that a pattern binds. */
export function boundBy(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'AssignmentPattern':
      return boundBy(node.left);
    case 'RestElement':
      return boundBy(node.argument);
    case 'TSParameterProperty':
      return boundBy(node.parameter);
    case 'ObjectProperty':
      return boundBy(node.value);
    case 'ObjectPattern':
      return node.properties.flatMap(boundBy);
    case 'ArrayPattern':
      return node.elements.flatMap(boundBy);
    default:
      return [];
  }
}

/** The member that `parent` reads off `node`. */
export function memberRead(parent: Node | undefined, node: Node): string | undefined {
  switch (parent?.type) {
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return parent.object === node ? nameOf(parent.property, parent.computed) : undefined;
    case 'JSXMemberExpression':
      return parent.object === node ? parent.property.name : undefined;
    case 'TSQualifiedName':
      return parent.left === node ? parent.right.name : undefined;
    default:
      return undefined;
  }
}

/** The module that `require('x')` or `import('x')` loads. */
export function loadedBy(node: Node | null | undefined): string | undefined {
  if (node?.type !== 'CallExpression') return undefined;
  const { callee, arguments: args } = node;
  if (callee.type !== 'Import' && !(callee.type === 'Identifier' && callee.name === 'require')) return undefined;
  const [first] = args;
  if (first?.type === 'TemplateLiteral' && first.quasis.length === 1) return first.quasis[0]?.value.raw;
  return first?.type === 'StringLiteral' ? first.value : undefined;
}

/** The modules that a call picks from as it runs, each with a `*`: by a computed path, `import.meta.glob` or `require.context`. */
export function patternsLoadedBy({ callee, arguments: [first] }: CallExpression): string[] {
  if (callee.type === 'Import' || nameOf(callee) === 'require') {
    const parts = first?.type === 'TemplateLiteral' ? first.quasis.map(({ value }) => value.raw) : [];
    if (first?.type === 'BinaryExpression' && first.left.type === 'StringLiteral') parts.push(first.left.value, '');
    return parts.length > 1 && parts[0] ? [parts.join('*')] : [];
  }
  if (callee.type !== 'MemberExpression') return [];
  const method = nameOf(callee.property);
  const isGlob = method === 'glob' && callee.object.type === 'MetaProperty';
  if (!isGlob && !(method === 'context' && nameOf(callee.object) === 'require')) return [];
  return (first?.type === 'ArrayExpression' ? first.elements : [first]).flatMap((item) =>
    item?.type === 'StringLiteral' ? item.value + (isGlob ? '' : '/*') : [],
  );
}

/** Whether `parent` gives the same value as the expression inside it. */
export const isTransparent = (parent: Node | undefined): boolean =>
  parent?.type === 'AwaitExpression' || parent?.type === 'TSAsExpression' || parent?.type === 'TSNonNullExpression';
