import { isInstalled, loadBundle } from '../../base/loader/bundles.ts';
import type { JavaScriptBundle, Language } from './language.ts';

export interface LanguageEntry {
  name: string;
  /** Set for those that are read with tree-sitter: the name as people write it. */
  title?: string;
  /** Files that can import or be imported. */
  sources: RegExp;
  /** Those of them whose types a compiler checks. */
  typed?: RegExp;
  /** Files that decide what an import means. */
  configs: RegExp;
  /** Null when its bundle is not installed. */
  load(): Language | null;
}

export const loadJavaScript = (): JavaScriptBundle | null => loadBundle('javascript');

/** A language that is read with tree-sitter. */
function withGrammar(name: string, sources: RegExp, configs: RegExp): LanguageEntry {
  let language: Language | null | undefined;
  const load = (): Language | null =>
    (isInstalled('tree-sitter.wasm') &&
      isInstalled(`tree-sitter-${name}.wasm`) &&
      loadBundle<{ language: Language }>(name)?.language) ||
    null;
  return {
    name,
    title: name.replace(/^./, (letter) => letter.toUpperCase()),
    sources,
    configs,
    load: () => (language ??= load()),
  };
}

/** A new language is one bundle that exports a `Language`, and one entry here. */
export const LANGUAGES: LanguageEntry[] = [
  {
    name: 'javascript',
    sources: /\.([cm]?[jt]sx?|vue|svelte|astro|mdx)$/i,
    typed: /\.[cm]?tsx?$/i,
    configs: /(^|\/)((package|[tj]sconfig[^/]*)\.json|(auto-imports?|components)\.d\.ts)$/,
    load: () => loadJavaScript()?.language ?? null,
  },
  withGrammar(
    'python',
    /^(?!(.*\/)?site-packages\/).*\.pyi?$/,
    /^(?!(.*\/)?site-packages\/)(.*\/)?(pyproject\.toml|setup\.(cfg|py)|pytest\.ini|pyrightconfig\.json)$/,
  ),
  withGrammar('go', /^(?!(.*\/)?vendor\/).*\.go$/, /(^|\/)go\.mod$/),
  withGrammar('rust', /\.rs$/, /(^|\/)Cargo\.toml$/),
  withGrammar('java', /\.java$/, /(^|\/)(pom\.xml|build\.gradle(\.kts)?)$/),
];

export const languageOf = (path: string): LanguageEntry | undefined =>
  LANGUAGES.find(({ sources }) => sources.test(path));

export const hasGrammar = (path: string): boolean => languageOf(path)?.title !== undefined;

export const isTyped = (path: string): boolean => LANGUAGES.some(({ typed }) => typed?.test(path));

export const hasParsers = (): boolean => LANGUAGES.some(({ name }) => isInstalled(`${name}.cjs`));
