import { lineCounter } from '../../../base/text/line-numbers.ts';
import type { Language, SyntaxComparison } from '../language.ts';
import type { OutlineResult } from '../outline.ts';
import { accesses } from './accesses.ts';
import { filesFor, keysOf } from './keys.ts';
import { keysFor, readLayout } from './layout.ts';
import { outlineOf } from './outline.ts';
import { publishedAs } from './packages.ts';
import { readScript, readVersions, sameMeaning } from './script.ts';

const MAX_LENGTH = 2 ** 20;
/** Longer lines than this, on average, were not written by hand. */
const MINIFIED_LINE = 1000;

export function compareScripts(path: string, before: string | null, after: string): SyntaxComparison {
  const [old, now] = readVersions(path, before, after);
  const same = old !== null && !old.problem && !now.problem && sameMeaning(old, now);
  return { before: old?.problem, after: now.problem, same };
}

/** The code in a component file, on the lines where it stands. */
function embedded(text: string): string {
  return text.replace(
    /(<script\b[^>]*>)([\s\S]*?)<\/script>|^(---)(\r?\n[\s\S]*?\n)---|[^<\n]+|</g,
    (_, tag = '', code = '', _fence, matter = '') => tag.replace(/[^\n]/g, '') + code + matter,
  );
}

function read(path: string, text: string, withLines = true): OutlineResult {
  if (text.length > MAX_LENGTH) return { unread: 'is larger than 1 MiB' };
  if (text.length > 10 * MINIFIED_LINE && text.split('\n').length * MINIFIED_LINE < text.length)
    return { unread: 'is minified' };
  const script = /\.(vue|svelte|astro)$/i.test(path)
    ? readScript(`${path}.ts`, embedded(text))
    : readScript(path, text, withLines);
  return script.problem ? { unread: 'does not parse' } : { outline: outlineOf(script) };
}

function skim(text: string): { specifier: string; line: number }[] {
  const lineAt = lineCounter(text);
  const found = text.matchAll(/\b(?:from|import|require)\s{0,9}\(?\s{0,9}["'`]([^"'`\s]{1,300})["'`]/g);
  return [...found].map(({ 1: specifier = '', index }) => ({ specifier, line: lineAt(index) }));
}

/** What browsers and CommonJS have besides Node's globals, and the types that a project tends to declare for itself at first. */
const GLOBALS =
  /^(window|document|navigator|location|history|self|(local|session)Storage|(request|cancel)(AnimationFrame|IdleCallback)|\w*Observer|(HTML|SVG)\w*Element|File|WebSocket|require|module|exports|__(dir|file)name|Awaited|Omit|Pick|Partial|Required|Readonly|Record|Exclude|Extract|NonNullable|NoInfer|Parameters|ReturnType|(Async)?Iterable|PromiseLike|PropertyKey|RequestInit)$/;

export const language: Language = {
  read,
  skim,
  accesses,
  isBuiltIn: (name) => Object.hasOwn(globalThis, name) || GLOBALS.test(name),
  layout: readLayout,
  keysFor,
  keysOf,
  filesFor,
  vantage: () => '',
  publishedAs,
};
