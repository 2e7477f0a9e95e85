import type { Rule } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { required } from '../grammar/unparsed.ts';
import type { LocalName, Walk } from '../grammar/walk.ts';
import type { Implementer } from '../outline.ts';
import { FIXTURES } from './packages.ts';
import {
  attributesOf,
  basesOf,
  classIn,
  coreOf,
  decoratorsOf,
  membersOf,
  namesOf,
  parameterName,
} from './statements.ts';

/** The class whose methods are being read. */
interface OwningClass {
  name: Node;
  bases: Node[][];
  /** What it defines itself, and so does not inherit. */
  own: Set<string>;
}

/** A class's scope is not visible from its methods. */
const classes = new WeakMap<Map<string, LocalName>, OwningClass>();
/** The first parameter of each method. */
export const receivers = new WeakMap<LocalName, OwningClass>();
/** The name under which a method's scope keeps its class, for `super()`. */
export const SUPER = 'super()';

export function ofAnnotation(type: Node | undefined): LocalName['type'] {
  const chain = classIn(type);
  return chain && { chain, via: 'value' };
}

function withTypeParameters(node: Node, walk: Walk, action: () => void): void {
  const list = node.get('type_parameters');
  if (list) walk.scopes.push(new Map(list.items.map(({ text }) => [/\w+/.exec(text)?.[0] ?? '', {}])));
  walk.visit(list);
  action();
  if (list) walk.scopes.pop();
}

/** pytest gives a test or a fixture the fixtures that its parameters name. */
function takeFixtures(node: Node, names: Node[], walk: Walk): void {
  const isFixture = decoratorsOf(required(node.parent)).some((mark) => mark.endsWith('fixture'));
  if (!isFixture && !node.get('name')?.text.startsWith('test')) return;
  const given =
    node.parent?.type === 'decorated_definition' ? node.parent.text.slice(0, node.start - node.parent.start) : '';
  for (const name of names) {
    const { text, line } = name;
    if (text === 'self' || new RegExp(`["' ,]${text}["' ,]`).test(given)) continue;
    if (walk.module.parts.has(text)) walk.use([name]);
    else walk.taken.push({ specifier: FIXTURES, name: text, site: { line }, loose: true });
  }
}

export const functionRule: Rule = (node, walk) => {
  const owner = classes.get(walk.scopes.at(-1) ?? new Map());
  const isBound = owner && node.type !== 'lambda' && !decoratorsOf(required(node.parent)).includes('staticmethod');
  if (node.type !== 'lambda') walk.declare(required(node.get('name')).text);
  withTypeParameters(node, walk, () => {
    const parameters = node.get('parameters')?.items ?? [];
    for (const item of parameters) for (const role of ['type', 'value']) walk.visit(item.get(role));
    walk.visit(node.get('return_type'));
    const outer = walk.scopes;
    walk.scopes = [...outer.filter((scope) => !classes.has(scope)), new Map()];
    takeFixtures(
      node,
      parameters.flatMap((item) => parameterName(item) ?? []),
      walk,
    );
    for (const item of parameters)
      walk.declare(parameterName(item)?.text ?? '', {
        type: item.text.startsWith('*') ? undefined : ofAnnotation(item.get('type')),
      });
    if (isBound) {
      const local: LocalName = { type: { chain: [owner.name], via: 'value', steps: [] } };
      receivers.set(local, owner);
      for (const name of [SUPER, parameterName(parameters[0])?.text ?? '']) walk.scopes.at(-1)?.set(name, local);
    }
    walk.visit(node.get('body'));
    walk.scopes = outer;
  });
};

function implementerOf(node: Node): Implementer {
  const members = membersOf(node).map((member) => ({
    core: coreOf(member),
    marks: decoratorsOf(member).join(),
    names: namesOf(member) ?? [],
  }));
  const methods = members.flatMap(({ core, marks, names }) => {
    const list = core.get('parameters');
    const isFixed =
      list &&
      !/property|staticmethod/.test(marks) &&
      list.items.every(({ type, text }) => /^(identifier|typed_parameter)$/.test(type) && !text.startsWith('*'));
    return names.map((name): [string, number] => [name, isFixed ? list.items.length - 1 : -1]);
  });
  const isAbstract =
    members.some(({ marks }) => marks.includes('abstract')) ||
    /^_?(Base|Abstract)|(Base|Mixin)$/.test(node.get('name')?.text ?? '');
  const overrides = members.flatMap(({ marks, names }) => (/\boverride$/.test(marks) ? names : []));
  const hasOthers = (node.get('superclasses')?.items.length ?? 0) > 1;
  return {
    methods,
    overrides: hasOthers || overrides.length === 0 ? undefined : overrides,
    partial: isAbstract || hasOthers || undefined,
  };
}

export const classRule: Rule = (node, walk) => {
  withTypeParameters(node, walk, () => {
    const bases = basesOf(node).flatMap((base) => [classIn(base)].filter((chain) => chain !== undefined));
    const implementer = bases.length > 0 ? implementerOf(node) : undefined;
    for (const chain of bases) walk.use(chain, { implementer });
    for (const item of node.get('superclasses')?.items ?? []) {
      if (!classIn(item)) walk.visit(item);
      else if (item.type === 'subscript') walk.inside(item, 'value');
    }
    const own = new Set(implementer && [...implementer.methods.map(([name]) => name), ...attributesOf(node).keys()]);
    walk.scoped(() => {
      classes.set(walk.scopes.at(-1) as Map<string, LocalName>, { name: required(node.get('name')), bases, own });
      walk.visit(node.get('body'));
    });
  });
  walk.declare(required(node.get('name')).text);
};
