import { posix } from 'node:path';
import { isComponent } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { besides } from '../../judge/evidence/leftovers.ts';
import { type Dependents, inOrder } from '../../parse/graph/dependents.ts';
import { textIn } from '../../parse/graph/files.ts';
import { hasGrammar, languageOf } from '../../parse/languages/index.ts';
import { type DefinedName, definitionsIn } from '../../parse/names/definitions.ts';
import { gapsOf, searchNames, symbolOf } from '../../parse/names/search.ts';
import { familyOf, isCode, lex } from '../../parse/names/text-kind.ts';

/** What a file offers under the symbol, or else at its top level. */
function namesOf({ root }: Project, path: string, symbol: string | undefined): DefinedName[] {
  const family = familyOf(path);
  const all = isCode(family) ? definitionsIn(path, family, lex(path, family, textIn(root, path) ?? '')) : [];
  const defined = [...new Map(all.map((found) => [symbolOf(found), found])).values()];
  if (symbol === undefined) return defined.filter(({ owner, hidden }) => !hidden && !owner);
  const named = defined.filter((found) => found.name === symbol || symbolOf(found) === symbol);
  const [name = '', owner] = symbol.split('.').reverse();
  return named.length > 0 || name === 'default' ? named : [{ name, owner, path }];
}

/** Adds to the index's answer the places where the text has the name, so that an empty answer rests on both. */
export function withMentions(
  project: Project,
  path: string,
  symbol: string | undefined,
  found: Dependents,
): Dependents {
  const listed = new Set(found.dependents.map((use) => use.path));
  // A script or a page is used by its file's name.
  const file = symbol === undefined && listed.size === 0 ? [{ name: posix.basename(path), path }] : [];
  // Outside scripts, a use with no import that the index reads is rare, and is looked for only before saying that there is none. But
  // a member is often used with none: through an interface, a base class, or a value of no declared type.
  const isIndexed = (user: string): boolean =>
    listed.size > 0 && hasGrammar(path) && languageOf(user) === languageOf(path);
  const skips = ({ owner }: DefinedName, user: string): boolean =>
    user === path
      ? symbol === undefined || (!!languageOf(path) && !isComponent(path))
      : !isComponent(user) && (listed.has(user) || (isIndexed(user) && !owner));
  const names = [...namesOf(project, path, symbol), ...file];
  const search = searchNames(project, new Map(), names, { present: true, skips });
  const dependents = inOrder([...found.dependents, ...besides(search.places, found.dependents)]);
  const gaps = [...gapsOf(search), ...(dependents.length === 0 ? search.unsure : [])];
  return { ...found, dependents, missing_evidence: [...found.missing_evidence, ...gaps] };
}
