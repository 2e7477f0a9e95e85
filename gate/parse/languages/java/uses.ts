import type { Rule } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { nothing, scope, unnamed } from '../grammar/rules.ts';
import { required } from '../grammar/unparsed.ts';
import type { How, Walk } from '../grammar/walk.ts';
import type { Literal } from '../outline.ts';
import {
  declareParameters,
  declareVariables,
  implementerOf,
  inherited,
  methodKey,
  ofType,
  useOwn,
  visitBody,
} from './classes.ts';
import { nameOf, supertypesOf, typeChain } from './types.ts';
import { chainOf, isInherited, typeOf } from './values.ts';

function literalOf({ type }: Node): Literal {
  if (type === 'true' || type === 'false') return 'boolean';
  return type === 'string_literal' ? 'string' : /_(integer|floating_point)_literal$/.test(type) ? 'number' : '';
}

const callOf = (node: Node): How => ({ args: (node.get('arguments')?.items ?? []).map(literalOf) });

function name(chain: Node[], walk: Walk, how?: How): void {
  const [head, member] = [required(chain[0]), chain[1]];
  walk.use(chain, how);
  useOwn(chain, head.line, walk, how);
  if (walk.local(head.text) || !isInherited(head, walk)) return;
  for (const type of inherited(walk)) walk.member(type, head, member ? {} : how);
  if (member) walk.member(typeOf(head, walk), member);
}

function member(object: Node | undefined, own: Node | undefined, walk: Walk, how?: How): void {
  const chain = chainOf(object);
  if (own && object?.type === 'this') useOwn([own], own.line, walk, how, true);
  if (own?.type !== 'identifier') walk.visit(object);
  else if (chain) name([...chain, own], walk, how);
  else if (object?.type === 'super' || (object?.type === 'this' && !walk.local(how ? methodKey(own.text) : own.text)))
    for (const type of inherited(walk, true)) walk.member(type, own, how);
  else {
    walk.visit(object);
    walk.member(typeOf(object, walk), own, how);
  }
}

function type(node: Node | undefined, walk: Walk, how: How = {}): void {
  const chain = typeChain(node);
  if (!chain) {
    walk.visit(node);
    return;
  }
  const given = node?.find('type_arguments')?.items.length;
  useOwn(chain, required(chain[0]).line, walk, how);
  // A variable does not hide a type or a package of the same name.
  if (!walk.local(chain[0]?.text ?? '')?.type) walk.use(chain, given ? { ...how, typeArgs: given } : how);
  else walk.mentions.push({ chain, how });
  for (let part = node; part?.named && part.type !== 'type_identifier'; part = part.items[0])
    for (const item of part.items)
      if (item.type === 'type_arguments' || item.type.endsWith('annotation')) walk.visit(item);
}

function generic(node: Node, walk: Walk, action: () => void): void {
  walk.scoped(() => {
    for (const parameter of node.get('type_parameters')?.items ?? [])
      walk.declare(parameter.find('type_identifier')?.text ?? '');
    action();
  });
}

const declaration: Rule = (node, walk) => {
  walk.declare(nameOf(node));
  generic(node, walk, () => {
    const [supertypes, body] = [supertypesOf(node), node.get('body')];
    for (const own of supertypes) type(own, walk, { implementer: implementerOf(node, body, supertypes, own) });
    walk.inside(node, 'name', 'body', 'superclass', 'interfaces');
    declareParameters(node, walk);
    visitBody(body, supertypes, walk, node.get('name'));
  });
};

const callable: Rule = (node, walk) =>
  generic(node, walk, () => {
    walk.inside(node, 'name', 'body', ...(node.get('parameters')?.type === 'formal_parameters' ? [] : ['parameters']));
    declareParameters(node, walk);
    walk.visit(node.get('body'));
  });

/** A resource, a loop's variable, a caught exception or a pattern. */
const variable: Rule = (node, walk) => {
  const own = node.get('name') ?? (/_pattern/.test(node.type) ? node.find('identifier') : undefined);
  for (const child of node.children) if (child !== own && child.field !== 'body') walk.visit(child);
  if (own) walk.declare(own.text, { type: ofType(node.get('type') ?? node.get('right')) });
  walk.visit(node.get('body'));
};

