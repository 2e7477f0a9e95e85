import type { GrammarModule, ImportedUse } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { required } from '../grammar/unparsed.ts';
import { type NameMention, siteOf } from '../grammar/walk.ts';
import { ALL, type Export, TOP_LEVEL } from '../outline.ts';
import { shapeOf } from './classes.ts';
import { type Bound, boundBy, takenThrough } from './imports.ts';
import { submodule } from './packages.ts';
import { namesOf, statementsOf } from './statements.ts';

/** The name of the code that runs only when the file is the program. */
const MAIN = '__main__';

export function moduleOf(root: Node, path: string): GrammarModule {
  const parts = new Map<string, Node[]>();
  const bound: Bound[] = [];
  const add = (name: string, node: Node): unknown => parts.get(name)?.push(node) ?? parts.set(name, [node]);
  for (const top of root.items) {
    if (/^if __name__ ==/.test(top.text)) add(MAIN, top);
    else
      for (const node of statementsOf(top)) {
        if (/^import(_from)?_statement$/.test(node.type)) bound.push(...boundBy(node));
        else for (const name of namesOf(node) ?? [TOP_LEVEL]) add(name, node);
      }
  }
  const listed = parts.get('__all__')?.flatMap(({ text }) => text.match(/(?<=["'])\w+(?=["'])/g) ?? []);
  const isPublic = (name: string): boolean => listed?.includes(name) ?? !name.startsWith('_');
  /** Every import can be imported in turn, and these are the ones that are meant to be. */
  const isOffered = ({ local, binding, aliased }: Bound): boolean =>
    !!listed?.includes(local) ||
    (aliased && local === binding.name) ||
    (/(^|\/)__init__\.pyi?$/.test(path) && binding.name !== ALL && isPublic(local));

  const stars = bound.filter(({ local }) => local === ALL).map(({ binding }) => binding.specifier);
  const byName = new Map<string, Bound[]>();
  const exports = new Map<string, Export>();
  for (const one of bound.filter(({ local }) => local !== ALL)) {
    byName.set(one.local, [...(byName.get(one.local) ?? []), one]);
    if (!exports.has(one.local)) exports.set(one.local, { ...one.binding, hidden: !isOffered(one) || undefined });
  }
  for (const local of parts.keys())
    if (local !== TOP_LEVEL && local !== MAIN) exports.set(local, { local, hidden: !isPublic(local) || undefined });

  const [used, called] = [new Set<string>(), new Set<string>()];
  function resolve(mention: NameMention): ImportedUse[] {
    if (mention.binding) return takenThrough(mention.binding, mention);
    const name = mention.chain[0]?.text ?? '';
    used.add(name);
    if (mention.chain.length === 1 && mention.how.args) called.add(name);
    const imported = new Map(byName.get(name)?.map(({ binding }) => [binding.specifier, binding]));
    if (imported.size > 0) return [...imported.values()].flatMap((binding) => takenThrough(binding, mention));
    const site = stars.length > 0 && !parts.has(name) ? siteOf(mention, 0) : undefined;
    return site ? [{ specifier: stars.join(' '), name, site, loose: true }] : [];
  }

  function importsOf(one: Bound): ImportedUse[] {
    const { local, binding, taken } = one;
    if (local === ALL) return [taken];
    const implied = (used.has(local) && !isOffered(one)) || undefined;
    const passed = (specifier: string): ImportedUse[] =>
      implied ? [] : [{ specifier, name: ALL, line: taken.line, as: [local] }];
    if (binding.name === ALL) return [taken, ...(one.aliased ? passed(binding.specifier) : [])];
    // `from a import b` may import the module `a.b`.
    const module = submodule(binding.specifier, binding.name);
    const asModule =
      /^[A-Z]/.test(binding.name) || called.has(local)
        ? []
        : [{ ...taken, specifier: module, name: TOP_LEVEL }, ...passed(module)];
    return [{ ...taken, as: [local], implied }, ...asModule];
  }

  return {
    parts,
    exports,
    bindings: new Map([...byName].map(([local, [first]]) => [local, required(first).binding])),
    stars,
    open: parts.has('__getattr__') || /\bglobals\(\)(\.update|\[.*\] =)/.test(root.text),
    imports: () => bound.flatMap(importsOf),
    resolve,
    shape: (name) => shapeOf(name, parts),
  };
}
