import type { GrammarModule } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { ALL, type Export, TOP_LEVEL } from '../outline.ts';
import { plainName } from './imports.ts';
import { bodyOf, type Item, isImport, itemsOf, marked, nameOf, privacyOf, typeChain } from './items.ts';
import { PRIVACY } from './keys.ts';
import { emptyNames, itemOf, type Names, referencesOf, targetsOf } from './names.ts';
import { type Brought, fill, namesOf, takenBy } from './scope.ts';
import { shapeOf } from './shapes.ts';

export interface RustModule extends GrammarModule {
  /** The scope that the walk of a declaration has reached. Between walks it is the file's. */
  names: Names;
}

/** A module while it is being read. `shown` is the most private that another file can still use. */
interface Draft extends Required<Pick<RustModule, 'names' | 'parts' | 'exports' | 'bindings' | 'stars' | 'tests'>> {
  extended: NonNullable<GrammarModule['extended']>;
  shown: number;
}

const HAS_CHILDREN = /\bmod\s+[\w#]+\s*;|\binclude!/;

const isTest = (item: Item): boolean =>
  marked(item, /^#\[(\w+::)*(rs)?test\b/) ||
  (marked(item, /^#\[cfg\((all\()?test\b/) && /test[\](]/.test(item.node.text));

function offer({ exports, shown }: Draft, name: string, privacy: number, given: Export): void {
  if (privacy <= shown) exports.set(name, privacy > 0 ? { ...given, hidden: true } : given);
}

function addPart({ parts, tests }: Draft, local: string, item: Item): void {
  parts.set(local, [...(parts.get(local) ?? []), ...item.attributes, item.node]);
  if (isTest(item)) tests.add(local);
}

/** An `impl` is part of its type. For a type from elsewhere, a trait's is part of whatever the file declares in its heading. */
function addImpl(draft: Draft, item: Item): void {
  const { names, extended } = draft;
  const [trait, type] = [item.node.get('trait'), item.node.get('type')];
  const path = typeChain(type)?.map(({ text }) => plainName(text)) ?? [];
  const local = path.at(-1);
  if (local && path.length === 1 && names.declared.has(local)) addPart(draft, local, item);
  else if (local && !trait) {
    const targets = draft.parts.has(local) || names.declared.has(local) ? [] : targetsOf(names, path);
    extended.push(...targets.map((target) => ({ local, ...itemOf(target.path) })));
    addPart(draft, local, item);
  } else {
    const heading = `${trait?.text} for ${type?.text}`.replace(/\s+/g, ' ');
    addPart(draft, heading.split(/\W+/).find((word) => names.declared.has(word)) ?? `impl ${heading}`, item);
  }
}

/** A call such as `define_id!(UserId)` declares that name, if nothing else can have. */
function madeBy({ text }: Node, { declared, bindings, globs }: Names): string[] {
  const [, name] = /^[\w:]+!\s*[({[]\s*(?:pub\S*\s+)?([A-Z]\w*)/.exec(text) ?? [];
  return name && !declared.has(name) && !bindings.has(name) && globs.length === 0 ? [name] : [];
}

function addItem(draft: Draft, item: Item): void {
  const { node } = item;
  const isCall = node.type === 'macro_invocation';
  const declared = [...namesOf(item), ...(isCall ? madeBy(node, draft.names) : [])];
  if (declared.length === 0) addPart(draft, TOP_LEVEL, item);
  for (const name of declared) {
    const local = name.replace('!', '');
    // What a macro writes may be public, for all that gate can tell.
    const isUntold = isCall || node.type === 'foreign_mod_item' || node.type === 'macro_definition';
    addPart(draft, local, item);
    offer(draft, name, marked(item, /macro_export/) ? 0 : isUntold ? PRIVACY.crate : privacyOf(node), { local });
  }
}

/** The `pub use` lines of an inline module, which its file passes on for it. */
function passedBy({ node }: Item, outer: Names): [Names, Brought][] {
  if (node.type !== 'mod_item' || !/\bpub\S* use /.test(node.text)) return [];
  const names = emptyNames(outer, 1);
  const brought = fill(names, bodyOf(node), [nameOf(node)]);
  return brought.filter(({ privacy, module }) => privacy < PRIVACY.own && !module).map((found) => [names, found]);
}

const homeOf = (path: string[]): string => path.find((word) => word !== 'self' && word !== 'super') ?? ALL;

/** A `use` of what an enum or inline module of the file itself holds. Such a name stands for that whole declaration. */
function addOwnImport(draft: Draft, { name, path, privacy }: Brought): void {
  const local = homeOf(path);
  const holder = draft.parts.get(local)?.find(({ type }) => type === 'mod_item' || type === 'enum_item');
  const inside = name === ALL && holder ? bodyOf(holder) : [];
  const names = inside.flatMap((inner) => (inner.node.type === 'enum_variant' ? nameOf(inner.node) : namesOf(inner)));
  for (const own of name === ALL ? names : [name]) if (!draft.exports.has(own)) offer(draft, own, privacy, { local });
}

function addImport(draft: Draft, scope: Names, brought: Brought): void {
  const { name, path, privacy, module } = brought;
  const [target] = module ? [{ path, loose: true }] : targetsOf(scope, path, 1, name !== ALL);
  const isTaken = (module || scope !== draft.names) && (draft.exports.has(name) || draft.parts.has(name));
  if (name === '_' || isTaken) return;
  if (!target && draft.parts.has(homeOf(path))) addOwnImport(draft, brought);
  else if (name === ALL) draft.stars.push(...(target && privacy <= draft.shown ? [target.path.join('::')] : []));
  else {
    const whole = target?.path ?? path;
    const { at, ...item } = itemOf(whole);
    // A variant, or a crate under another name, is nothing that gate can look up.
    const imported =
      at > 0 && at === whole.length - 1 && !target?.loose ? item : { specifier: whole.join('::'), name: ALL };
    // A crate has its own name with or without `use`.
    if (scope === draft.names && !module && imported.specifier !== name) draft.bindings.set(name, imported);
    offer(draft, name, privacy, imported);
  }
}

export function moduleOf(root: Node): RustModule {
  const [names, items] = [emptyNames(), itemsOf(root.items)];
  const own = fill(names, items).map((brought): [Names, Brought] => [names, brought]);
  const imports = [...own, ...items.flatMap((item) => passedBy(item, names))];
  // Only the modules below a file can use what is private to it.
  const shown = HAS_CHILDREN.test(root.text) ? PRIVACY.own : PRIVACY.parent;
  const draft: Draft = {
    names,
    shown,
    parts: new Map(),
    exports: new Map(),
    bindings: new Map(),
    stars: [],
    tests: new Set(),
    extended: [],
  };
  for (const item of items) if (!isImport(item.node)) (item.node.type === 'impl_item' ? addImpl : addItem)(draft, item);
  for (const [scope, brought] of imports) addImport(draft, scope, brought);
  for (const { local } of draft.extended) draft.exports.set(local, { local, hidden: true });
  return {
    ...draft,
    open: /\binclude!\s*\(\s*[^\s"]/.test(root.text),
    imports: () => imports.flatMap(([scope, brought]) => takenBy(scope, brought, brought.privacy <= shown)),
    // The rules resolve each path as they meet it, while its scope is at hand.
    resolve: () => [],
    refer: (path) => referencesOf(names, path),
    innerShape: (name, nodes) => shapeOf(name, itemsOf(nodes), PRIVACY.own),
    shape(name, nodes) {
      const whole = shapeOf(name, itemsOf(nodes), shown);
      // An inline module that stands for the names passed on from it says nothing certain of them.
      const standsIn = nodes.at(-1)?.type === 'mod_item' && imports.some(([, { path }]) => homeOf(path) === name);
      return standsIn ? { ...whole, privacy: 0, open: true } : whole;
    },
  };
}
