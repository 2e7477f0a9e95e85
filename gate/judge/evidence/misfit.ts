import { count } from '../../base/text/printable.ts';
import type { Definition } from '../../parse/graph/view.ts';
import type { Implementer, Literal, Outline, Site } from '../../parse/languages/outline.ts';
import type { Shape, Signature } from '../../parse/languages/shape.ts';
import { allowedCount, namedIn, requiredCount, takesAnyName } from './differences.ts';

const MAX_ALIASES = 5;
export const isPrimitive = (type: string): boolean => /^(string|number|boolean|null|undefined|".*")$/.test(type);

/** Follows a type's name to its declaration in the same file. */
function resolved(outline: Outline, shape: Shape, depth = 0): Shape {
  const declaration =
    shape.named === undefined || depth > MAX_ALIASES ? undefined : outline.declarations.get(shape.named);
  return declaration && !declaration.imported ? resolved(outline, declaration.shape(), depth + 1) : shape;
}

/** Why a literal is certainly no value of the type. */
function rejects(outline: Outline, given: Shape, value: Literal): string[] {
  const { alternatives, members, structural, open } = resolved(outline, given);
  if (value === '' || value === '...') return [];
  if (alternatives.length > 0) {
    const accepted = (type: string): boolean =>
      !isPrimitive(type) ||
      type === value ||
      (type === 'string' && value.startsWith('"')) ||
      (value === 'string' && type.startsWith('"'));
    return alternatives.some(accepted)
      ? []
      : [`${value.startsWith('{') ? 'an object' : value} where it takes ${alternatives.join(' | ')}`];
  }
  if (!structural || members.size === 0) return [];
  if (!value.startsWith('{')) return members.has('length') ? [] : [`${value} where it takes an object`];
  const keys = value === '{}' ? [] : value.slice(1, -1).split(',');
  return [
    ...[...members]
      .filter(([name, { optional }]) => !optional && !keys.includes(name))
      .map(([name]) => `no \`${name}\``),
    ...keys.filter((key) => !open && !members.has(key)).map((key) => `\`${key}\`, which it does not take`),
  ];
}

function misfitsKeywords(signature: Signature, args: Literal[], keywords: string[]): string[] {
  const named = namedIn(signature);
  const given = args.includes('...') ? args.indexOf('...') : args.length;
  const filled = signature.parameters.slice(0, given);
  const open = [...(args.includes('...') ? [] : signature.parameters.slice(given)), ...(signature.keywords ?? [])];
  const lacking = keywords.includes('...')
    ? []
    : open.filter(({ name, optional, rest }) => !optional && !rest && !keywords.includes(name ?? ''));
  return [
    ...keywords.flatMap((keyword) => {
      const parameter = named.find(({ name }) => name === keyword);
      if (parameter) return filled.includes(parameter) ? `passes \`${keyword}\` twice` : [];
      return keyword === '...' || takesAnyName(signature) ? [] : `passes \`${keyword}\`, which it does not take`;
    }),
    ...lacking.map(({ name }) => (name ? `passes no \`${name}\`` : 'passes too few arguments')),
  ];
}

function misfitsCall(outline: Outline, signature: Signature, site: Site): string[] {
  const { keywords = [], results } = site;
  const args = (site.args ?? []).slice(Number(!!signature.receiver && !site.via && site.args?.[0] !== '...'));
  if (results !== undefined && signature.results !== undefined && results !== signature.results)
    return [`takes ${count(results, 'result')} where it returns ${signature.results}`];
  const byName = signature.keywords ? misfitsKeywords(signature, args, keywords) : [];
  if (byName.length > 0) return byName;
  const spread = args.indexOf('...');
  const known = spread === -1 ? args : args.slice(0, spread);
  const least =
    signature.parameters
      .slice(0, requiredCount(signature))
      .findLastIndex(({ shape }) => !shape.alternatives.includes('void')) + 1;
  // An element without props is `{}` and a spread, so that it fits a component that takes none.
  const isBareElement = args.join() === '{},...';
  if ((spread === -1 || isBareElement) && !signature.keywords && known.length < least)
    return [`passes ${count(known.length, 'argument')} where it needs ${least}`];
  if (known.length > allowedCount(signature) && !isBareElement)
    return [`passes ${count(known.length, 'argument')} where it takes ${allowedCount(signature)}`];
  return known.flatMap((value, index) => {
    const parameter = signature.parameters[index];
    return parameter && !parameter.rest ? rejects(outline, parameter.shape, value).map((why) => `passes ${why}`) : [];
  });
}

const goneFrom = (name: string): string => `implements \`${name}\`, which is gone`;

