import type { Node } from '@babel/types';
import { ALL, AMBIENT, type Export, TOP_LEVEL } from '../outline.ts';
import { type Binding, bindImport, bindLoad } from './bindings.ts';
import { boundBy, fieldsOf, lineOf, loadedBy, memberRead, nameOf } from './nodes.ts';
import type { Statement } from './script.ts';

/** A file's top level, sorted into what it declares, takes and gives. */
export interface ScriptModule {
  /** The statements of each name: overloads and merged declarations make several. TOP_LEVEL has the rest of the code. */
  parts: Map<string, Statement[]>;
  bindings: Map<string, Binding>;
  exports: Map<string, Export>;
  /** Imports with no local name: re-exports, and modules that are only run. */
  passed: (Binding & { as?: string })[];
  /** The names that it exports apart from their declarations. */
  listed: Node[];
  open: boolean;
  bundled: boolean;
  ambient: boolean;
}

function add(module: ScriptModule, name: string, part: Statement): void {
  const known = module.parts.get(name);
  if (known) known.push(part);
  else module.parts.set(name, [part]);
}

function pass(module: ScriptModule, binding: Binding, as: string): void {
  module.passed.push({ ...binding, as });
  if (as !== ALL) module.exports.set(as, { specifier: binding.specifier, name: binding.name });
}

/** Returns the names that the statement declares. */
function declare(module: ScriptModule, node: Node, text: string): string[] {
  if (node.type === 'VariableDeclaration') {
    return node.declarations.flatMap((declarator) => {
      const bindings = bindLoad(declarator);
      for (const [local, binding] of bindings ?? []) module.bindings.set(local, binding);
      const names = boundBy(declarator.id);
      if (!bindings) for (const name of names) add(module, name, { node: declarator, text });
      return names;
    });
  }
  const id = fieldsOf(node).id as Node | undefined;
  const global = node.type === 'TSModuleDeclaration' && (node.kind === 'global' || id?.type === 'StringLiteral');
  module.ambient ||= global;
  const name = global ? undefined : nameOf(id);
  add(module, name ?? (global ? AMBIENT : TOP_LEVEL), { node, text });
  return name === undefined ? [] : [name];
}

/** Exports an expression. One that is no plain name becomes a declaration, under a name that no code can spell. */
function exportValue(module: ScriptModule, name: string, node: Node, text: string): void {
  const inner = node.type === 'MemberExpression' ? node.object : node;
  const specifier = loadedBy(inner);
  if (specifier !== undefined) {
    pass(module, { specifier, name: memberRead(node, inner) ?? ALL, line: lineOf(node) }, name);
    return;
  }
  const local = node.type === 'Identifier' ? node.name : `export ${name}`;
  if (node.type === 'Identifier') module.listed.push(node);
  else add(module, local, { node, text });
  module.exports.set(name, { local });
}

/** `module.exports = …` and `export = …` */
function exportWhole(module: ScriptModule, value: Node, text: string): void {
  module.bundled = true;
  const specifier = loadedBy(value);
  if (specifier !== undefined) {
    pass(module, { specifier, name: ALL, line: lineOf(value) }, ALL);
    pass(module, { specifier, name: 'default', line: lineOf(value) }, 'default');
    return;
  }
  const declared = value.type === 'Identifier' ? module.parts.get(value.name)?.[0]?.node : undefined;
  const object = declared?.type === 'VariableDeclarator' ? declared.init : value;
  if (declared || object?.type !== 'ObjectExpression') exportValue(module, 'default', value, text);
  if (object?.type !== 'ObjectExpression') {
    module.open ||= !/Function|Class/.test(object?.type ?? '') && !/Function|Class/.test(declared?.type ?? '');
    return;
  }
  const source = declared ? (module.parts.get(nameOf(value) ?? '')?.[0]?.text ?? text) : text;
  for (const item of object.properties) {
    const spread = item.type === 'SpreadElement' ? loadedBy(item.argument) : undefined;
    const name = item.type === 'SpreadElement' ? undefined : nameOf(item.key, item.computed);
    if (spread !== undefined) pass(module, { specifier: spread, name: ALL, line: lineOf(item) }, ALL);
    else if (name !== undefined) exportValue(module, name, item.type === 'ObjectProperty' ? item.value : item, source);
    else {
      module.open = true;
      add(module, TOP_LEVEL, { node: item, text: source });
    }
  }
}

