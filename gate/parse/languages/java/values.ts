import type { Node } from '../grammar/node.ts';
import { required } from '../grammar/unparsed.ts';
import { type LocalName, onward, type Walk } from '../grammar/walk.ts';
import { methodKey, ofType } from './classes.ts';
import { isTypeName } from './imports.ts';

export function chainOf(node: Node | undefined): Node[] | undefined {
  if (node?.type !== 'field_access') return node?.type === 'identifier' ? [node] : undefined;
  const [chain, field] = [chainOf(node.get('object')), node.get('field')];
  return chain && field?.type === 'identifier' ? [...chain, field] : undefined;
}

/** A variable that nothing in the file declares or imports comes from a supertype. */
export const isInherited = ({ text }: Node, { module }: Walk): boolean =>
  !module.bindings.has(text) && !(isTypeName(text) && /[a-z]/.test(text));

/** As much as the text says of an expression's type. */
export function typeOf(value: Node | undefined, walk: Walk): LocalName['type'] {
  const self = walk.local('this')?.type;
  switch (value?.type) {
    case 'this':
      return self;
    case 'identifier': {
      const local = walk.local(value.text);
      if (local) return local.type;
      return isInherited(value, walk) && !isTypeName(value.text)
        ? onward(self, value)
        : { chain: [value], via: 'value', steps: [] };
    }
    case 'parenthesized_expression':
      return typeOf(value.items[0], walk);
    case 'cast_expression':
    case 'object_creation_expression':
      return value.find('class_body') ? undefined : walk.rooted(ofType(value.get('type')));
    case 'field_access': {
      const [object, field] = [value.get('object'), value.get('field')];
      const fields = object?.type === 'this' ? walk.scopes.findLast((scope) => scope.has('this')) : undefined;
      return fields?.has(field?.text ?? '') ? fields.get(field?.text ?? '')?.type : onward(typeOf(object, walk), field);
    }
    case 'method_invocation': {
      const [object, own] = [value.get('object'), required(value.get('name'))];
      const local = object ? undefined : walk.local(methodKey(own.text));
      if (local) return local.type;
      if (!object && walk.module.bindings.has(own.text)) return { chain: [own], via: 'result', steps: [] };
      return onward(object ? typeOf(object, walk) : self, own);
    }
    default:
      return undefined;
  }
}
