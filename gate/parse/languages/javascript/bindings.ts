import type { Node, VariableDeclarator } from '@babel/types';
import { ALL } from '../outline.ts';
import { fieldsOf, isTransparent, lineOf, loadedBy, memberRead, nameOf } from './nodes.ts';

/** A local name for something from another module. `name` is ALL for the module as a whole. */
export interface Binding {
  specifier: string;
  name: string;
  line: number;
}

/** The names that a pattern takes from a module, or null if it takes them in a way that cannot be followed. */
export function bindPattern(pattern: Node, specifier: string): [string, Binding][] | null {
  if (pattern.type === 'Identifier') return [[pattern.name, { specifier, name: ALL, line: lineOf(pattern) }]];
  if (pattern.type !== 'ObjectPattern') return null;
  const bound: [string, Binding][] = [];
  for (const property of pattern.properties) {
    if (property.type === 'RestElement') return null;
    const name = nameOf(property.key, property.computed);
    const local = property.value.type === 'AssignmentPattern' ? property.value.left : property.value;
    if (name === undefined || local.type !== 'Identifier') return null;
    bound.push([local.name, { specifier, name, line: lineOf(property) }]);
  }
  return bound;
}

function unwrapped(node: Node | null | undefined): Node | null | undefined {
  return node && isTransparent(node) ? unwrapped((fieldsOf(node).argument ?? fieldsOf(node).expression) as Node) : node;
}

/** What `const … = require('x')`, `require('x').name` or `await import('x')` binds. Null for any other declarator. */
export function bindLoad({ id, init }: VariableDeclarator): [string, Binding][] | null {
  const value = unwrapped(init);
  const whole = loadedBy(value);
  // Without `await`, the name holds a promise.
  if (value === init && value?.type === 'CallExpression' && value.callee.type === 'Import') return null;
  if (whole !== undefined) return bindPattern(id, whole);
  if (value?.type !== 'MemberExpression' || id.type !== 'Identifier') return null;
  const [specifier, name] = [loadedBy(unwrapped(value.object)), memberRead(value, value.object)];
  return specifier === undefined || name === undefined ? null : [[id.name, { specifier, name, line: lineOf(id) }]];
}

/** What an import statement binds. */
export function bindImport(node: Node): [string, Binding][] {
  if (node.type === 'TSImportEqualsDeclaration' && node.moduleReference.type === 'TSExternalModuleReference')
    return bindPattern(node.id, node.moduleReference.expression.value) ?? [];
  if (node.type !== 'ImportDeclaration') return [];
  return node.specifiers.map((item) => {
    const whole = item.type === 'ImportDefaultSpecifier' ? 'default' : ALL;
    const name = item.type === 'ImportSpecifier' ? (nameOf(item.imported) ?? ALL) : whole;
    return [item.local.name, { specifier: node.source.value, name, line: lineOf(item) }];
  });
}
