import { lineCounter } from '../../../base/text/line-numbers.ts';
import type { Language, SyntaxComparison } from '../language.ts';
import type { OutlineResult } from '../outline.ts';
import { accesses } from './accesses.ts';
import { isFromPackage } from './auto-imports.ts';
import { splitComponent, withMarkup } from './components.ts';
import { readLayout } from './layout.ts';
import { outlineOf } from './outline.ts';
import { publishedAs } from './packages.ts';
import { autoImportsAt, filesFor, gap, keysFor, keysOf, looksLocal } from './resolve.ts';
import { readScript, readVersions, sameMeaning } from './script.ts';

const MAX_LENGTH = 2 ** 20;
/** Longer lines than this, on average, were not written by hand. */
const MINIFIED_LINE = 1000;

export function compareScripts(path: string, before: string | null, after: string): SyntaxComparison {
  const [old, now] = readVersions(path, before, after);
  const same = old !== null && !old.problem && !now.problem && sameMeaning(old, now);
  return { before: old?.problem, after: now.problem, same };
}

function read(path: string, text: string, withLines = true): OutlineResult {
  if (text.length > MAX_LENGTH) return { unread: 'is larger than 1 MiB' };
  if (text.length > 10 * MINIFIED_LINE && text.split('\n').length * MINIFIED_LINE < text.length)
    return { unread: 'is minified' };
  const component = /\.(vue|svelte|astro|mdx)$/i.test(path) ? splitComponent(path, text) : undefined;
  const script = component
    ? readScript(`${path}.${component.extension}`, component.script)
    : readScript(path, text, withLines);
  if (script.problem) return { unread: 'does not parse' };
  return { outline: component ? withMarkup(path, text, component, outlineOf(script)) : outlineOf(script) };
}

function skim(text: string): { specifier: string; line: number }[] {
  const lineAt = lineCounter(text);
  const found = text.matchAll(/\b(?:from|import|require)\s{0,9}\(?\s{0,9}["'`]([^"'`\s]{1,300})["'`]/g);
  return [...found].map(({ 1: specifier = '', index }) => ({ specifier, line: lineAt(index) }));
}

/** What browsers and CommonJS have besides Node's globals, and the types that a project tends to declare for itself at first. */
const GLOBALS =
  /^(window|document|navigator|location|history|self|(local|session)Storage|(request|cancel)(AnimationFrame|IdleCallback)|\w*Observer|(HTML|SVG)\w*Element|File|WebSocket|require|module|exports|__(dir|file)name|Awaited|Omit|Pick|Partial|Required|Readonly|Record|Exclude|Extract|NonNullable|NoInfer|Parameters|ReturnType|(Async)?Iterable|PromiseLike|PropertyKey|RequestInit|React)$/;

export const language: Language = {
  read,
  skim,
  accesses,
  isBuiltIn(name, _, path, files) {
    const auto = autoImportsAt(path, files);
    return Object.hasOwn(globalThis, name) || GLOBALS.test(name) || (!!auto && isFromPackage(auto, name, files.read));
  },
  hasAutoImports: (path, files) => !!autoImportsAt(path, files)?.exporters[0],
  looksLocal,
  gap,
  layout: readLayout,
  keysFor,
  keysOf,
  filesFor,
  vantage: () => '',
  publishedAs,
};
