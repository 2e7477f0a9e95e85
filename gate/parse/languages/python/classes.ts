import type { Node } from '../grammar/node.ts';
import { inferredShape, namesIn, textsOf } from '../grammar/shapes.ts';
import { fingerprint } from '../grammar/tokens.ts';
import { required } from '../grammar/unparsed.ts';
import { type Parameter, type Shape, type Signature, shape } from '../shape.ts';
import { functionShape, ofType, signatureOf } from './signatures.ts';
import { attributesOf, basesOf, chainOf, classIn, coreOf, decoratorsOf, membersOf, namesOf } from './statements.ts';

/** Bases that bring no member which a class could have had of its own. */
const PLAIN = /^(object|ABC|Protocol|Generic|NamedTuple|(Int|Str)?(Enum|Flag))$/;

function valueShape(statements: Node[], inClass: boolean): Shape {
  const functions = statements.filter((node) => coreOf(node).type === 'function_definition');
  if (functions.length === statements.length) return functionShape(functions, inClass);
  const first = coreOf(required(statements[0]));
  const [type, value] = [first.get('type'), first.get('right')];
  if (first.type === 'class_definition') return shape({ form: 'class' });
  if (type) return inClass ? { ...ofType(type), named: undefined } : ofType(type);
  if (value?.type !== 'lambda' || statements.length > 1)
    return inferredShape(value, value?.type === 'call' ? chainOf(value.get('function')) : chainOf(value));
  return shape({ form: 'def', signatures: [signatureOf(value, inClass, inClass)] });
}

/** The constructor that a dataclass or the like is given. A model takes its fields by name, and ignores other names. */
function fieldSignature(definition: Node, inherited: Signature | undefined, isModel: boolean): Signature {
  const fields = new Map(
    [...(inherited?.parameters ?? []), ...(inherited?.keywords ?? [])].map((field) => [field.name, field]),
  );
  for (const node of membersOf(definition).map(coreOf)) {
    const [name, type, value] = [node.get('left')?.text, node.get('type'), node.get('right')?.text];
    if (!name || !type || /\b(ClassVar|KW_ONLY)\b/.test(type.text) || value?.includes('init=False')) continue;
    const isBare = value !== undefined && /^(\w+\.)?field\(/.test(value) && !/default|factory/.test(value);
    const optional = (value !== undefined && !isBare) || (isModel && /^_|Field\(|None|Optional/.test(node.text));
    fields.set(name, { name, shape: isModel ? shape() : ofType(type), optional, rest: false });
  }
  const all = [...fields.values()].filter(({ rest }) => !rest);
  const others: Parameter = { shape: shape(), optional: false, rest: true };
  return { parameters: isModel ? [] : all, keywords: isModel ? [...all, others] : [], returns: shape() };
}

/** It includes what the class inherits from others in its file. */
function classShape(statement: Node, parts: Map<string, Node[]>, seen: string[]): Shape {
  const definition = coreOf(statement);
  const bases = basesOf(definition);
  const whole = shape({ form: `class ${bases.map(fingerprint)}`, names: namesIn(...bases) });
  whole.bases = bases.map((base) => textsOf(classIn(base)) ?? ['Any']);
  const names = whole.bases.map((chain) => chain.join('.').replace(/^(abc|enum|pydantic|t|typing)\./, ''));
  for (const name of names.toReversed()) {
    const base = parts.has(name) && !seen.includes(name) ? shapeOf(name, parts, seen) : undefined;
    whole.open ||= base?.form.startsWith('class') ? base.open : !PLAIN.test(name);
    for (const [member, inherited] of base?.members ?? []) whole.members.set(member, { ...inherited, inherited: true });
    if (base?.signatures[0]) whole.signatures = base.signatures;
  }
  for (const [name, type] of attributesOf(definition))
    if (!whole.members.has(name)) whole.members.set(name, shape({ type }));
  const own = new Map<string, Node[]>();
  for (const node of membersOf(definition))
    for (const name of namesOf(node) ?? []) own.set(name, [...(own.get(name) ?? []), node]);
  for (const [name, statements] of own) whole.members.set(name, valueShape(statements, true));

  const isModel =
    names.includes('BaseModel') ||
    (!!whole.signatures[0] && whole.signatures[0].receiver === undefined && !!whole.signatures[0].keywords?.[0]);
  const hasFields =
    names.includes('NamedTuple') || decoratorsOf(statement).some((mark) => /(dataclass|define|frozen)$/.test(mark));
  const made = ['__init__', '__new__'].find((name) => own.has(name));
  if (made)
    whole.signatures =
      whole.members.get(made)?.signatures.map((signature) => ({ ...signature, receiver: false })) ?? [];
  else if (isModel || (hasFields && !whole.open))
    whole.signatures = [fieldSignature(definition, whole.signatures[0], isModel)];
  else if (bases.length === 0 && decoratorsOf(statement).length === 0)
    whole.signatures = [{ parameters: [], keywords: [], returns: shape() }];
  // A base from elsewhere may come first, with a constructor of its own.
  else if (hasFields || !parts.has(names[0] ?? '')) whole.signatures = [];
  whole.open ||= own.has('__getattr__') || /\bsetattr\(self\b|\bself\.__dict__\b/.test(definition.text);
  return whole;
}

export function shapeOf(name: string, parts: Map<string, Node[]>, seen: string[] = []): Shape {
  const statements = parts.get(name) ?? [];
  const definition = statements.findLast((node) => coreOf(node).type === 'class_definition');
  return definition ? classShape(definition, parts, [...seen, name]) : valueShape(statements, false);
}