const annotation: Rule = (node, walk) => {
  type(node.get('name'), walk);
  for (const item of node.get('arguments')?.items ?? []) {
    const key = item.get('key');
    if (key) walk.member(ofType(node.get('name')), key);
    walk.visit(key ? item.get('value') : item);
  }
};

export const rules: Record<string, Rule> = {
  identifier: (node, walk) => name([node], walk),
  type_identifier: (node, walk) => type(node, walk),
  scoped_type_identifier: (node, walk) => type(node, walk),
  scoped_identifier: (node, walk) => type(node, walk),
  generic_type: (node, walk) => type(node, walk),
  field_access: (node, walk) => member(node.get('object'), node.get('field'), walk),
  method_invocation: (node, walk) => {
    const [object, own] = [node.get('object'), required(node.get('name'))];
    if (!object) useOwn([own], own.line, walk, callOf(node));
    if (object) member(object, own, walk, callOf(node));
    else if (!walk.local(methodKey(own.text))) {
      walk.mentions.push({ chain: [own], how: callOf(node) });
      if (!walk.module.bindings.has(own.text))
        for (const owner of inherited(walk)) walk.member(owner, own, callOf(node));
    }
    walk.inside(node, 'object', 'name');
  },
  method_reference: (node, walk) => member(node.items[0], node.find('new') ? undefined : node.items.at(-1), walk),
  object_creation_expression: (node, walk) => {
    const [own, body] = [required(node.get('type')), node.find('class_body')];
    type(own, walk, callOf(node));
    if (body) type(own, walk, { implementer: implementerOf(node, body, [own], own) });
    for (const child of node.children) if (child !== own && child !== body) walk.visit(child);
    if (body) visitBody(body, [own], walk);
  },
  explicit_constructor_invocation: (node, walk) => {
    const [parent] = node.get('constructor')?.type === 'super' ? inherited(walk, true) : [];
    if (parent) walk.through(parent, { line: node.line }, callOf(node));
    if (node.get('constructor')?.type === 'this') useOwn([], node.line, walk, callOf(node), true);
    walk.inside(node);
  },
  class_declaration: declaration,
  interface_declaration: declaration,
  enum_declaration: declaration,
  record_declaration: declaration,
  annotation_type_declaration: declaration,
  class_body: (node, walk) => visitBody(node, [], walk),
  method_declaration: callable,
  constructor_declaration: callable,
  compact_constructor_declaration: callable,
  lambda_expression: callable,
  local_variable_declaration: (node, walk) => {
    declareVariables(node, walk, (value) => typeOf(value, walk));
    walk.inside(node);
  },
  enhanced_for_statement: (node, walk) => walk.scoped(() => variable(node, walk)),
  resource: variable,
  catch_formal_parameter: variable,
  instanceof_expression: variable,
  type_pattern: variable,
  record_pattern_component: variable,
  annotation,
  marker_annotation: annotation,
  // A case's bare name is a constant of the enum that is switched on.
  switch_label: (node, walk) => {
    const subject = typeOf(node.parent?.parent?.parent?.get('condition'), walk);
    for (const item of subject ? node.items : []) if (item.type === 'identifier') walk.member(subject, item);
    walk.inside(node);
  },
  variable_declarator: unnamed,
  formal_parameter: unnamed,
  enum_constant: (node, walk) => {
    useOwn([], node.line, walk, callOf(node), true);
    unnamed(node, walk);
  },
  annotation_type_element_declaration: unnamed,
  labeled_statement: (node, walk) => walk.visit(node.items.at(-1)),
  block: scope,
  constructor_body: scope,
  for_statement: scope,
  catch_clause: scope,
  switch_block: scope,
  switch_rule: scope,
  try_with_resources_statement: scope,
  package_declaration: (node, walk) => {
    for (const item of node.items) if (item.type.endsWith('annotation')) walk.visit(item);
  },
  extends_interfaces: nothing,
  break_statement: nothing,
  continue_statement: nothing,
  string_literal: nothing,
  line_comment: nothing,
  block_comment: nothing,
};