const isModuleExports = (node: Node): boolean =>
  node.type === 'MemberExpression' && nameOf(node.object) === 'module' && memberRead(node, node.object) === 'exports';
const isExports = (node: Node | undefined): boolean =>
  node !== undefined && (nameOf(node) === 'exports' || isModuleExports(node));

/** Whether the expression was a CommonJS export. */
function exportCommon(module: ScriptModule, node: Node, text: string): boolean {
  if (node.type === 'CallExpression' && isExports(node.arguments[0])) {
    const [, key, descriptor] = node.arguments;
    module.bundled = true;
    if (key?.type === 'StringLiteral' && descriptor) exportValue(module, key.value, descriptor, text);
    else module.open = true;
  }
  if (node.type !== 'AssignmentExpression') return false;
  let value: Node = node.right;
  while (value.type === 'AssignmentExpression') value = value.right;
  const { left } = node;
  if (isModuleExports(left)) exportWhole(module, value, text);
  else if (left.type === 'MemberExpression' && isExports(left.object)) {
    const name = memberRead(left, left.object);
    module.bundled = true;
    module.open ||= name === undefined;
    if (name === undefined) return false;
    exportValue(module, name, value, text);
  } else return node.right.type === 'AssignmentExpression' && exportCommon(module, node.right, text);
  return true;
}

function place(module: ScriptModule, { node, text }: Statement): void {
  const exportLocal = (name: string, local = name): unknown => module.exports.set(name, { local });
  switch (node.type) {
    case 'ImportDeclaration':
    case 'TSImportEqualsDeclaration': {
      const bindings = bindImport(node);
      for (const [local, binding] of bindings) module.bindings.set(local, binding);
      if (bindings.length === 0) declare(module, node, text);
      if (node.type === 'TSImportEqualsDeclaration' && node.isExport) exportLocal(node.id.name);
      if (node.type === 'ImportDeclaration' && bindings.length === 0)
        module.passed.push({ specifier: node.source.value, name: TOP_LEVEL, line: lineOf(node) });
      break;
    }
    case 'ExportAllDeclaration':
      pass(module, { specifier: node.source.value, name: ALL, line: lineOf(node) }, ALL);
      break;
    case 'ExportNamedDeclaration':
      for (const name of node.declaration ? declare(module, node.declaration, text) : []) exportLocal(name);
      for (const item of node.specifiers) {
        const [as = '', name = ALL] = [nameOf(item.exported), nameOf(fieldsOf(item).local as Node)];
        if (node.source) pass(module, { specifier: node.source.value, name, line: lineOf(item) }, as);
        else {
          exportLocal(as, name);
          module.listed.push(fieldsOf(item).local as Node);
        }
      }
      break;
    case 'ExportDefaultDeclaration':
      if (fieldsOf(node.declaration).id) exportLocal('default', declare(module, node.declaration, text)[0]);
      else exportValue(module, 'default', node.declaration, text);
      break;
    case 'TSExportAssignment':
      exportWhole(module, node.expression, text);
      break;
    case 'EmptyStatement':
      break;
    default:
      if (node.type !== 'ExpressionStatement' || !exportCommon(module, node.expression, text))
        declare(module, node, text);
  }
}

export function moduleOf(path: string, statements: Statement[]): ScriptModule {
  const flags = { open: false, bundled: false, ambient: false };
  const module: ScriptModule = {
    parts: new Map(),
    bindings: new Map(),
    exports: new Map(),
    passed: [],
    listed: [],
    ...flags,
  };
  for (const statement of statements) place(module, statement);
  for (const [as, { local }] of [...module.exports]) {
    const binding = local === undefined ? undefined : module.bindings.get(local);
    if (binding) pass(module, binding, as);
  }
  if (!module.bundled && !statements.some(({ node }) => /Import|Export/.test(node.type))) {
    // A script's exports are made while it runs, as in a UMD wrapper, or its names are global.
    module.open = /\bexports\b/.test(statements[0]?.text ?? '');
    module.ambient ||= module.open || /\.d\.[cm]?ts$/.test(path);
  }
  return module;
}
