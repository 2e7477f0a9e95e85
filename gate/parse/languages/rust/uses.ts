import type { Rule } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { nothing, scope, unnamed } from '../grammar/rules.ts';
import { required } from '../grammar/unparsed.ts';
import type { How, LocalName, Walk } from '../grammar/walk.ts';
import type { Implementer } from '../outline.ts';
import { plainName } from './imports.ts';
import { bodyOf, chainOf, type Item, itemsOf, nameOf, typeChain } from './items.ts';
import type { RustModule } from './module.ts';
import { emptyNames } from './names.ts';
import { namesAt, refer, referThrough, referToMacro } from './refer.ts';
import { fill, takenBy } from './scope.ts';
import { parametersOf } from './shapes.ts';
import { literalOf, visitTokens } from './tokens.ts';
import { boundOf, declare, typed, typeOf } from './values.ts';

/** A path, a field or any other expression, with what is done to it. */
function use(node: Node | undefined, walk: Walk, how?: How): void {
  const chain = chainOf(node);
  const inner = node?.type === 'generic_function' ? node.items[0] : node;
  if (chain) refer(walk, chain, how);
  else if (inner?.type === 'field_expression') {
    walk.visit(inner.get('value'));
    referThrough(walk, typeOf(inner.get('value'), walk), required(inner.get('field')), how);
  } else if (inner?.type.startsWith('scoped_')) walk.visit(inner.get('path'));
  else walk.visit(inner);
  for (let part = node; part && (chain || part !== inner); part = part.items[0]) walk.visit(part.get('type_arguments'));
}

const path: Rule = (node, walk) => use(node, walk);
const argumentsOf = (nodes: Node[]): How => ({
  args: nodes.filter(({ type }) => type !== 'attribute_item').map(literalOf),
});

/** A struct's literal or pattern. Unless it ends in `..`, it must name every field. */
function fields(type: Node | undefined, list: Node[], walk: Walk): void {
  const given = list.filter((item) => item.type !== 'attribute_item' && !item.text.startsWith('..'));
  const names = given.flatMap((field) => field.get('field') ?? field.get('name') ?? field.items.at(-1) ?? []);
  // An entry with no name is a syntax error, and may stand for any field.
  const isWhole = names.length === given.length && !list.at(-1)?.text.startsWith('..');
  use(type, walk, isWhole ? { value: `{${names.map(({ text }) => plainName(text))}}` } : undefined);
  for (const name of isWhole ? [] : names) referThrough(walk, typed(chainOf(type), walk), name);
}

/** Declares the variables of a pattern, and notes the constants and types in it. */
function bind(pattern: Node | undefined, walk: Walk, type?: LocalName['type']): void {
  if (!pattern) return;
  const { type: kind, text } = pattern;
  if (/^(shorthand_field_)?identifier$/.test(kind) && !/^[A-Z]/.test(text)) declare(walk, text, type);
  else if (kind.endsWith('_pattern')) {
    const inner = pattern.children.filter(({ field, named, type: own }) => field !== 'type' && (named || own === '_'));
    const listed = inner.filter((node) => !node.type.endsWith('comment'));
    if (kind === 'struct_pattern') fields(pattern.get('type'), listed, walk);
    if (kind === 'tuple_struct_pattern')
      use(pattern.get('type'), walk, { args: listed.map((node) => (node.text.endsWith('..') ? '...' : '')) });
    for (const node of listed)
      node.field === 'condition' ? walk.visit(node) : bind(node, walk, kind === 'mut_pattern' ? type : undefined);
  } else walk.visit(pattern);
}

const binding: Rule = (node, walk) => {
  walk.inside(node, 'pattern');
  const declared = node.get('type');
  bind(node.get('pattern'), walk, declared ? typed(typeChain(declared), walk) : typeOf(node.get('value'), walk));
};

/** Walks a block or an inline module, whose items and imports are known throughout it. */
function within(items: Item[], walk: Walk, action: () => void, module?: Node): void {
  const outer = namesAt(walk);
  const names = emptyNames(outer, outer.depth + Number(!!module));
  const inline: string[] = [];
  for (let node = module; node; node = node.parent) if (node.type === 'mod_item') inline.unshift(nameOf(node));
  for (const brought of fill(names, items, inline)) walk.taken.push(...takenBy(names, brought, false));
  (walk.module as RustModule).names = names;
  try {
    walk.scoped(action);
  } finally {
    (walk.module as RustModule).names = outer;
  }
}

