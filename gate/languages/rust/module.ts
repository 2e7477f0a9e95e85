import type { Module } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { ALL, type Export, TOP_LEVEL } from '../language.ts';
import { plainName } from './imports.ts';
import { bodyOf, type Item, isImport, itemsOf, marked, nameOf, privacyOf, typeChain } from './items.ts';
import { PRIVACY } from './keys.ts';
import { emptyNames, itemOf, type Names, referencesOf, targetsOf } from './names.ts';
import { type Brought, fill, namesOf, takenBy } from './scope.ts';
import { shapeOf } from './shapes.ts';

export interface RustModule extends Module {
  /** The scope that the walk of a declaration has reached. Between walks it is the file's. */
  names: Names;
}

const TEST = /^#\[(\w+::)*(rs)?test\b|^#\[cfg\((all\()?test\b/;
const HAS_CHILDREN = /\bmod\s+[\w#]+\s*;|\binclude!/;

/** An `impl` is part of its type. For a type from elsewhere, a trait's is part of whatever the file declares in its heading. */
function ownerOf(node: Node, { declared }: Names): string {
  const chain = typeChain(node.get('type'));
  const type = plainName(chain?.at(-1)?.text ?? '');
  if ((chain?.length === 1 && declared.has(type)) || (type && !node.get('trait'))) return type;
  const heading = `${node.get('trait')?.text} for ${node.get('type')?.text}`;
  return heading.split(/\W+/).find((word) => declared.has(word)) ?? `impl ${heading.replace(/\s+/g, ' ')}`;
}

/** The names that a glob of an enum or inline module of this file brings in. */
const namesInside = (item: Item): string[] =>
  bodyOf(item.node).flatMap((inner) => (inner.node.type === 'enum_variant' ? nameOf(inner.node) : namesOf(inner)));

export function moduleOf(root: Node): RustModule {
  const [names, items] = [emptyNames(), itemsOf(root.items)];
  const own = fill(names, items).map((brought): [Names, Brought] => [names, brought]);
  // Only the modules below a file can use what is private to it.
  const shown = HAS_CHILDREN.test(root.text) ? PRIVACY.own : PRIVACY.parent;
  const parts: Module['parts'] = new Map();
  const exports: Module['exports'] = new Map();
  const bindings: Module['bindings'] = new Map();
  const [stars, tests, extended] = [[] as string[], new Set<string>(), [] as NonNullable<Module['extended']>];
  const offer = (name: string, privacy: number, given: Export): void => {
    if (privacy <= shown) exports.set(name, privacy > 0 ? { ...given, hidden: true } : given);
  };

  for (const item of items.filter(({ node }) => !isImport(node))) {
    const { node, attributes } = item;
    const declared = node.type === 'impl_item' ? [ownerOf(node, names)] : namesOf(item);
    const isMacro = node.type === 'macro_definition';
    for (const name of declared.length > 0 ? declared : [TOP_LEVEL]) {
      const local = isMacro ? name.slice(0, -1) : name;
      parts.set(local, [...(parts.get(local) ?? []), ...attributes, node]);
      if (marked(item, TEST) && (node.text.includes('test]') || marked(item, /test[\](]/))) tests.add(local);
      if (isMacro) offer(name, marked(item, /macro_export/) ? 0 : PRIVACY.crate, { local });
      else if (node.type === 'macro_invocation' || node.type === 'foreign_mod_item') {
        if (name) offer(name, /\bpub\b/.test(node.text) ? PRIVACY.crate : PRIVACY.own, { local });
      } else if (name && node.type !== 'impl_item') offer(name, privacyOf(node), { local });
      else if (
        name &&
        !names.declared.has(name) &&
        !name.includes(' ') &&
        !extended.some((known) => known.local === name)
      ) {
        const path = typeChain(node.get('type'))?.map(({ text }) => plainName(text)) ?? [];
        for (const target of targetsOf(names, path)) extended.push({ local, ...itemOf(target.path) });
      }
    }
    if (node.type === 'mod_item' && /\bpub\S* use /.test(node.text)) {
      const inner = emptyNames(names, 1);
      for (const brought of fill(inner, bodyOf(node), [nameOf(node)]))
        if (brought.privacy < PRIVACY.own && !brought.module) own.push([inner, brought]);
    }
  }

  for (const [scope, { name, path, privacy, module }] of own) {
    if (module || name === '_' || (scope !== names && (exports.has(name) || parts.has(name)))) {
      if (module && !parts.has(name)) offer(name, privacy, { specifier: path.join('::'), name: ALL });
      continue;
    }
    const [target] = targetsOf(scope, path, 1, name !== ALL);
    const home = path.find((word) => word !== 'self' && word !== 'super') ?? '';
    const inside =
      !target && items.find(({ node }) => node.type !== 'impl_item' && !isImport(node) && nameOf(node) === home);
    if (name === ALL && inside)
      for (const inner of namesInside(inside)) exports.has(inner) || offer(inner, privacy, { local: home });
    else if (inside) offer(name, privacy, { local: home });
    else if (name === ALL) stars.push(...(privacy <= shown && target ? [target.path.join('::')] : []));
    else {
      const { specifier, name: item, at } = itemOf(target?.path ?? path);
      const whole = target?.path ?? path;
      // A variant, or a crate under another name, is nothing that gate can look up.
      const imported =
        at > 0 && at === whole.length - 1 && !target?.loose
          ? { specifier, name: item }
          : { specifier: whole.join('::'), name: ALL };
      if (scope === names) bindings.set(name, imported);
      offer(name, privacy, imported);
    }
  }
  for (const { local } of extended) exports.set(local, { local, hidden: true });

  return {
    names,
    parts,
    exports,
    bindings,
    stars,
    tests,
    extended,
    open: /\binclude!\s*\(\s*[^\s"]/.test(root.text),
    imports: () => own.flatMap(([scope, brought]) => takenBy(scope, brought, brought.privacy <= shown)),
    // The rules resolve each path as they meet it, while its scope is at hand.
    resolve: () => [],
    refer: (path) => referencesOf(names, path),
    shape: (name, nodes) => shapeOf(name, itemsOf(nodes), shown),
  };
}