export function misfitsImplementer(
  { members, open }: Shape,
  { methods, overrides = [], partial }: Implementer,
): string[] {
  return [
    ...[...members].flatMap(([name, { abstract, signatures }]) => {
      const counts = methods.filter(([own]) => own === name).map(([, parameters]) => parameters);
      if (counts.length === 0) return abstract && !partial ? `does not implement \`${name}\`` : [];
      const isBound = (abstract && !partial) || overrides.includes(name);
      const fits = counts.includes(-1) || signatures.some(({ parameters }) => counts.includes(parameters.length));
      return fits || !isBound || !signatures[0]
        ? []
        : `implements \`${name}\` with ${count(counts[0] ?? 0, 'parameter')} where it has ${signatures[0].parameters.length}`;
    }),
    ...overrides.filter((name) => !open && !members.has(name)).map(goneFrom),
  ];
}

/** The shape whose members a site uses. Calling a class gives a value of it, and its signature then names no other. */
function ownerAt({ outline, declaration }: Definition, { via }: Site): Shape {
  const own = resolved(outline, declaration.shape());
  const returns = via === 'result' && own.members.size === 0 ? own.signatures[0]?.returns : undefined;
  return returns ? resolved(outline, returns) : own;
}

type Reaches = (privacy: number) => boolean;

/** Every reason that a use certainly does not fit a declaration. */
function misfits(definition: Definition, site: Site, reaches: Reaches): string[] {
  const { outline, declaration } = definition;
  const { member, args, value, typeArgs, implementer } = site;
  const whole = ownerAt(definition, site);
  const part = member === undefined ? whole : whole.members.get(member);
  if (!part) return [`uses \`${member}\`, which is gone`];
  const { privacy } = member === undefined || !part.privacy ? declaration.shape() : part;
  if (privacy && !reaches(privacy)) return ['is no longer visible there'];
  if (implementer) return misfitsImplementer(part, implementer);
  const shape = resolved(outline, part);
  const { generics } = member === undefined ? declaration.shape() : part;
  if (
    typeArgs !== undefined &&
    (typeArgs > generics.length || typeArgs < generics.filter(({ optional }) => !optional).length)
  )
    return [`gives ${count(typeArgs, 'type argument')} where it takes ${generics.length}`];
  if (value) return rejects(outline, shape, value).map((why) => `has ${why}`);
  // A variable of a type is a value, and not the type.
  const call: Site = declaration.shape().named ? { ...site, via: 'value' } : site;
  const tried = args ? shape.signatures.map((signature) => misfitsCall(outline, signature, call)) : [];
  return tried.every((reasons) => reasons.length > 0) ? (tried[0] ?? []) : [];
}

/** A nested type or module, as if it were declared by itself. */
function nested(definition: Definition, member = ''): Definition | undefined {
  const shape = definition.declaration.shape().members.get(member);
  return shape && { ...definition, declaration: { ...definition.declaration, shape: () => shape } };
}

/** Why a use that fitted the old declaration does not fit the new one. One that never fitted is not the change's fault. */
export function newMisfit(
  old: Definition,
  now: Definition,
  site: Site,
  reaches: Reaches = () => true,
  isSupplied: (member: string, given?: number) => boolean = () => false,
): string | undefined {
  if (site.inner !== undefined) {
    const [was, is] = [nested(old, site.member), nested(now, site.member)];
    if (was && is) return newMisfit(was, is, { ...site, member: site.inner, inner: undefined }, reaches, isSupplied);
    return site.via ? undefined : newMisfit(old, now, { line: site.line, member: site.member }, reaches, isSupplied);
  }
  const reasons = misfits(now, site, reaches);
  if (reasons.length === 0) return undefined;
  const earlier = misfits(old, site, reaches);
  // An implementer may get some members in a way that gate cannot see, and still lack a new one.
  if (site.implementer)
    return reasons.find((reason) => {
      const gone = site.implementer?.overrides?.find((name) => reason === goneFrom(name));
      return !earlier.includes(reason) && !(gone && isSupplied(gone));
    });
  if (earlier.length > 0) return undefined;
  const [was, is] = [ownerAt(old, site), ownerAt(now, site)];
  const [had, has] = [was, is].map(({ members }) => members.get(site.member ?? ''));
  const hasLeft = had && (!has || has.signatures.length < had.signatures.length);
  if (hasLeft && (had.overrides || isSupplied(site.member ?? ''))) return undefined;
  const isOutOfCount = (signature: Signature): boolean => signature.parameters.length !== site.args?.length;
  if (site.args && has?.signatures.every(isOutOfCount) && isSupplied(site.member ?? '', site.args.length))
    return undefined;
  const mayInherit =
    is.inferred !== '' || is.alternatives.length > 0 || (is.open && (was.form !== is.form || !is.structural));
  return site.member !== undefined && !is.members.has(site.member) && mayInherit ? undefined : reasons[0];
}