function generic(node: Node, walk: Walk, action = (): void => walk.inside(node, 'name')): void {
  walk.scoped(() => {
    for (const parameter of node.get('type_parameters')?.items ?? [])
      declare(walk, nameOf(parameter), boundOf(parameter, node));
    action();
  });
}

function implementerOf(node: Node): Implementer {
  const items = bodyOf(node).map((item) => item.node);
  const methods = items
    .filter(({ type }) => type.endsWith('_item') && type !== 'inner_attribute_item')
    .map((item): [string, number] => [nameOf(item), item.type === 'function_item' ? parametersOf(item).length : -1]);
  return { methods, overrides: methods.map(([name]) => name), partial: methods.length < items.length };
}

const item: Rule = (node, walk) => generic(node, walk);

export const rules: Record<string, Rule> = {
  identifier: path,
  type_identifier: path,
  scoped_identifier: path,
  scoped_type_identifier: path,
  generic_function: path,
  generic_type_with_turbofish: path,
  field_expression: path,
  generic_type: (node, walk) => {
    const given = node
      .get('type_arguments')
      ?.items.filter(({ type }) => !/^(lifetime|type_binding|trait_bounds)$/.test(type));
    use(node, walk, { typeArgs: given?.length });
  },
  call_expression: (node, walk) => {
    use(node.get('function'), walk, argumentsOf(node.get('arguments')?.items ?? []));
    walk.visit(node.get('arguments'));
  },
  struct_expression: (node, walk) => {
    fields(node.get('name'), node.get('body')?.items ?? [], walk);
    walk.visit(node.get('body'));
  },
  macro_invocation: (node, walk) => {
    referToMacro(walk, chainOf(node.get('macro')));
    walk.inside(node, 'macro');
  },
  macro_definition: unnamed,
  token_tree: (node, walk) => walk.scoped(() => visitTokens(node, walk)),
  let_declaration: binding,
  let_condition: binding,
  parameter: binding,
  closure_parameters: (node, walk) => {
    for (const parameter of node.items) bind(parameter, walk);
  },
  match_arm: (node, walk) =>
    walk.scoped(() => {
      walk.branches += Number(node !== node.parent?.find('match_arm'));
      bind(node.get('pattern'), walk);
      walk.inside(node, 'pattern');
    }),
  for_expression: (node, walk) =>
    walk.scoped(() => {
      walk.branches++;
      walk.visit(node.get('value'));
      bind(node.get('pattern'), walk);
      walk.visit(node.get('body'));
    }),
  if_expression: (node, walk) => {
    walk.scoped(() => walk.inside(node, 'alternative'));
    walk.visit(node.get('alternative'));
  },
  while_expression: scope,
  closure_expression: scope,
  block: (node, walk) => {
    const items = itemsOf(
      node.items.filter(
        ({ type }) => type.endsWith('_item') || type === 'use_declaration' || type === 'macro_definition',
      ),
    );
    if (items.length === 0) scope(node, walk);
    else within(items, walk, () => walk.inside(node));
  },
  mod_item: (node, walk) => within(bodyOf(node), walk, () => walk.visit(node.get('body')), node),
  impl_item: (node, walk) =>
    generic(node, walk, () => {
      const own = typed(typeChain(node.get('type')), walk);
      for (const name of ['Self', 'self']) declare(walk, name, own);
      use(node.get('trait'), walk, node.find('!') ? undefined : { implementer: implementerOf(node) });
      walk.inside(node, 'trait');
    }),
  function_item: item,
  function_signature_item: item,
  struct_item: item,
  union_item: item,
  enum_item: item,
  trait_item: item,
  type_item: item,
  associated_type: item,
  const_item: unnamed,
  static_item: unnamed,
  enum_variant: unnamed,
  type_binding: unnamed,
  // Only a derive names something that another file may declare.
  attribute_item: (node, walk) =>
    node.text.startsWith('#[derive') ? walk.visit(node.items[0]?.get('arguments')) : undefined,
  inner_attribute_item: nothing,
  use_declaration: nothing,
  extern_crate_declaration: nothing,
  visibility_modifier: nothing,
  token_tree_pattern: nothing,
  lifetime: nothing,
  label: nothing,
  string_literal: nothing,
  raw_string_literal: nothing,
  line_comment: nothing,
  block_comment: nothing,
  field_identifier: nothing,
  primitive_type: nothing,
  integer_literal: nothing,
};
