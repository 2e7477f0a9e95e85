import { posix } from 'node:path';
import type { ImportedUse } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import type { Language } from '../language.ts';
import { TOP_LEVEL } from '../outline.ts';
import type { Shape } from '../shape.ts';
import { METHOD } from './packages.ts';
import { callable } from './shapes.ts';
import { receiverOf } from './types.ts';

// A Go type implements an interface by having its methods, and need not name it. So each method is indexed under its own name.

/** A type with this many of an interface's methods, signatures and all, does not have them by chance. */
const TELLING = 3;

/** A method's types, as they read in any package. */
const typesOf = ({ signatures: [first] }: Shape): string =>
  `${first?.parameters.map(({ shape, rest }) => (rest ? '...' : '') + shape.form)} ${first?.returns.form}`
    .replace(/\b\w+\.(?=\w)/g, '')
    .replaceAll('interface{}', 'any');

export const methodLink = (method: Node): ImportedUse => ({
  specifier: METHOD + method.get('name')?.text,
  name: TOP_LEVEL,
  site: { line: method.line, member: receiverOf(method)?.text, value: typesOf(callable(method)) },
});

export const implementers: Language['implementers'] = ({ path, name, old, now, users }, { sitesOf, read, shapeOf }) => {
  if (!old.form.startsWith('interface') || !now.form.startsWith('interface') || old.members.size === 0) return [];
  const types = new Map<
    string,
    { type: string; methods: Map<string, { path: string; line: number; types?: string }> }
  >();
  for (const member of new Set([...old.members.keys(), ...now.members.keys()]))
    for (const { path: file, site } of sitesOf(METHOD + member)) {
      const key = `${posix.dirname(file)} ${site.member}`;
      const found = types.get(key) ?? { type: site.member ?? '', methods: new Map() };
      types.set(key, found).get(key)?.methods.set(member, { path: file, line: site.line, types: site.value });
    }
  const near = new Set([path, ...users].map(posix.dirname));
  return [...types.values()].flatMap(({ type, methods }) => {
    const has = (member: string, shape: Shape | undefined): boolean =>
      !!shape && methods.get(member)?.types === typesOf(shape);
    const [first] = methods.values();
    // It may be part of the way to the new version.
    if (
      !first ||
      ![...old.members].every(
        ([member, was]) => has(member, was) || has(member, now.members.get(member)) || !now.members.has(member),
      )
    )
      return [];
    const isAsserted = new RegExp(`\\b_\\s+(\\w+\\.)?${name}\\s*=.*\\b${type}\\b`).test(read(first.path) ?? '');
    const matched = [...methods.keys()].filter((member) => old.members.has(member)).length;
    if (!isAsserted && (matched === 0 || (matched === 1 && !near.has(posix.dirname(first.path))))) return [];
    return [...now.members].flatMap(([member, shape]) => {
      if (has(member, shape)) return [];
      const own = methods.get(member);
      // What a type embeds may bring the method.
      const isCertain = (isAsserted || matched >= TELLING) && (!!own || !shapeOf(first.path, type)?.open);
      const why = own ? `${type}.${member} no longer matches it` : `${type} does not implement \`${member}\``;
      return [{ path: (own ?? first).path, line: (own ?? first).line, why, approximate: !isCertain || undefined }];
    });
  });
};
