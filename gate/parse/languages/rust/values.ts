import type { Node } from '../grammar/node.ts';
import { type LocalName, onward, type Walk } from '../grammar/walk.ts';
import { bodyOf, chainOf, nameOf, typeChain } from './items.ts';

type Type = LocalName['type'];

/** By convention these give their own type, in a `Result` or `Option` if they can fail. */
const CONSTRUCTOR = /^(new|default|from|(new|from|with)_\w+)$/;
/** These give what they are called on, or what it holds. */
const TRANSPARENT = /^(unwrap|expect|clone)$/;

/** Unlike `Walk.declare`, it does not take the `a` of `a::B` for a variable. */
export const declare = ({ scopes }: Walk, name: string, type: Type): unknown => scopes.at(-1)?.set(name, { type });

/** A value of the type with this path. `Self` and type parameters are local names. */
export function typed(chain: Node[] | undefined, walk: Walk): Type {
  const local = chain?.[0] && /^[A-Z]/.test(chain[0].text) ? walk.local(chain[0].text) : undefined;
  if (local) return chain?.length === 1 ? local.type : undefined;
  return chain && { chain, via: 'value' };
}

/** A type parameter has the methods of its first bound, at the least. */
export function boundOf(parameter: Node, owner: Node): Type {
  const predicate = owner.find('where_clause')?.items.find((item) => item.get('left')?.text === nameOf(parameter));
  const bounds = (parameter.get('bounds') ?? predicate?.get('bounds'))?.items.filter(({ type }) => type !== 'lifetime');
  const chain = bounds?.length === 1 ? chainOf(bounds[0]) : undefined;
  return chain && { chain, via: 'value' };
}

/** The fields of the file's own structs are read here, because the private ones are in no shape. */
function fieldOf(owner: Type, field: Node | undefined, walk: Walk): Type {
  const name = owner?.chain.length === 1 && !owner.steps ? owner.chain[0]?.text : undefined;
  const struct = walk.module.parts.get(name ?? '')?.find(({ type }) => type === 'struct_item');
  if (!struct) return onward(owner, field);
  const declared = bodyOf(struct)
    .find(({ node }) => nameOf(node) === field?.text)
    ?.node.get('type');
  const chain = typeChain(declared ?? struct.get('body')?.all('type')[Number(field?.text)]);
  const isParameter = struct.get('type_parameters')?.items.some((item) => nameOf(item) === chain?.[0]?.text);
  return chain && !isParameter && chain.at(-1)?.text !== 'Option' ? { chain, via: 'value' } : undefined;
}

function resultOf(callee: Node | undefined, walk: Walk): Type {
  const chain = chainOf(callee);
  if (!chain) {
    if (callee?.type !== 'field_expression') return undefined;
    const [value, method] = [callee.get('value'), callee.get('field')];
    return TRANSPARENT.test(method?.text ?? '') ? unwrapped(value, walk) : onward(typeOf(value, walk), method);
  }
  if (!/^[A-Z]/.test(chain.at(-2)?.text ?? ''))
    return chain.length === 1 && walk.local(chain[0]?.text ?? '') ? undefined : { chain, via: 'result' };
  const owner = typed(chain.slice(0, -1), walk);
  if (/^(Box|A?[Rr]c|Pin)$/.test(owner?.chain.at(-1)?.text ?? '')) return undefined;
  return CONSTRUCTOR.test(chain.at(-1)?.text ?? '') ? owner : onward(owner, chain.at(-1));
}

function unwrapped(value: Node | undefined, walk: Walk): Type {
  const type = typeOf(value, walk);
  if (/^(Option|Result)$/.test(type?.chain.at(-1)?.text ?? '')) return undefined;
  return type?.via === 'result' ? { ...type, steps: type.steps ?? [] } : type;
}

/** As much as the text says of an expression's type. */
export function typeOf(value: Node | undefined, walk: Walk): Type {
  switch (value?.type) {
    case 'identifier':
    case 'self':
      return walk.local(value.text)?.type;
    case 'struct_expression':
      return typed(chainOf(value.get('name')), walk);
    case 'reference_expression':
    case 'parenthesized_expression':
      return typeOf(value.items.at(-1), walk);
    case 'try_expression':
      return unwrapped(value.items[0], walk);
    case 'field_expression':
      return fieldOf(typeOf(value.get('value'), walk), value.get('field'), walk);
    case 'call_expression':
      return resultOf(value.get('function'), walk);
    default:
      return undefined;
  }
}
