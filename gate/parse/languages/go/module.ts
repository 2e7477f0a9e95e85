import type { GrammarModule, ImportedUse } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { type NameMention, siteOf } from '../grammar/walk.ts';
import { ALL, type Export, TOP_LEVEL } from '../outline.ts';
import { BUILT_IN } from './built-in.ts';
import { methodLink } from './implementers.ts';
import { OWN, OWN_TESTS } from './packages.ts';
import { shapeOf } from './shapes.ts';
import { receiverOf, specsOf } from './types.ts';

/** What a package is called by convention. Only its own files can say for certain. */
const likelyName = (specifier: string): string =>
  (
    specifier
      .replace(/[./]v\d+$/, '')
      .split('/')
      .at(-1) ?? ''
  ).replace(/^go-|[-.]go$|-/g, '');

function namesOf(node: Node): string[] {
  if (node.type === 'method_declaration') return [receiverOf(node)?.text ?? TOP_LEVEL];
  return node
    .all('name')
    .map(({ text }) => (text === '_' || (text === 'init' && node.type === 'function_declaration') ? TOP_LEVEL : text));
}

export function moduleOf(root: Node): GrammarModule {
  const parts = new Map<string, Node[]>();
  const bindings: GrammarModule['bindings'] = new Map();
  const [dotted, unnamed, effects]: [string[], string[], ImportedUse[]] = [[], [], []];
  let own = OWN;
  for (const node of root.items.flatMap(specsOf)) {
    if (node.type === 'package_clause') own = node.text.endsWith('_test') ? OWN_TESTS : OWN;
    else if (node.type === 'import_spec') {
      const [specifier, alias] = [node.get('path')?.text.slice(1, -1) ?? '', node.get('name')?.text];
      if (alias === '.') dotted.push(specifier);
      else if (alias === '_') effects.push({ specifier, name: TOP_LEVEL, line: node.line });
      else bindings.set(alias ?? likelyName(specifier), { specifier, name: ALL });
      if (!alias) unnamed.push(specifier);
      if (alias === '_') parts.set(TOP_LEVEL, [...(parts.get(TOP_LEVEL) ?? []), node]);
    } else for (const name of namesOf(node)) parts.get(name)?.push(node) ?? parts.set(name, [node]);
  }
  // A file may hold methods of a type that another declares, and is then a user of that type as well.
  const isDeclared = (name: string): boolean => !!parts.get(name)?.some(({ type }) => type !== 'method_declaration');
  const exports = new Map<string, Export>();
  for (const local of parts.keys())
    if (local !== TOP_LEVEL)
      exports.set(local, {
        local,
        adds: !isDeclared(local) || undefined,
        hidden: local[0] === local[0]?.toLowerCase() || undefined,
      });
  let misnamed: string[] | undefined;

  function resolve(mention: NameMention): ImportedUse[] {
    const take = (specifier: string, index: number): ImportedUse[] => {
      const site = siteOf(mention, index);
      return site ? [{ specifier, name: mention.chain[index]?.text ?? '', loose: true, site }] : [];
    };
    const name = mention.chain[0]?.text ?? '';
    const imported = bindings.get(name);
    if (imported && mention.chain[1]) return take(imported.specifier, 1);
    if (isDeclared(name) || BUILT_IN.test(name)) return [];
    // Go allows no unused import, so one whose likely name is never used has another.
    misnamed ??= unnamed.filter(
      (specifier) =>
        !new RegExp(`(?<![\\w./"])${likelyName(specifier).replace(/\W/g, '')}\\.\\p{Lu}`, 'u').test(root.text),
    );
    return [
      ...[own, ...dotted].flatMap((specifier) => take(specifier, 0)),
      ...misnamed.flatMap((specifier) => take(specifier, 1)),
    ];
  }

  const imports = (): ImportedUse[] => [
    ...effects,
    ...root.items.filter(({ type }) => type === 'method_declaration').map(methodLink),
  ];
  return { parts, exports, bindings, imports, resolve, shape: shapeOf };
}
