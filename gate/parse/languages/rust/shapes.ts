import type { Node } from '../grammar/node.ts';
import { namesIn, sharedShape, textsOf, typeShape } from '../grammar/shapes.ts';
import { fingerprint } from '../grammar/tokens.ts';
import type { Literal } from '../outline.ts';
import { type Shape, type Signature, shape } from '../shape.ts';
import { bodyOf, chainOf, type Item, isImport, marked, nameOf, privacyOf, typeChain } from './items.ts';
import { PRIVACY } from './keys.ts';
import { namesOf } from './scope.ts';

function literalFor(type: string): Literal | undefined {
  if (/^[iuf](8|16|32|64|128|size)$/.test(type)) return 'number';
  return type === 'bool' ? 'boolean' : /^&('\w+ )?str$/.test(type) ? 'string' : undefined;
}

/** A `Result` is nearly always unwrapped at once, so it stands for what it holds. An `Option` has too many methods for that. */
function heldBy(type: Node | undefined): string[] | undefined {
  const path = textsOf(typeChain(type));
  if (path?.at(-1) === 'Result') return heldBy(type?.get('type_arguments')?.items[0]);
  return path?.at(-1) === 'Option' ? undefined : path;
}

function ofType(type: Node | undefined): Shape {
  const chain = typeChain(type);
  const named = chain?.length === 1 ? chain[0]?.text : undefined;
  return { ...typeShape(type, literalFor(type?.text ?? ''), named), type: heldBy(type) ?? [] };
}

const isReceiver = (node: Node): boolean => node.type === 'self_parameter' || node.get('pattern')?.type === 'self';
const listedIn = (node: Node): Node[] =>
  node.get('parameters')?.items.filter(({ type }) => type !== 'attribute_item') ?? [];
export const parametersOf = (node: Node): Node[] => listedIn(node).filter((item) => !isReceiver(item));

const signatureOf = (types: (Node | undefined)[], returns?: Node): Signature => ({
  parameters: types.map((type) => ({
    shape: ofType(type),
    optional: false,
    rest: type?.type === 'variadic_parameter',
  })),
  returns: returns ? ofType(returns) : shape({ alternatives: ['<()>'] }),
});

/** The kind of an item, its bounds and its type parameters. */
function headOf(node: Node, ...more: (Node | undefined)[]): Shape {
  const parameters = node.get('type_parameters')?.items ?? [];
  const lifetimes = parameters.filter(({ type }) => type === 'lifetime_parameter');
  const bounds = [node.get('bounds'), node.find('where_clause'), ...lifetimes, ...more];
  return shape({
    form: [node.type.replace('_signature', ''), ...bounds.map(fingerprint)].join(' '),
    generics: parameters
      .filter(({ type }) => type === 'type_parameter' || type === 'const_parameter')
      .map((parameter) => ({ text: fingerprint(parameter), optional: !!parameter.find('=') })),
    names: namesIn(node.get('type_parameters'), ...bounds),
  });
}

function callable(node: Node): Shape {
  const receiver = listedIn(node).find(isReceiver);
  const types = parametersOf(node).map((parameter) => parameter.get('type') ?? parameter);
  const head = headOf(node, node.find('function_modifiers'));
  // Whether a value that is taken whole can be changed is the function's own affair.
  head.form += fingerprint(receiver).replace(/^mut /, '');
  return { ...head, signatures: [{ ...signatureOf(types, node.get('return_type')), receiver: !!receiver }] };
}

/** A struct or a variant. One whose fields can all be seen is written out by its users, who must then give each of them. */
function withFields(node: Node, shown: number): Shape {
  const whole = headOf(node);
  const isVariant = node.type === 'enum_variant';
  const list = node.get('body');
  if (list?.type === 'ordered_field_declaration_list') {
    const isShown = isVariant || shown === PRIVACY.own || list.find('visibility_modifier');
    return { ...whole, signatures: isShown ? [signatureOf(list.all('type'))] : [] };
  }
  const fields = bodyOf(node);
  for (const field of fields) {
    const privacy = isVariant ? 0 : privacyOf(field.node);
    const optional = marked(field, /^#\[cfg\(/);
    if (privacy <= shown)
      whole.members.set(nameOf(field.node), { ...ofType(field.node.get('type')), privacy, optional });
  }
  return {
    ...whole,
    structural: node.type !== 'union_item' && fields.length > 0 && whole.members.size === fields.length,
  };
}

/** A field and a method may share a name, and so may the methods of several `impl` blocks. */
function add({ members }: Shape, name: string, member: Shape): void {
  const known = members.get(name);
  if (!known || (known.overrides && !member.overrides)) members.set(name, member);
  else if (!member.overrides || known.overrides)
    members.set(name, {
      ...known,
      form: `${known.form} ${member.form}`,
      signatures: [...known.signatures, ...member.signatures],
      privacy: Math.min(known.privacy ?? 0, member.privacy ?? 0),
      names: new Set([...known.names, ...member.names]),
    });
}

/** That a type has a trait, whether derived or written out. No use names it, and a type that loses it is changed for all. */
const implemented = (): Shape => shape({ form: 'impl', optional: true });

function withSelf(member: Shape, name: string): Shape {
  const signatures = member.signatures.map((own) =>
    own.returns.type?.join() === 'Self' ? { ...own, returns: { ...own.returns, type: [name] } } : own,
  );
  return { ...member, signatures };
}

function addImpl(whole: Shape, name: string, { node }: Item, shown: number): void {
  const trait = node.get('trait');
  if (trait) whole.members.set(`impl ${fingerprint(trait)}`, implemented());
  whole.bases = [...(whole.bases ?? []), ...(trait ? [textsOf(chainOf(trait)) ?? []] : [])];
  whole.open ||= /\bDeref\b/.test(trait?.text ?? '');
  for (const item of bodyOf(node)) {
    const privacy = trait ? 0 : privacyOf(item.node);
    if (item.node.type === 'macro_invocation') whole.open ||= !trait;
    else if (privacy <= shown)
      add(whole, nameOf(item.node), {
        ...withSelf(declared(item, shown), name),
        privacy,
        optional: true,
        overrides: !!trait,
        inherited: !!trait,
      });
  }
}

function declared(item: Item, shown: number): Shape {
  const { node } = item;
  const whole = headOf(node);
  switch (node.type) {
    case 'function_item':
    case 'function_signature_item':
      return { ...sharedShape(node, () => callable(node)) };
    case 'struct_item':
    case 'union_item':
      return withFields(node, shown);
    case 'enum_item':
      // A new variant is a demand on every `match`.
      for (const variant of bodyOf(node))
        add(whole, nameOf(variant.node), {
          ...withFields(variant.node, shown),
          abstract: !marked(item, /non_exhaustive/),
        });
      return whole;
    case 'trait_item':
      for (const inner of bodyOf(node)) {
        const abstract = inner.node.text.endsWith(';') && !inner.node.find('=') && !marked(inner, /^#\[cfg\(/);
        if (inner.node.type === 'macro_invocation') whole.open = true;
        else add(whole, nameOf(inner.node), { ...declared(inner, shown), abstract });
      }
      return whole;
    case 'mod_item': {
      const items = bodyOf(node);
      const ownerOf = (inner: Item): string[] =>
        inner.node.type === 'impl_item' ? [typeChain(inner.node.get('type'))?.at(-1)?.text ?? ''] : namesOf(inner);
      for (const name of marked(item, /^#\[cfg\(test/) ? [] : items.flatMap(namesOf)) {
        const member = shapeOf(
          name,
          items.filter((inner) => ownerOf(inner).includes(name)),
          PRIVACY.parent,
        );
        if (member.privacy !== PRIVACY.own) whole.members.set(name, { ...member, privacy: 0 });
      }
      return {
        ...whole,
        open: items.length === 0 || items.some((inner) => isImport(inner.node) && privacyOf(inner.node) < PRIVACY.own),
      };
    }
    case 'macro_definition':
      return shape({ form: node.items.flatMap((rule) => rule.all('left').map(fingerprint)).join(' ') });
    case 'macro_invocation':
      return shape({ inferred: fingerprint(node), open: true });
    default: {
      const { form, alternatives, named, names, type } = ofType(node.get('type'));
      return { ...whole, form: `${whole.form} ${form}`, alternatives, named, names, type };
    }
  }
}

/** All that a file declares under one name. Members that are more private than `shown` are no other file's concern. */
export function shapeOf(name: string, items: Item[], shown: number): Shape {
  const all = items.flatMap((item) =>
    item.node.type === 'foreign_mod_item' ? bodyOf(item.node).filter(({ node }) => nameOf(node) === name) : item,
  );
  const own = all.filter(({ node }) => node.type !== 'impl_item');
  const [first, ...others] = own.some(({ node }) => node.type !== 'mod_item')
    ? own.filter(({ node }) => node.type !== 'mod_item')
    : own;
  const whole = first ? declared(first, shown) : shape({ form: 'impl', partial: true, extension: true });
  if (first && !first.node.type.startsWith('macro_')) whole.privacy = privacyOf(first.node);
  // The others are for other platforms or features, and a use may be meant for any of them.
  for (const other of others.map((item) => declared(item, shown))) {
    whole.signatures = [...whole.signatures, ...other.signatures];
    whole.structural = false;
    for (const [key, member] of other.members) add(whole, key, member);
  }
  for (const { text } of first?.attributes ?? [])
    for (const trait of /\bderive\(([^()]*)\)/.exec(text)?.[1]?.match(/[\w:]+/g) ?? []) {
      whole.members.set(`impl ${trait}`, implemented());
      // A derive from another crate may write methods of any name.
      whole.open ||= !/^(Clone|Copy|Debug|Default|(Partial)?(Eq|Ord)|Hash|(serde::)?(Des|S)erialize)$/.test(trait);
    }
  for (const item of all)
    if (item.node.type === 'impl_item' && typeChain(item.node.get('type'))?.at(-1)?.text === name)
      addImpl(whole, name, item, shown);
  return whole;
}
