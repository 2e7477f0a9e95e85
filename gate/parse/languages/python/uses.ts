import type { Rule } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { nothing, unnamed } from '../grammar/rules.ts';
import { required } from '../grammar/unparsed.ts';
import type { How, LocalName, Walk } from '../grammar/walk.ts';
import type { Literal } from '../outline.ts';
import { classRule, functionRule, ofAnnotation, receivers, SUPER } from './definitions.ts';
import { boundBy } from './imports.ts';
import { chainOf, chainsIn, targetsOf, typeOf } from './statements.ts';

function literalOf({ type, text }: Node): Literal {
  if (type === 'string') return /^[rf]*["']/i.test(text) ? 'string' : '';
  return type === 'list_splat' ? '...' : type === 'integer' || type === 'float' ? 'number' : '';
}

/** What a method does not find in its own class, it finds in a base. */
function inherited(local: LocalName | undefined, member: Node, walk: Walk, how: How, isSuper: boolean): void {
  const { bases = [], own } = (local && receivers.get(local)) ?? {};
  if (isSuper || !own?.has(member.text))
    for (const chain of isSuper ? bases.slice(0, 1) : bases) walk.member({ chain, via: 'value' }, member, how);
}

function use(node: Node | undefined, walk: Walk, how: How = {}): void {
  const chain = chainOf(node);
  if (chain) {
    const [head, member, further] = chain;
    if (member) inherited(walk.local(required(head).text), member, walk, further ? {} : how, false);
    walk.use(chain, how);
  } else if (node?.type !== 'attribute') walk.visit(node);
  else {
    const [object, member] = [node.get('object'), required(node.get('attribute'))];
    const type = typeOf(object);
    walk.visit(object);
    if (type?.chain[0]?.text === 'super') inherited(walk.local(SUPER), member, walk, how, true);
    else walk.member(walk.rooted(type), member, how);
  }
}

const call: Rule = (node, walk) => {
  const list = node.get('arguments');
  const given = list?.type === 'argument_list' ? list.items : list ? [list] : [];
  const isNamed = ({ type }: Node): boolean => type === 'keyword_argument' || type === 'dictionary_splat';
  const keywords = given.filter(isNamed).map((item) => item.get('name')?.text ?? '...');
  const args = given.filter((item) => !isNamed(item)).map(literalOf);
  use(node.get('function'), walk, keywords.length > 0 ? { args, keywords } : { args });
  walk.visit(list);
};

const GLOBAL = (name: string): string => `global ${name}`;
const nameOf = (type: LocalName['type']): string | undefined =>
  type && [...type.chain, ...(type.steps ?? [])].map(({ text }) => text).join('.');

/** A variable keeps a type only while all that is assigned to it agrees. */
function bind(target: Node | undefined, walk: Walk, type?: LocalName['type']): void {
  if (target?.type !== 'identifier') {
    const inner =
      target && (targetsOf(target).length > 0 || target.type.includes('pattern')) ? target.items : undefined;
    if (inner) for (const item of inner) bind(item, walk);
    else walk.visit(target);
  } else if (walk.local(GLOBAL(target.text))) {
    walk.assignsWatched ||= target.text === walk.watched;
    walk.use([target]);
  } else {
    const known = walk.scopes.at(-1)?.get(target.text);
    if (!known || nameOf(known.type) !== nameOf(walk.rooted(type)) || known.binding)
      walk.declare(target.text, known ? {} : { type });
  }
}

const assignment: Rule = (node, walk) => {
  walk.inside(node, 'left');
  const isPlain = node.type === 'assignment';
  bind(node.get('left'), walk, isPlain ? (ofAnnotation(node.get('type')) ?? typeOf(node.get('right'))) : undefined);
};

const loop: Rule = (node, walk) => {
  walk.inside(node, 'left', 'body', 'alternative');
  bind(node.get('left'), walk);
  for (const role of ['body', 'alternative']) walk.visit(node.get(role));
};

const comprehension: Rule = (node, walk) =>
  walk.scoped(() => {
    walk.inside(node, 'body');
    walk.visit(node.get('body'));
  });

const imports: Rule = (node, walk) => {
  for (const { local, binding, taken } of boundBy(node)) {
    walk.taken.push({ ...taken, as: undefined });
    walk.declare(local, { binding });
  }
};

function isAnnotation({ parent }: Node): boolean {
  if (!parent || /^(\w+\.)?(Literal|Annotated)\[/.test(parent.text) || parent.type === 'argument_list') return false;
  if (parent.type === 'type') return !/^(Literal|Annotated)\[/.test(parent.parent?.parent?.text ?? '');
  return /^(subscript|binary_operator|list)$/.test(parent.type) && isAnnotation(parent);
}

const string: Rule = (node, walk) => {
  if (/^[rb]?[ft]/i.test(node.text)) walk.inside(node);
  else if (isAnnotation(node)) for (const chain of chainsIn(node)) walk.use(chain);
};

export const rules: Record<string, Rule> = {
  identifier: (node, walk) => walk.use([node]),
  attribute: (node, walk) => use(node, walk),
  call,
  string,
  keyword_argument: unnamed,
  member_type: (node, walk) => walk.visit(node.items[0]),
  function_definition: functionRule,
  lambda: functionRule,
  class_definition: classRule,
  assignment,
  augmented_assignment: assignment,
  for_statement: loop,
  for_in_clause: loop,
  list_comprehension: comprehension,
  set_comprehension: comprehension,
  dictionary_comprehension: comprehension,
  generator_expression: comprehension,
  named_expression: (node, walk) => {
    walk.visit(node.get('value'));
    bind(node.get('name'), walk, typeOf(node.get('value')));
  },
  as_pattern_target: (node, walk) => bind(node.items[0], walk),
  global_statement: (node, walk) => {
    for (const { text } of node.items) walk.declare(GLOBAL(text));
  },
  // In a `case`, a lone name captures, unless it is a class's.
  dotted_name: (node, walk) =>
    node.items.length === 1 && node.parent?.type !== 'class_pattern' ? bind(node.items[0], walk) : walk.use(node.items),
  keyword_pattern: (node, walk) => walk.visit(node.items[1]),
  import_statement: imports,
  import_from_statement: imports,
  comment: nothing,
};
