import type { Node } from '../grammar/node.ts';
import { namesIn, sharedShape, textsOf, typeShape } from '../grammar/shapes.ts';
import { fingerprint } from '../grammar/tokens.ts';
import type { Literal } from '../outline.ts';
import { type Shape, type Signature, shape } from '../shape.ts';
import { PRIVACY } from './packages.ts';
import {
  isField,
  isTypeDeclaration,
  membersIn,
  modifiersOf,
  nameOf,
  parametersOf,
  privacyOf,
  supertypesOf,
  typeChain,
} from './types.ts';

/** Every class has them. */
const OF_OBJECT = /^(equals|hashCode|toString|clone|finalize)$/;

function literalFor(type: string): Literal | undefined {
  if (/^(byte|short|int|long|float|double|Byte|Short|Integer|Long|Float|Double)$/.test(type)) return 'number';
  return /^[bB]oolean$/.test(type) ? 'boolean' : /^(String|CharSequence)$/.test(type) ? 'string' : undefined;
}

const ofType = (type: Node | undefined): Shape => ({
  ...typeShape(type, literalFor(type?.text ?? '')),
  type: textsOf(typeChain(type)),
});

function signatureOf(node: Node, returns = node.get('type')): Signature {
  const result = returns ? ofType(returns) : shape({ alternatives: ['<>'] });
  // What a method throws is part of what comes out of it.
  result.form += [node.get('type_parameters'), node.find('throws')].map(fingerprint).join(' ');
  return {
    parameters: parametersOf(node).map(({ type, rest }) => ({ shape: ofType(type), optional: false, rest })),
    returns: result,
  };
}

const formOf = (node: Node): string =>
  modifiersOf(node)
    .filter((word) => word === 'static' || word === 'final')
    .sort()
    .join(' ');

function methodOf(node: Node): Shape {
  const overrides = modifiersOf(node).includes('@Override') || OF_OBJECT.test(nameOf(node));
  const isBare = node.type === 'method_declaration' && !node.get('body') && !modifiersOf(node).includes('native');
  return shape({ form: formOf(node), signatures: [signatureOf(node)], abstract: isBare && !overrides, overrides });
}

/** Overloads share a name, and so may a field. They are kept in an order that moving them does not change. */
function add({ members }: Shape, name: string, member: Shape): void {
  const known = members.get(name);
  if (!known) members.set(name, member);
  else
    members.set(name, {
      ...known,
      form: [...new Set([known.form, member.form])].sort().join(' '),
      signatures: inOrder([...known.signatures, ...member.signatures]),
      privacy: Math.min(known.privacy ?? 0, member.privacy ?? 0),
      abstract: known.abstract || member.abstract,
      overrides: known.overrides || member.overrides,
    });
}

function inOrder(signatures: Signature[]): Signature[] {
  const key = ({ parameters }: Signature): string => `${parameters.length}${parameters.map((own) => own.shape.form)}`;
  return signatures.sort((a, b) => (key(a) < key(b) ? -1 : 1));
}

function constructorsOf(node: Node, members: Node[], inner: boolean): Signature[] {
  const written = members.filter(({ type }) => type === 'constructor_declaration');
  const shown = written
    .filter((member) => inner || privacyOf(member) < PRIVACY.private)
    .map((member) => signatureOf(member));
  const isImplied = node.type === 'record_declaration' || (node.type === 'class_declaration' && written.length === 0);
  return inOrder(isImplied ? [signatureOf(node), ...shown] : shown);
}

/** Lombok writes constructors and methods that the source does not show, so a class that uses it is `generated`. `inner` adds what is private. */
export function shapeOf(node: Node, generated: boolean, inner = false): Shape {
  const members = membersIn(node.get('body'));
  const supertypes = supertypesOf(node);
  const modifiers = modifiersOf(node).filter((word) => /^(abstract|final|static|sealed)$/.test(word));
  const whole = shape({
    form: [node.type, ...modifiers.sort(), ...supertypes.map(fingerprint)].join(' '),
    generics: (node.get('type_parameters')?.items ?? []).map((own) => ({ text: fingerprint(own), optional: false })),
    signatures: generated ? [] : constructorsOf(node, members, inner),
    names: namesIn(...supertypes),
    bases: supertypes.map((type) => textsOf(typeChain(type)) ?? []),
    privacy: privacyOf(node),
    open: generated,
  });
  for (const { name, type } of node.type === 'record_declaration' ? parametersOf(node) : [])
    if (!members.some((member) => nameOf(member) === name && parametersOf(member).length === 0))
      add(whole, name, shape({ signatures: [{ parameters: [], returns: ofType(type) }] }));
  for (const member of members) {
    const privacy = privacyOf(member);
    if (privacy === PRIVACY.private && !inner) continue;
    if (isTypeDeclaration(member)) add(whole, nameOf(member), shapeOf(member, generated, inner));
    else if (member.type === 'enum_constant') add(whole, nameOf(member), shape({ form: member.type }));
    else if (isField(member))
      for (const declarator of member.all('declarator'))
        add(whole, nameOf(declarator), {
          ...ofType(member.get('type')),
          form: formOf(member) + fingerprint(member.get('type')),
          privacy,
        });
    else if (member.get('type'))
      add(whole, nameOf(member), { ...sharedShape(member, () => methodOf(member)), privacy });
  }
  return whole;
}
