import { lazy } from '../../../base/memo.ts';
import { lineCounter } from '../../../base/text/line-numbers.ts';
import { callReader } from '../calls.ts';
import { blank } from '../lexical.ts';
import { ALL, AUTO_IMPORT, type Import, type Outline, type Site } from '../outline.ts';
import { argumentsIn } from './accesses.ts';

// Vue, Svelte, Astro and MDX files hold a script among markup. The script is parsed, and the markup is searched for its names.

/** An attribute's value can hold `>`, as in `generic="T extends Array<string>"`. */
const BLOCK =
  /<!--[\s\S]*?(?:-->|$)|<(script|style)(?=[\s>])((?:"[^"]*"|'[^']*'|[^>"']){0,2000})(?<!\/)>([\s\S]*?)(?:<\/\1\s*>|$)/g;
const FRONT_MATTER = /^(\s*---)(\r?\n[\s\S]*?\n)---/;
const FENCE = /^ *(```+|~~~+)[\s\S]*?(?:^ *\1|(?![\s\S]))/gm;
const PARAGRAPH = /(?:^[ \t]*\S.*(?:\r?\n|$))+/gm;
/** Inline code, an escaped brace or a comment, none of which is an expression. */
const MDX_TEXT = /`[^`\n]*`|\\[{}]|\{\/\*[^*]*\*\/\}|<!--[^>]*>/g;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;

interface Component {
  /** Each stands on the lines where it does in the file. */
  script: string;
  markup: string;
  /** That under which the script is parsed. */
  extension: string;
}

/** In MDX, a paragraph that starts with `import` or `export` is code. */
function splitMdx(text: string): Component {
  const prose = text.replace(FRONT_MATTER, blank).replace(FENCE, blank);
  const keeping = (code: boolean): string =>
    prose.replace(PARAGRAPH, (part) => (/^(import|export) /.test(part) === code ? part : blank(part)));
  return { script: keeping(true), markup: keeping(false).replace(MDX_TEXT, blank), extension: 'jsx' };
}

export function splitComponent(path: string, text: string): Component {
  if (/\.mdx$/i.test(path)) return splitMdx(text);
  let [script, extension] = ['', 'ts'];
  const keep = (code: string, at: number): void => {
    script += blank(text.slice(script.length, at)) + code;
  };
  const body = text.replace(FRONT_MATTER, (all, fence: string, code: string) => {
    keep(code, fence.length);
    return blank(all);
  });
  const markup = body.replace(BLOCK, (all, tag = '', attributes = '', code = '', at = 0) => {
    if (/\blang=["']?[jt]sx/.test(attributes)) extension = 'tsx';
    const isCode = tag === 'script' && !/\btype=["']?(?!["']|module|\w+\/(java|type)script)/.test(attributes);
    if (isCode) keep(code, at + tag.length + attributes.length + 2);
    return blank(all);
  });
  return { script, markup, extension };
}

/** The markup, with all but its expressions blanked. */
function expressionsIn(path: string, markup: string): string {
  const code = (expression: string): string =>
    expression
      .replace(STRING, (text) => `"${blank(text.slice(2))}"`)
      .replace(/`[^`]*`/g, (text) => text.replace(/(\$\{[^}]*\})|[^\n]/g, (all, inner) => inner ?? blank(all)));
  if (/\.vue$/i.test(path))
    return markup.replace(
      /(\{\{(?:[^{]|\{(?!\{)){0,4000}?\}\})|(\s(?:v-|[:@#])[^\s="<>]{0,200}=")([^"]*)|[^\s{]+|\{/g,
      (all, braced, name, value) =>
        braced ? code(braced) : name ? `${blank(name.slice(0, -1))};${code(value)}` : blank(all),
    );
  let depth = 0;
  return markup.replace(/[{}]|[^{}]+/g, (part) => {
    depth = Math.max(0, depth + Number(part === '{') - Number(part === '}'));
    return depth > 0 ? code(part) : blank(part);
  });
}

/** Where markup declares variables: loops, slots, and the parameters of an arrow function. */
const DECLARING =
  /v-for="[^"]{0,300}?\s(?:in|of)\s|(?:v-slot|\s#)[^\s="]{0,99}="[^"]*| as (?<=\{#each [^}]{0,300})(?:\{[^}]{0,300}\})?[^}]{0,300}|(?:\{:then|\{:catch|\{@const|\{#snippet|let:)[^=}]{0,300}|(?:\([^()]{0,300}\)|(?<![\w$])[\w$]+) ?=>/g;
const NAME = /(?<![\w$#@]|[^.]\.)[A-Za-z_$][\w$]*(?![\w$])/g;

/** The uses of each name in the markup, but for those that it declares itself. */
function sitesIn(path: string, markup: string): Map<string, Site[]> {
  const code = expressionsIn(path, markup);
  const declared = new Set(markup.match(DECLARING)?.flatMap((text) => text.match(NAME) ?? []));
  const [lineAt, callAt] = [lineCounter(code), callReader(code, (inside) => ({ args: argumentsIn(inside) }))];
  const sites = new Map<string, Site[]>();
  const add = (name: string, site: Site): unknown => sites.get(name)?.push(site) ?? sites.set(name, [site]);
  for (const { 0: name, index } of code.matchAll(NAME)) {
    const end = index + name.length;
    const isKey = code[end] === ':' && /[{,]\s*$/.test(code.slice(Math.max(0, index - 200), index));
    if (isKey || declared.has(name)) continue;
    const [rest = '', member, call] = /^(?:\??\.([\w$]+))?(\()?/.exec(code.slice(end, end + 200)) ?? [];
    add(name, { line: lineAt(index), member, ...(call ? callAt(end + rest.length) : { passed: true }) });
  }
  return sites;
}

/** The outline of a component's script, with the uses that its markup makes of the script's names. */
export function withMarkup(path: string, text: string, { script, markup }: Component, outline: Outline): Outline {
  // Without `setup`, a Vue template sees the component's options and not the script's names.
  if (/\.vue$/i.test(path) && script.trim() !== '' && !/<script\s[^>]*\bsetup\b/.test(text)) return outline;
  const sites = lazy(() => sitesIn(path, markup));
  /** A name that the script has as a key may be a prop, which the markup sees too. */
  const mayBeProp = (name: string): boolean =>
    !outline.declarations.has(name) && new RegExp(`(?<![\\w$.])${name.replaceAll('$', '\\$')}\\??[:'"]`).test(script);

  function imports(automatic = false): Import[] {
    const found = outline.imports(automatic).map((taken) => ({ ...taken }));
    for (const [local, own] of sites()) {
      const declared = outline.declarations.get(local);
      const isFree = automatic && !declared && !mayBeProp(local);
      const source = isFree ? { specifier: AUTO_IMPORT, name: local, loose: true } : declared?.imported;
      if (!source || source.name === ALL) continue;
      const known = found.find(({ specifier, name }) => specifier === source.specifier && name === source.name);
      if (known) known.sites = [...known.sites, ...own];
      else found.push({ ...source, sites: own });
    }
    return found;
  }

  // Astro's expressions hold more markup, and props whose type is declared elsewhere can have any name.
  const approximate = /\.astro$/i.test(path) || /\bdefineProps[<(]\w/.test(script) || undefined;
  const ownUses: Outline['ownUses'] = (name) => [
    ...outline.ownUses(name),
    ...(mayBeProp(name) ? [] : (sites().get(name) ?? [])).map((site) => (site.args ? site : { ...site, approximate })),
  ];
  return { ...outline, imports, ownUses, classic: false };
}
