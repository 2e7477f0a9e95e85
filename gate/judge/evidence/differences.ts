import type { Parameter, Shape, Signature } from '../../parse/languages/shape.ts';

/**
 * How a declaration changed for its users, from the mildest:
 * - `inferred`: nothing declared changed, but the code that an undeclared type comes from did
 * - `widened`: it offers more, or asks for less
 * - `retyped`: a declared type differs, in a way that only a compiler can judge
 * - `required`: a value of the type needs a member that it did not
 * - `narrowed`: it is incompatible on its face
 */
const GRADES = ['inferred', 'widened', 'retyped', 'required', 'narrowed'] as const;
type Grade = (typeof GRADES)[number];

export interface Difference {
  grade: Grade;
  /** The member that it lies in. */
  member?: string;
  /** It is in another declaration of the file, which this one mentions. */
  through?: string;
}

/** Whether users supply a value of the type, receive one, or may do either. */
type Flow = 'in' | 'out' | 'both';

export const requiredCount = ({ parameters }: Signature): number =>
  parameters.findLastIndex(({ optional, rest }) => !optional && !rest) + 1;
export const allowedCount = ({ parameters }: Signature): number =>
  parameters.some(({ rest }) => rest) ? Number.POSITIVE_INFINITY : parameters.length;

const isUndeclared = ({ alternatives, signatures, members, structural }: Shape): boolean =>
  alternatives.length + signatures.length + members.size === 0 && !structural;

function compareAlternatives(old: string[], now: string[], flow: Flow): Grade[] {
  const covers = (wide: string[], narrow: string[]): boolean =>
    wide.includes('any') ||
    narrow.every((type) => wide.includes(type) || (type.startsWith('"') && wide.includes('string')));
  const [grew, shrank] = [covers(now, old), covers(old, now)];
  if (grew && shrank) return [];
  if (old.length === 0 || now.length === 0) return ['retyped'];
  if (grew) return [flow === 'out' && !now.includes('any') ? 'retyped' : 'widened'];
  return [shrank && flow === 'out' && !old.includes('any') ? 'widened' : 'retyped'];
}

function compareSignatures(old: Signature, now: Signature, flow: Flow): Grade[] {
  const inward: Flow = flow === 'in' ? 'out' : 'in';
  const [stricter, shorter] = [requiredCount(now) > requiredCount(old), allowedCount(now) < allowedCount(old)];
  const arity: Grade[] =
    stricter || shorter
      ? [flow === 'in' && !shorter ? 'widened' : 'narrowed']
      : requiredCount(now) < requiredCount(old) || allowedCount(now) > allowedCount(old)
        ? ['widened']
        : [];
  const parameters = old.parameters.flatMap(({ shape }, index) => {
    const other = now.parameters[index];
    return other ? differences(shape, other.shape, inward) : [];
  });
  const returns = differences(old.returns, now.returns, flow === 'in' ? 'in' : 'out');
  const results: Grade[] = old.results === now.results ? [] : ['narrowed'];
  return [...arity, ...results, ...compareKeywords(old, now), ...[...parameters, ...returns].map(({ grade }) => grade)];
}

/** The parameters that can be passed by name. */
export const namedIn = ({ parameters, keywords = [] }: Signature): Parameter[] =>
  [...parameters, ...keywords].filter(({ name }) => name !== undefined);
export const takesAnyName = ({ keywords = [] }: Signature): boolean => keywords.some(({ rest }) => rest);

function compareKeywords(old: Signature, now: Signature): Grade[] {
  const [was, is] = [namedIn(old), namedIn(now)];
  const grades = was.flatMap((parameter): Grade[] => {
    const other = is.find(({ name }) => name === parameter.name);
    // Whether a renamed parameter matters shows only at the calls.
    if (!other) return [old.keywords?.includes(parameter) && !takesAnyName(now) ? 'narrowed' : 'retyped'];
    const [from, to] = [old.parameters.indexOf(parameter), now.parameters.indexOf(other)];
    return [
      ...(from !== -1 && from !== to ? (['retyped'] as const) : []),
      ...(parameter.optional === other.optional ? [] : ([other.optional ? 'widened' : 'narrowed'] as const)),
      ...differences(parameter.shape, other.shape, 'in').map(({ grade }) => grade),
    ];
  });
  for (const { name, optional, rest } of now.keywords ?? [])
    if (!rest && !was.some((known) => known.name === name)) grades.push(optional ? 'widened' : 'narrowed');
  if (takesAnyName(old) !== takesAnyName(now)) grades.push(takesAnyName(now) ? 'widened' : 'narrowed');
  return grades;
}

