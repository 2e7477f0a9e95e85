import type { ImportedUse } from '../grammar/dialect.ts';
import { ALL } from '../outline.ts';
import { type Leaf, leavesOf, moduleIn, type Path, statementsIn } from './imports.ts';
import { declaredIn, type Item, isImport, nameOf, privacyOf } from './items.ts';
import { FILE, PRIVACY } from './keys.ts';
import { itemOf, type Names, takenAt, targetsOf } from './names.ts';

/** A name that a scope takes from another file: the leaf of a `use`, or a `mod x;`, whose path is then already its file's. */
export interface Brought extends Leaf {
  privacy: number;
  module?: boolean;
}

function broughtBy({ node, attributes }: Item, inline: string[]): Brought[] {
  const { text, line, type } = node;
  const child = (name: string, privacy: number, at: number, path: Path = ['self', ...inline, name]): Brought[] => [
    { name, path, privacy, line: at, module: true },
  ];
  const used = (statement: { text: string; line: number }): Brought[] =>
    leavesOf(statement.text, statement.line).map((leaf) => ({ ...leaf, privacy: privacyOf(statement) }));
  if (isImport(node)) return used(node);
  if (type === 'mod_item' && text.endsWith(';')) {
    const files = attributes.flatMap((attribute) => /\bpath\s*=\s*"([^"]+)"/.exec(attribute.text)?.[1] ?? []);
    return (files.length > 0 ? files : [undefined]).flatMap((file) =>
      child(nameOf(node), privacyOf(node), line, file ? [FILE + [...inline, file].join('/')] : undefined),
    );
  }
  if (type !== 'macro_invocation') return [];
  const included = /^include!\s*\(\s*"([^"]+)"/.exec(text)?.[1];
  if (included) return [{ name: ALL, path: [FILE + included], privacy: 0, line }];
  return statementsIn(text, line).flatMap((statement) => {
    const name = moduleIn(statement.text);
    return name ? child(name, privacyOf(statement), statement.line) : used(statement);
  });
}

export function namesOf({ node }: Item): string[] {
  if (node.type === 'macro_invocation') return declaredIn(node);
  if (node.type === 'macro_definition') return [`${nameOf(node)}!`];
  if (node.type === 'foreign_mod_item') return (node.get('body')?.items ?? []).map(nameOf).filter(Boolean);
  return node.type.endsWith('_item') && node.type !== 'impl_item' ? [nameOf(node)].filter(Boolean) : [];
}

/** Enters the items of a scope, which are known throughout it. `inline` names the modules around it in its file. */
export function fill(names: Names, items: Item[], inline: string[] = []): Brought[] {
  return items.flatMap((item) => {
    const brought = broughtBy(item, inline);
    for (const { name, path, module } of brought) {
      if (name === ALL) names.globs.push(path);
      else (module ? names.modules : names.bindings).set(name, path);
    }
    if (!brought[0]?.module || item.node.type !== 'mod_item')
      for (const name of namesOf(item)) names.declared.add(name);
    return brought;
  });
}

/** What an import takes. `passes` says whether it is the file's to pass on, and then if only to the modules below it. */
export function takenBy(names: Names, { name, path, line, module, privacy }: Brought, passes: boolean): ImportedUse[] {
  // Private imports and `mod` lines are everywhere, and are followed only when a use could break.
  const passing = passes && name !== '_' ? { as: [name], implied: module || privacy === PRIVACY.own } : {};
  return (module ? [{ path }] : targetsOf(names, path, 1, name !== ALL)).flatMap((target): ImportedUse[] => {
    const { specifier, name: item, at } = itemOf(target.path);
    const isItem = at > 0 && item !== 'super' && (name !== ALL || /^[A-Z]/.test(item));
    if (module || !isItem) return [{ specifier: target.path.join('::'), name: ALL, line, as: [], ...passing }];
    const [own, ...others] = takenAt(target, { line });
    const isWhole = at === target.path.length - 1 && name !== ALL;
    return own && isWhole
      ? [{ specifier, name: item, loose: target.loose, line, ...passing }, ...others]
      : [own ?? [], others].flat();
  });
}
