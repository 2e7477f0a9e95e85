import type { Rule } from '../grammar/dialect.ts';
import { descendants, type Node } from '../grammar/node.ts';
import { nothing, scope, unnamed } from '../grammar/rules.ts';
import { required } from '../grammar/unparsed.ts';
import type { How, Walk } from '../grammar/walk.ts';
import type { Literal } from '../outline.ts';
import { chainOf, ofType, receiverTypeOf, typeOf } from './types.ts';

const LITERALS = new Map<string, Literal>([
  ['interpreted_string_literal', 'string'],
  ['raw_string_literal', 'string'],
  ['int_literal', 'number'],
  ['float_literal', 'number'],
  ['true', 'boolean'],
  ['false', 'boolean'],
  ['variadic_argument', '...'],
]);

function use(node: Node | undefined, walk: Walk, how?: How): void {
  const chain = chainOf(node);
  if (chain) walk.use(chain, how);
  else if (node?.type !== 'selector_expression') walk.visit(node);
  else {
    const type = typeOf(node.get('operand'));
    walk.visit(node.get('operand'));
    walk.member(walk.rooted(type), required(node.get('field')), how);
  }
}

/** How many variables a call is assigned to, where it is the only value. */
function resultsOf({ parent: list }: Node): number | undefined {
  if (list?.type !== 'expression_list' || list.items.length > 1) return undefined;
  const statement = required(list.parent);
  if (statement.type === 'var_spec') return statement.all('name').length;
  return list.field === 'right' ? statement.get('left')?.items.length : undefined;
}

const call: Rule = (node, walk) => {
  const given = node.get('arguments')?.items ?? [];
  // A call that is the only argument may give several.
  const isSpread = given.length === 1 && given[0]?.type === 'call_expression';
  const args = isSpread ? ['...'] : given.map(({ type }) => LITERALS.get(type) ?? '');
  const callee = node.get('function');
  const results = resultsOf(node);
  use(callee, walk, results === undefined ? { args } : { args, results });
  walk.inside(node, 'function');
};

function declareAll(names: Node[], values: Node[], walk: Walk, type?: Node): void {
  const types = names.map((_, at) => (type ? ofType(type) : typeOf(values[at])));
  for (const [at, { text }] of names.entries()) walk.declare(text, { type: types[at] });
}

const assignment: Rule = (node, walk) => {
  const declares = node.find(':=');
  walk.inside(node, ...(declares ? ['left'] : []));
  const values = node.type === 'short_var_declaration' ? node.get('right')?.items : undefined;
  if (declares) declareAll(node.get('left')?.items ?? [], values ?? [], walk);
};

const spec: Rule = (node, walk) => {
  walk.inside(node, 'name');
  declareAll(node.all('name'), node.get('value')?.items ?? [], walk, node.get('type'));
};

const generic: Rule = (node, walk) =>
  walk.scoped(() => {
    for (const item of node.get('type_parameters')?.items ?? []) declareAll(item.all('name'), [], walk);
    const receiver = receiverTypeOf(node);
    for (const inner of receiver?.text.includes('[') ? descendants(receiver) : [])
      if (inner.parent?.type === 'type_elem') walk.declare(inner.text);
    walk.inside(node, 'name', 'body');
    // A parameter hides a package or type only in the body, as in `func f(url *url.URL)`.
    const items = ['receiver', 'parameters', 'result'].flatMap((role) => node.get(role)?.items ?? []);
    for (const item of items) declareAll(item.all('name'), [], walk, item.find('...') ? undefined : item.get('type'));
    walk.visit(node.get('body'));
  });

const typeSpec: Rule = (node, walk) => {
  walk.declare(node.get('name')?.text ?? '');
  generic(node, walk);
};

/** The keys of a struct's literal are its fields, and those of a map's or an array's are expressions. */
function elements(body: Node | undefined, type: Node | undefined, walk: Walk): void {
  const inner = type?.get('element') ?? type?.get('value');
  const owner = walk.rooted(ofType(type));
  const visit = (element: Node | undefined, expected: Node | undefined): void => {
    const value = element?.items[0];
    if (value?.type === 'literal_value') elements(value, expected, walk);
    else walk.visit(value);
  };
  for (const item of body?.items ?? []) {
    const [key, value] = item.type === 'keyed_element' ? item.items : [undefined, item];
    const field = !inner && key?.items[0]?.type === 'identifier' ? key.items[0] : undefined;
    if (field) walk.member(owner, field);
    else visit(key, type?.get('key'));
    visit(value, inner);
  }
}

export const rules: Record<string, Rule> = {
  identifier: (node, walk) => walk.use([node]),
  type_identifier: (node, walk) => walk.use([node]),
  qualified_type: (node, walk) => walk.use(node.items),
  selector_expression: (node, walk) => use(node, walk),
  call_expression: call,
  composite_literal: (node, walk) => {
    walk.visit(node.get('type'));
    elements(node.get('body'), node.get('type'), walk);
  },
  function_declaration: generic,
  method_declaration: generic,
  func_literal: generic,
  type_spec: typeSpec,
  type_alias: typeSpec,
  var_spec: spec,
  const_spec: spec,
  parameter_declaration: unnamed,
  variadic_parameter_declaration: unnamed,
  short_var_declaration: assignment,
  range_clause: assignment,
  receive_statement: assignment,
  type_switch_statement: (node, walk) =>
    walk.scoped(() => {
      for (const child of node.children) {
        if (child.field !== 'alias') walk.visit(child);
        if (child.field === 'value') declareAll(node.get('alias')?.items ?? [], [], walk);
      }
    }),
  block: scope,
  if_statement: scope,
  for_statement: scope,
  expression_switch_statement: scope,
  expression_case: scope,
  type_case: scope,
  default_case: scope,
  communication_case: scope,
  interpreted_string_literal: nothing,
  field_identifier: nothing,
  comment: nothing,
};