function compareOverloads(old: Signature[], now: Signature[], flow: Flow): Grade[] {
  if (old.length === now.length)
    return old.flatMap((signature, index) => compareSignatures(signature, now[index] as Signature, flow));
  const isKept = (signature: Signature): boolean =>
    now.some((other) =>
      compareSignatures(signature, other, flow).every((grade) => grade === 'widened' || grade === 'inferred'),
    );
  return [old.every(isKept) ? 'widened' : 'retyped'];
}

function compareGenerics({ generics: old }: Shape, { generics: now }: Shape): Grade[] {
  if (old.some(({ text }, index) => text !== now[index]?.text)) return ['retyped'];
  return now.slice(old.length).map(({ optional }) => (optional ? 'widened' : 'retyped'));
}

function compareMembers(old: Shape, now: Shape, flow: Flow): Difference[] {
  const supplied = now.structural && flow !== 'out';
  const found: Difference[] = [];
  for (const [member, was] of old.members) {
    const is = now.members.get(member);
    // It may be inherited now, or have been an override.
    const inherited = was.overrides || (now.open && (old.form !== now.form || !now.structural));
    if (!is)
      found.push({
        grade: inherited || !(now.structural || now.members.size > 0 || now.form) ? 'retyped' : 'narrowed',
        member,
      });
    if (!is) continue;
    if (is.abstract && !was.abstract) found.push({ grade: 'required', member });
    if (was.optional && !is.optional) found.push({ grade: supplied ? 'required' : 'widened', member });
    if (!was.optional && is.optional) found.push({ grade: flow === 'in' ? 'widened' : 'retyped', member });
    for (const { grade } of differences(was, is, flow)) found.push({ grade, member });
  }
  for (const [member, is] of now.members)
    if (!old.members.has(member))
      found.push({ grade: is.abstract || (supplied && !is.optional) ? 'required' : 'widened', member });
  return found;
}

/** Every way in which two versions of a declaration differ for its users. */
export function differences(old: Shape, now: Shape, flow: Flow = 'both'): Difference[] {
  // Writing out a type that was inferred, or the reverse, says nothing about whether it changed.
  if (isUndeclared(old) !== isUndeclared(now) && (old.inferred || now.inferred || flow !== 'both'))
    return [{ grade: 'inferred' }];
  const hiding = (now.privacy ?? 0) - (old.privacy ?? 0);
  const grades: Grade[] = [
    ...(old.form === now.form ? [] : (['retyped'] as const)),
    ...(old.inferred === now.inferred ? [] : (['inferred'] as const)),
    ...(hiding === 0 ? [] : ([hiding > 0 ? 'narrowed' : 'widened'] as const)),
    ...compareGenerics(old, now),
    ...compareAlternatives(old.alternatives, now.alternatives, flow),
    ...compareOverloads(old.signatures, now.signatures, flow),
  ];
  return [...grades.map((grade) => ({ grade })), ...compareMembers(old, now, flow)];
}

/** The names that a shape mentions anywhere, in what it declares or in what is inferred. */
export function namesMentioned(shape: Shape, part: 'names' | 'infers', into = new Set<string>()): Set<string> {
  for (const name of shape[part]) into.add(name);
  for (const member of shape.members.values()) namesMentioned(member, part, into);
  for (const { parameters, keywords = [], returns } of shape.signatures)
    for (const inner of [returns, ...[...parameters, ...keywords].map((parameter) => parameter.shape)])
      namesMentioned(inner, part, into);
  return into;
}

export const worstGrade = (found: Difference[]): Grade | undefined =>
  GRADES.findLast((grade) => found.some((difference) => difference.grade === grade));
