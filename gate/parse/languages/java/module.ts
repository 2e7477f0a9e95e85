import type { GrammarModule, ImportedUse } from '../grammar/dialect.ts';
import { Node } from '../grammar/node.ts';
import { required } from '../grammar/unparsed.ts';
import type { NameMention } from '../grammar/walk.ts';
import { ALL, type Reference, type Site, TOP_LEVEL } from '../outline.ts';
import { headerOf, isTypeName, type JavaImport, splitName } from './imports.ts';
import { shapeOf } from './shapes.ts';
import { isTypeDeclaration, nameOf, privacyOf } from './types.ts';

export const BUILT_IN =
  /^(var|String(Builder)?|Object|Class|System|Math|Integer|Long|Double|Float|Boolean|Character|Override|Deprecated|SuppressWarnings|Throwable|(Runtime|Illegal(Argument|State))?Exception)$/;

/** The use of a type in a package, or of what lies within it. `via` is set where the line does not spell the type. */
function take(
  { specifier, names }: Pick<JavaImport, 'specifier' | 'names'>,
  site: Site,
  how: NameMention['how'] = {},
): ImportedUse[] {
  const [name, member, inner, further] = names;
  return name ? [{ specifier, name, loose: true, site: { ...site, member, inner, ...(further ? {} : how) } }] : [];
}

export function moduleOf(root: Node): GrammarModule {
  const parts: GrammarModule['parts'] = new Map();
  const exports: GrammarModule['exports'] = new Map();
  for (const node of root.items.filter(({ type }) => type !== 'import_declaration')) {
    const local = isTypeDeclaration(node) ? nameOf(node) : TOP_LEVEL;
    parts.set(local, [...(parts.get(local) ?? []), node]);
    if (local !== TOP_LEVEL) exports.set(local, privacyOf(node) > 0 ? { local, hidden: true } : { local });
  }
  const heading = root.children.slice(
    0,
    root.children.findLastIndex(({ type }) => /^(import|package)_/.test(type)) + 1,
  );
  const { own, imports } = headerOf(
    '\n'.repeat(root.line - 1) + root.text.slice(0, (heading.at(-1)?.end ?? 0) - root.start),
  );
  const single = imports.filter(({ wildcard }) => !wildcard);
  const wildcards = imports.filter(({ wildcard }) => wildcard);
  const bindings: GrammarModule['bindings'] = new Map(
    single.map(({ specifier, names }) => [
      names.at(-1) ?? '',
      { specifier: [specifier, ...names].join('.'), name: ALL },
    ]),
  );

  function resolve({ chain, how, through }: NameMention): ImportedUse[] {
    const written = chain.map(({ text }) => text);
    const [head = ''] = written;
    const path = through?.member ? [...written, through.member] : written;
    const site: Site = { line: through?.line ?? (chain[1] ?? chain[0])?.line ?? 1, via: through?.via };
    if (parts.has(head)) return [];
    const imported = single.filter(({ names }) => names.at(-1) === head);
    if (imported.length > 0)
      return imported.flatMap(({ specifier, names }) =>
        take({ specifier, names: [...names, ...path.slice(1)] }, site, how),
      );
    if (BUILT_IN.test(head)) return [];
    const isType = isTypeName(head) || chain[0]?.type === 'type_identifier';
    const isQualified = !isTypeName(head) && written.some(isTypeName);
    const packages =
      isType && !isQualified ? [own, ...wildcards.flatMap(({ specifier, names }) => (names[0] ? [] : specifier))] : [];
    return [
      ...packages.flatMap((specifier) => take({ specifier, names: path }, site, how)),
      ...(isQualified ? take(splitName(path, 1), site, how) : []),
      ...wildcards.flatMap(({ specifier, names }) =>
        names[0] ? take({ specifier, names: [...names, ...path] }, { ...site, via: 'value' }, how) : [],
      ),
    ];
  }

  /** A name that stands for a member or a nested type is reached from the top-level type, which lies before the chain. */
  function refer(names: string[]): Reference[] {
    const [head = ''] = names;
    const taken = resolve({ chain: names.map((text) => Node.word(text, 0)), how: {} });
    const references = taken.map(({ specifier, name }) => ({
      specifier,
      name,
      loose: true,
      index: names.indexOf(name),
    }));
    // What is neither imported nor built in may be inherited, or a type parameter.
    return bindings.has(head) || BUILT_IN.test(head) ? references : [...references, { index: 0, name: head }];
  }

  const generated = imports.some(({ specifier }) => /^lombok\b/.test(specifier));
  return {
    refer,
    parts,
    exports,
    bindings,
    imports: () => imports.flatMap((found) => take(found, { line: found.line })),
    resolve,
    shape: (_, [node]) => shapeOf(required(node), generated),
    innerShape: (_, [node]) => shapeOf(required(node), generated, true),
  };
}
