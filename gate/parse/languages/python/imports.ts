import type { ImportedUse } from '../grammar/dialect.ts';
import type { Node } from '../grammar/node.ts';
import { type NameMention, siteOf } from '../grammar/walk.ts';
import { ALL, TOP_LEVEL } from '../outline.ts';
import { submodule } from './packages.ts';

/** How many names of `a.b.c.d.e` may be modules. */
const MAX_DEPTH = 6;

/** One name that an import statement binds. `local` is ALL for a star. */
export interface Bound {
  local: string;
  binding: { specifier: string; name: string };
  taken: ImportedUse;
  aliased: boolean;
}

const dotted = (node: Node | undefined): string => node?.text.replace(/[\s\\]/g, '') ?? '';

export function boundBy(statement: Node): Bound[] {
  const from = statement.get('module_name');
  if (statement.find('wildcard_import')) {
    const binding = { specifier: dotted(from), name: ALL };
    return [{ local: ALL, binding, taken: { ...binding, line: statement.line, as: [ALL] }, aliased: false }];
  }
  return statement.all('name').map((item): Bound => {
    const [name, alias] = [dotted(item.get('name') ?? item), item.get('alias')?.text];
    const [aliased, line] = [alias !== undefined, item.line];
    if (from) {
      const binding = { specifier: dotted(from), name };
      return { local: alias ?? name, binding, taken: { ...binding, line }, aliased };
    }
    const local = alias ?? name.replace(/\..*/, '');
    const binding = { specifier: aliased ? name : local, name: ALL };
    return { local, binding, taken: { specifier: name, name: TOP_LEVEL, line }, aliased };
  });
}

/**
 * What a chain that starts at an imported name takes. The text does not say which of its names are modules, so each may be, and
 * one that is none names no file.
 */
export function takenThrough({ specifier, name }: Bound['binding'], mention: NameMention): ImportedUse[] {
  const { chain } = mention;
  const own = name !== ALL || chain.length === 1 ? siteOf(mention, 0) : undefined;
  const taken: ImportedUse[] = own ? [{ specifier, name, site: own }] : [];
  let module = name === ALL ? specifier : submodule(specifier, name);
  for (const [index, { text }] of chain.slice(0, /^[A-Z]/.test(name) ? 2 : MAX_DEPTH).entries()) {
    if (index === 0) continue;
    const site = siteOf(mention, index);
    if (site) taken.push({ specifier: module, name: text, site, loose: index < chain.length - 1 || undefined });
    if (/^[A-Z]/.test(text)) break;
    module = submodule(module, text);
  }
  return taken;
}
