import type { Node } from '../grammar/node.ts';
import { textsOf, typeShape } from '../grammar/shapes.ts';
import { type Parameter, type Shape, type Signature, shape } from '../shape.ts';
import { classIn, coreOf, decoratorsOf, parameterName } from './statements.ts';

const TAKES = new Map([
  ['str', 'string'],
  ['int', 'number'],
  ['float', 'number'],
]);
/** Decorators that are known to supply arguments themselves, so that calls cannot be judged by the definition. */
const INJECTING =
  /(^|\.)(command|group|option|argument|fixture|patch|object|inject|task|shared_task|pass_\w+|provide_\w+|with_\w+|given|composite|main)$/;

export function ofType(type: Node | undefined): Shape {
  const chain = classIn(type);
  const own = typeShape(type, TAKES.get(type?.text ?? ''), chain?.length === 1 ? chain[0]?.text : undefined);
  return { ...own, type: textsOf(chain) };
}

export function signatureOf(definition: Node, bound: boolean, receiver: boolean): Signature {
  const [parameters, keywords]: [Parameter[], Parameter[]] = [[], []];
  let into = parameters;
  for (const item of definition.get('parameters')?.items ?? []) {
    const stars = /^\**/.exec(item.text)?.[0].length ?? 0;
    const parameter = { shape: ofType(item.get('type')), optional: !!item.get('value'), rest: stars > 0 };
    if (item.type === 'positional_separator') for (const earlier of parameters) earlier.name = undefined;
    else if (stars === 0) into.push({ ...parameter, name: parameterName(item)?.text });
    else if (item.type !== 'keyword_separator') (stars === 1 ? parameters : keywords).push(parameter);
    if (stars > 0) into = keywords;
  }
  if (bound && !parameters[0]?.rest) parameters.shift();
  return { parameters, keywords, returns: ofType(definition.get('return_type')), receiver };
}

/** All the definitions of one function: its overloads, or its versions for different conditions. */
export function functionShape(statements: Node[], inClass: boolean): Shape {
  const marks = statements.flatMap(decoratorsOf);
  const has = (name: string): boolean => marks.some((mark) => mark.endsWith(name));
  const overloads = statements.filter((node) => decoratorsOf(node).some((mark) => mark.endsWith('overload')));
  const definitions = (overloads.length > 0 ? overloads : statements).map(coreOf);
  const abstract = marks.some((mark) => /\babstract\w+$/.test(mark));
  if (has('property')) return { ...ofType(definitions[0]?.get('return_type')), named: undefined, abstract };
  const bound = inClass && !has('staticmethod');
  const signatures = definitions.map((node) => signatureOf(node, bound, bound && !has('classmethod')));
  const form = `${definitions[0]?.find('async') ? 'async ' : ''}def`;
  if (!marks.some((mark) => INJECTING.test(mark))) return shape({ form, signatures, abstract });
  return shape({ form, abstract, alternatives: [`<${signatures[0]?.parameters.map(({ name }) => name)}>`] });
}
