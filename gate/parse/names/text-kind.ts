import {
  isComponent,
  isLockfile,
  isMigration,
  isProse,
  isScript,
  isSecretFile,
  isSource,
} from '../../base/repo/file-kind.ts';
import { blank, codeOnly } from '../languages/lexical.ts';

const TEMPLATE =
  /\.(x?html?|erb|haml|slim|liquid|twig|jinja2?|j2|njk|hbs|mustache|ejs|pug|h?eex|tmpl|tpl|gohtml|templ|cshtml|razor|aspx|a?xaml|jsp|ftl|phtml|blade\.php|mdx|mjml)$/i;
/** Config, notebooks, and files with no extension, such as a Makefile or a script in `bin/`. */
const DATA =
  /\.(ya?ml|toml|jsonc?|xml|ini|cfg|conf|properties|storyboard|xib|plist|ipynb)$|(^|\/)([^./]+|META-INF\/services\/.*)$/;
/** Other people's code, and what is made from the source or records its past. */
const NOT_OWN =
  /(^|\/)(vendor|third_party|Pods|site-packages|__snapshots__|alembic\/versions|\w+_migrations)\/|\.min\.\w+$/;

/** The extensions whose files share their names, under the one by which they are lexed. */
const FAMILIES: [family: string, paths: RegExp][] = [
  ['rb', /\.(rb|rake|ru|jbuilder|builder|gemspec)$|(^|\/)Rakefile$/],
  ['c', /\.([ch](pp|xx)?|cc|hh|mm?)$/],
  ['java', /\.(java|kts?|scala|groovy|gradle)$/],
  ['py', /\.pyi?$/],
  ['ex', /\.exs?$/],
  ['sh', /\.(ba)?sh$/],
  ['prisma', /\.prisma$/],
];

/** `template`, `data`, or a family of languages. Null for a file that is not searched, such as prose or a migration. */
export function familyOf(path: string): string | null {
  if (NOT_OWN.test(path) || isMigration(path) || isLockfile(path) || isProse(path) || isSecretFile(path)) return null;
  if (isScript(path) || isComponent(path)) return 'js';
  if (TEMPLATE.test(path)) return 'template';
  const family = FAMILIES.find(([, paths]) => paths.test(path))?.[0];
  return family ?? (isSource(path) ? path.slice(path.lastIndexOf('.') + 1) : DATA.test(path) ? 'data' : null);
}

export const isCode = (family: string | null): family is string =>
  !!family && family !== 'template' && family !== 'data';

/** A comment is cut short where another begins, so that many which never close cost no more than one. */
const MARKUP_COMMENT =
  /<!--(?:(?!<!--)[\s\S])*?-->|<%#[^%]*%>|\{#\s[^#]*#\}|\{\{--[^{]*?--\}\}|^[ \t]*(?:\/\/|# |\/?\*+ |-- ).*/gm;

/** A file's text twice over, with every offset where it was. */
export interface Lexed {
  /** Without comments and the insides of strings. */
  code: string;
  /** Without comments. */
  uncommented: string;
}

export function lex(path: string, family: string, text: string): Lexed {
  // In markup, code stands between quotes.
  if (!isCode(family) || isComponent(path) || family === 'sql') {
    const code = text.replace(MARKUP_COMMENT, blank);
    return { code, uncommented: code };
  }
  const code = codeOnly(`.${family}`, family === 'php' ? text.replace(/^[ \t]*#(?!\[).*/gm, blank) : text);
  const isDocstring = (at: number): boolean =>
    family === 'py' && /(^|\n)[ \t]*r?("""|''')$/.test(text.slice(Math.max(0, at - 40), at + 3));
  const uncommented = code.replace(/"\s*"/g, (blanked, at: number) =>
    isDocstring(at) ? blanked : text.slice(at, at + blanked.length),
  );
  return { code, uncommented };
}
