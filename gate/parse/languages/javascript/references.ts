import type { Node } from '@babel/types';
import { ALL, AUTO_IMPORT, type Site, TOP_LEVEL } from '../outline.ts';
import { type Binding, bindLoad, bindPattern } from './bindings.ts';
import {
  boundBy,
  child,
  eachChild,
  fieldsOf,
  isTransparent,
  lineOf,
  loadedBy,
  memberRead,
  nameOf,
  patternsLoadedBy,
} from './nodes.ts';
import { siteAt } from './sites.ts';

/** Null stands for a name that is declared in the file itself. */
export type LexicalScope = Map<string, Binding | null>;

export interface ImportedName {
  specifier: string;
  name: string;
  line?: number;
  site?: Site;
}

export interface References {
  /** The names that the code uses, and that none of its locals has. */
  names: Set<string>;
  taken: ImportedName[];
  /** The uses of the name that is watched. With ALL for that, each name that nothing declares is taken by auto-import. */
  own: Site[];
}

/** Whether the child under this key only spells a name, and refers to nothing. */
function isSpelling(node: Node, key: string): boolean {
  if (key === 'key' || key === 'property') return !fieldsOf(node).computed;
  if (key === 'right') return node.type === 'TSQualifiedName';
  if (key === 'id') return node.type !== 'VariableDeclarator';
  return (
    key === 'label' ||
    key === 'closingElement' ||
    key === 'qualifier' ||
    key === 'meta' ||
    (key === 'name' && node.type === 'JSXAttribute')
  );
}

/** The module that is handed to a function as `import('x').then(…)`. */
function thenOf(call: Node | undefined): string | undefined {
  if (call?.type !== 'CallExpression' || call.callee.type !== 'MemberExpression') return undefined;
  return nameOf(call.callee.property) === 'then' ? loadedBy(call.callee.object) : undefined;
}

/** Whether `this`, at the end of the stack, is the class or object that the declaration at its start declares. */
function isOwnThis(stack: Node[]): boolean {
  const at = stack.findLastIndex(({ type }) => /^(Function|Class(?!Body)|ObjectMethod|StaticBlock)/.test(type));
  const between = stack.slice(1, at);
  return (
    /Method|Property|StaticBlock/.test(stack[at]?.type ?? '') &&
    between.every(({ type }) => /^(Class(Body|Expression)|ObjectExpression|TS(As|Satisfies)Expression)$/.test(type))
  );
}

const isDeclaring = ([root, part]: Node[], name: string): boolean =>
  root?.type === 'VariableDeclarator' && part === root.id && boundBy(part).includes(name);

/** The names that a node has for itself alone: its type parameters, and the name of an expression. */
function namesWithin(node: Node): string[] {
  const { id, typeParameters, typeParameter } = node as { id?: Node; typeParameters?: Node; typeParameter?: Node };
  const generics = typeParameters?.type === 'TSTypeParameterDeclaration' ? typeParameters.params : [];
  const names = generics.map(({ name }) => name);
  if (node.type === 'TSMappedType' && typeParameter?.type === 'TSTypeParameter') names.push(typeParameter.name);
  return id && node.type.endsWith('Expression') ? [...names, ...boundBy(id)] : names;
}

