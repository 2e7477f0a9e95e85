import type { Node } from '../grammar/node.ts';
import { inferredShape, namesIn, textsOf, typeShape } from '../grammar/shapes.ts';
import { fingerprint } from '../grammar/tokens.ts';
import { required } from '../grammar/unparsed.ts';
import type { Literal } from '../outline.ts';
import { type Shape, type Signature, shape } from '../shape.ts';
import { entriesOf, typeChain, typeOf } from './types.ts';

function literalFor(type: string): Literal | undefined {
  if (/^(u?int(8|16|32|64)?|float(32|64)|byte|rune)$/.test(type)) return 'number';
  return type === 'bool' ? 'boolean' : type === 'string' ? 'string' : undefined;
}

function ofType(type: Node | undefined): Shape {
  const chain = typeChain(type);
  const named = chain?.length === 1 ? chain[0]?.text : undefined;
  return { ...typeShape(type, literalFor(type?.text ?? ''), named), type: textsOf(chain) };
}

function signatureOf(node: Node, receiver: boolean): Signature {
  const results = entriesOf(node.get('result')).map(({ type }) => type);
  return {
    parameters: entriesOf(node.get('parameters')).map(({ type, rest }) => ({
      shape: ofType(type),
      optional: false,
      rest,
    })),
    // The first result is the one whose members are used. With none, the type is still declared.
    returns: {
      ...(results[0] ? ofType(results[0]) : shape({ alternatives: ['<>'] })),
      form: results.map(fingerprint).join(),
      names: namesIn(...results),
    },
    results: results.length,
    receiver,
  };
}

export const callable = (node: Node, receiver = false): Shape =>
  shape({ form: `func${fingerprint(node.get('type_parameters'))}`, signatures: [signatureOf(node, receiver)] });

function addType(whole: Shape, spec: Node): void {
  const type = spec.get('type');
  const generics = fingerprint(spec.get('type_parameters'));
  const embedded: (Node | undefined)[] = [];
  if (type?.type === 'struct_type')
    for (const field of type.items[0]?.items ?? []) {
      const [names, own] = [field.all('name'), field.get('type')];
      if (names.length === 0) embedded.push(own);
      for (const { text } of names.length > 0 ? names : (typeChain(own)?.slice(-1) ?? []))
        whole.members.set(text, own?.type === 'function_type' ? callable(own) : ofType(own));
    }
  else if (type?.type === 'interface_type')
    for (const item of type.items) {
      if (item.type !== 'method_elem') embedded.push(item);
      else whole.members.set(item.get('name')?.text ?? '', { ...callable(item, true), abstract: true });
    }
  else embedded.push(type);
  const kind = spec.type === 'type_alias' ? 'alias' : type?.type;
  whole.form = [kind, generics, ...embedded.map(fingerprint)].join(' ');
  whole.bases = embedded.flatMap((node) =>
    [textsOf(typeChain(node?.type === 'type_elem' ? node.items[0] : node))].filter((chain) => chain !== undefined),
  );
  whole.names = namesIn(...embedded);
  whole.open = whole.bases.length > 0;
}

export function shapeOf(name: string, parts: Node[]): Shape {
  const first = required(parts[0]);
  if (first.type === 'function_declaration') return callable(first);
  if (first.type === 'var_spec' || first.type === 'const_spec') {
    const values = first.get('value')?.items ?? [];
    const value = values[first.all('name').findIndex(({ text }) => text === name)] ?? values[0];
    const type = first.get('type') ?? value;
    if (type?.type === 'function_type' || type?.type === 'func_literal') return callable(type);
    const origin = typeOf(value);
    return first.get('type') ? ofType(type) : inferredShape(value, origin?.steps?.[0] ? undefined : origin?.chain);
  }
  const whole = shape({ form: 'methods', partial: true });
  for (const part of parts)
    if (part.type === 'method_declaration') whole.members.set(required(part.get('name')).text, callable(part, true));
    else addType(whole, part);
  whole.extension = whole.form === 'methods';
  for (const [member, own] of whole.members) if (/^[a-z_]/.test(member)) own.privacy = 1;
  return whole;
}