/** Finds what a piece of code refers to. A local name hides a top-level one, as it does when the code runs. */
export function referencesOf(root: Node, top: LexicalScope, watched?: string): References {
  const found: References = { names: new Set(), taken: [], own: [] };
  const isWatched = watched !== undefined && nameOf(child(root, 'id')) === watched;
  const stack: Node[] = [];
  const scopes: LexicalScope[] = [];
  /** Loads whose result has a name, and is followed by it. */
  const bound = new Set<Node>();

  function take({ specifier, name, line }: Binding, at: number): void {
    const member = name === ALL ? memberRead(stack[at - 1], stack[at] as Node) : undefined;
    const site = siteAt(stack, member === undefined ? at : at - 1);
    if (name !== ALL) found.taken.push({ specifier, name, line, site });
    else found.taken.push({ specifier, name: member ?? (site.args ? 'default' : ALL), site });
    const parent = stack[at - 1];
    // `const { a } = namespace` needs `a` as much as `namespace.a` does.
    if (name === ALL && parent?.type === 'VariableDeclarator' && parent.id.type === 'ObjectPattern')
      for (const [, binding] of bindPattern(parent.id, specifier) ?? []) found.taken.push(binding);
  }

  function bind(scope: LexicalScope, bindings: [string, Binding][]): void {
    for (const [local, binding] of bindings) {
      scope.set(local, binding);
      if (binding.name !== ALL) found.taken.push(binding);
    }
  }

  function declare(scope: LexicalScope, statement: Node | null | undefined): void {
    if (statement?.type === 'ExportNamedDeclaration') declare(scope, statement.declaration);
    const id = child(statement, 'id');
    if (id) scope.set(nameOf(id) ?? '', null);
    if (statement?.type !== 'VariableDeclaration') return;
    for (const declarator of statement.declarations) {
      const bindings = bindLoad(declarator);
      if (bindings) bind(scope, bindings);
      else for (const name of boundBy(declarator.id)) scope.set(name, null);
      if (bindings) bound.add(declarator);
    }
  }

  function blockScope(statements: (Node | null | undefined)[]): LexicalScope {
    const scope: LexicalScope = new Map();
    for (const statement of statements) declare(scope, statement);
    return scope;
  }

  function scopeOf(node: Node): LexicalScope | undefined {
    if (node.type === 'BlockStatement' || node.type === 'TSModuleBlock') return blockScope(node.body);
    if (node.type === 'SwitchCase') return blockScope(node.consequent);
    if (node.type === 'ForStatement') return blockScope([node.init]);
    if (node.type === 'ForInStatement' || node.type === 'ForOfStatement') return blockScope([node.left]);
    const { params, parameters, param } = fieldsOf(node) as Record<string, Node[] & Node>;
    const patterns = params ?? parameters ?? (param && [param]);
    const within = namesWithin(node);
    if (!patterns?.length && within.length === 0) return undefined;
    const scope: LexicalScope = new Map(within.map((name) => [name, null]));
    for (const pattern of patterns ?? []) for (const name of boundBy(pattern)) scope.set(name, null);
    const specifier = thenOf(stack.at(-2));
    if (specifier !== undefined && patterns?.[0]) {
      bind(scope, bindPattern(patterns[0], specifier) ?? []);
      bound.add(patterns[0]);
    }
    return scope;
  }

  function refer(name: string): void {
    let at = scopes.length - 1;
    while (at >= 0 && !scopes[at]?.has(name)) at--;
    const binding = (at < 0 ? top : scopes[at])?.get(name);
    if (at < 0) found.names.add(name);
    if (at < 0 && name === watched && !isDeclaring(stack, name)) found.own.push(siteAt(stack, stack.length - 1));
    if (watched === ALL && binding === undefined && !Object.hasOwn(globalThis, name))
      found.taken.push({ specifier: AUTO_IMPORT, name, site: siteAt(stack, stack.length - 1) });
    if (binding) take(binding, stack.length - 1);
  }

  function load(specifier: string, node: Node): void {
    let at = stack.length - 1;
    while (isTransparent(stack[at - 1])) at--;
    const caller = stack[at - 2];
    const handler = caller?.type === 'CallExpression' && thenOf(caller) ? caller.arguments[0] : undefined;
    const pattern = handler && (fieldsOf(handler).params as Node[] | undefined)?.[0];
    const line = lineOf(node);
    if (stack[at - 1]?.type === 'ExpressionStatement' || (pattern && bindPattern(pattern, specifier)))
      found.taken.push({ specifier, name: TOP_LEVEL, line });
    else if (handler) found.taken.push({ specifier, name: ALL, site: { line } });
    else take({ specifier, name: ALL, line }, at);
  }

  function visitAny(node: Node): void {
    if (node.type === 'JSXIdentifier') {
      if (stack.at(-2)?.type === 'JSXMemberExpression' || !/^[a-z]/.test(node.name)) refer(node.name);
    } else if (node.type === 'TSImportType') {
      let first: Node | null | undefined = node.qualifier;
      while (first?.type === 'TSQualifiedName') first = first.left;
      found.taken.push({ specifier: node.argument.value, name: nameOf(first) ?? ALL, site: { line: lineOf(node) } });
    }
    const scope = scopeOf(node);
    if (scope) scopes.push(scope);
    eachChild(node, visitChild);
    if (scope) scopes.pop();
  }

  function visitChild(node: Node, key: string): void {
    if (!isSpelling(stack[stack.length - 1] as Node, key) && !(bound.size > 0 && bound.has(node))) visit(node);
  }

  /** Most nodes are of the types named here, whose children are reached far faster by name. */
  function visit(node: Node): void {
    const { type } = node;
    if (type === 'StringLiteral' || type === 'NumericLiteral' || type === 'PrivateName') return;
    stack.push(node);
    if (type === 'ThisExpression') {
      const site = isWatched && isOwnThis(stack) && siteAt(stack, stack.length - 1);
      if (site && site.member !== undefined) found.own.push({ ...site, via: 'value' });
    } else if (type === 'Identifier') {
      refer(node.name);
      if (node.typeAnnotation || node.decorators) eachChild(node, visitChild);
    } else if (type === 'MemberExpression') {
      visit(node.object);
      if (node.computed) visit(node.property);
    } else if (type === 'CallExpression') {
      const specifier = loadedBy(node);
      if (specifier !== undefined) load(specifier, node);
      for (const pattern of patternsLoadedBy(node))
        found.taken.push({ specifier: pattern, name: ALL, site: { line: lineOf(node) } });
      visit(node.callee);
      for (const argument of node.arguments) visit(argument);
      if (node.typeParameters) visit(node.typeParameters);
    } else if (type === 'ObjectProperty') {
      if (node.computed) visit(node.key);
      visit(node.value);
    } else if (type === 'ExpressionStatement') visit(node.expression);
    else if (type === 'AwaitExpression') visit(node.argument);
    else visitAny(node);
    stack.pop();
  }

  visit(root);
  return found;
}
