import { posix } from 'node:path';
import { cached, remembered } from '../../base/memo.ts';
import { type LanguageEntry, languageOf } from '../languages/index.ts';
import type { Files, Language, ReadFile } from '../languages/language.ts';
import { ALL, type Declaration, type Outline, type OutlineResult, type Site } from '../languages/outline.ts';
import { type ImportLink, importsIn, linksOf, readSafely } from './links.ts';
import type { Store } from './store.ts';
import { layoutIn } from './update.ts';
import { type Overlay, type Worktree, worktreeAt } from './worktree.ts';

export interface Definition {
  path: string;
  outline: Outline;
  declaration: Declaration;
}

/** `opaque`: it may well exist, in a place that gate cannot look into. */
export type Resolution = Definition | 'opaque' | undefined;

/** A star does not pass JavaScript's default export on. Elsewhere that is a name like any other. */
export const isDefault = (path: string, name: string): boolean =>
  name === 'default' && languageOf(path)?.name === 'javascript';

/** The worktree as it is on disk, but for the files in `overlay`, which stand as they would before or after a change. */
export class SourceView {
  store: Store | null = null;
  readonly text: ReadFile;
  private readonly worktree: Worktree;
  private readonly links = new Map<string, ImportLink[]>();
  private readonly resolved = new Map<string, string[]>();
  private readonly supplied = new Map<string, boolean>();
  private readonly found = new Map<string, Resolution>();

  constructor(
    readonly root: string,
    readonly overlay: Overlay = new Map(),
    private readonly withLines = true,
  ) {
    this.worktree = worktreeAt(root, overlay);
    this.text = this.worktree.read;
  }

  /** Forgets what was worked out from another index, or from none. */
  use(store: Store | null): void {
    this.store = store;
    for (const known of [this.links, this.resolved, this.supplied, this.found]) known.clear();
  }

  reading = remembered((path): OutlineResult | undefined => {
    const language = languageOf(path)?.load();
    const text = language ? this.text(path) : null;
    return language && text !== null ? readSafely(language, path, text, this.withLines) : undefined;
  });

  /** The worktree as the language of a file sees it. */
  files(path: string): Files {
    const entry = languageOf(path) as LanguageEntry;
    const layout: Files['layout'] = () =>
      this.store ? layoutIn(this.store, entry) : (entry.load() as Language).layout([], this.text);
    return { layout, ...this.worktree };
  }

  keysOf(path: string): string[] {
    return languageOf(path)?.load()?.keysOf(path, this.files(path)) ?? [];
  }

  /** The files that the best of these keys stands for. There are two when declarations lie beside code. */
  resolve({ from, keys, loose }: Pick<ImportLink, 'from' | 'keys' | 'loose'>): string[] {
    if (loose) return keys.flatMap((key) => this.resolve({ from, keys: [key] }));
    const language = languageOf(from)?.load();
    const vantage = language?.vantage?.(from, keys) ?? posix.dirname(from);
    return cached(this.resolved, [vantage, ...keys].join('\0'), () => {
      for (const group of keys.flatMap((key) => language?.filesFor(key, this.files(from), from) ?? [])) {
        const files = group.filter(this.worktree.exists);
        if (files.length > 0) return files;
      }
      return [];
    });
  }

  /** What an import finds. A loose one looks in each of its files that may have the name. */
  reached(link: Pick<ImportLink, 'from' | 'keys' | 'loose'>, name: string): Resolution {
    const files = this.resolve(link);
    let result: Resolution;
    for (const path of link.loose ? files.filter((file) => this.mayExport(file, name)) : files.slice(0, 1)) {
      const found = this.lookup(path, name);
      if (typeof found !== 'object') result ??= found;
      else if (!found.outline.exports.get(name)?.adds) return found;
    }
    return result;
  }

  /** Whether a member that has left a type's declaration is still to be had from another file, or an overload for `given` arguments. */
  supplies(path: string, type: string, member: string, given?: number): boolean {
    const language = languageOf(path)?.load();
    const ask = (): boolean | undefined =>
      given === undefined
        ? language?.supplies?.(type, member, path, this.files(path))
        : language?.inheritsOverload?.(type, member, given, path, this.files(path));
    return cached(this.supplied, [path, type, member, given].join('\0'), () => ask() ?? false);
  }

  /** A barrel or a package can have hundreds of files, and reading one is far cheaper than parsing it. */
  private mayExport(path: string, name: string): boolean {
    const text = this.text(path);
    const stars = languageOf(path)?.load()?.starPattern ?? /export\s*(type\s*)?\*|\bexports\b/;
    return text === null || text.includes(name) || stars.test(text);
  }

  linksFrom(path: string): ImportLink[] {
    return cached(this.links, path, () => {
      const [language, reading] = [languageOf(path)?.load(), this.reading(path)];
      if (!language || !reading) return [];
      const files = this.files(path);
      return linksOf(language, files, path, importsIn(language, files, path, this.text(path) ?? '', reading));
    });
  }

  keysFor(from: string, specifier: string): string[] {
    return languageOf(from)?.load()?.keysFor(this.files(from).layout, from, specifier) ?? [];
  }

  /** Whether the language has a name of its own for this use, once nothing declares it. */
  isBuiltIn(path: string, name: string, site: Site): boolean {
    return languageOf(path)?.load()?.isBuiltIn(name, site, path, this.files(path)) ?? false;
  }

  /** The file that a specifier in `from` stands for. */
  target(from: string, specifier: string): string | 'opaque' | undefined {
    if (!languageOf(from)?.load()) return 'opaque';
    const [path] = this.resolve({ from, keys: this.keysFor(from, specifier) });
    return path ?? (specifier.startsWith('.') ? undefined : 'opaque');
  }

  follow(from: string, { specifier, name }: { specifier: string; name: string }, seen?: Set<string>): Resolution {
    const path = this.target(from, specifier);
    if (path === undefined || path === 'opaque') return path;
    return name === ALL ? 'opaque' : this.lookup(path, name, seen);
  }

  /** The declaration that a file exports under a name, through any re-exports. `seen` ends a cycle of them. */
  lookup(path: string, name: string, seen = new Set<string>()): Resolution {
    const key = `${path}\0${name}`;
    if (this.found.has(key) || seen.has(key)) return this.found.get(key);
    const isFirst = seen.size === 0;
    const found = this.search(path, name, seen.add(key));
    // A miss on the way may only mean that the search came back to a file which it had not finished.
    if (isFirst || typeof found === 'object') this.found.set(key, found);
    return found;
  }

  private search(path: string, name: string, seen: Set<string>): Resolution {
    const outline = this.reading(path)?.outline;
    if (!outline) return this.worktree.exists(path) ? 'opaque' : undefined;
    const exported = outline.exports.get(name);
    if (exported) {
      if (exported.local === undefined) return this.follow(path, exported, seen);
      const declaration = outline.declarations.get(exported.local);
      return declaration ? { path, outline, declaration } : 'opaque';
    }
    if (isDefault(path, name)) return outline.bundled || outline.open ? 'opaque' : undefined;
    let result: Resolution = outline.open ? 'opaque' : undefined;
    for (const specifier of outline.stars) {
      const target = this.target(path, specifier);
      if (target !== undefined && target !== 'opaque' && !this.mayExport(target, name)) continue;
      const found = this.follow(path, { specifier, name }, seen);
      if (typeof found === 'object') return found;
      result ??= found;
    }
    return result;
  }

  /** Every name that a file exports, those of the modules that it passes on included. */
  exportedNames(path: string, seen = new Set<string>()): string[] {
    const outline = seen.has(path) ? undefined : this.reading(path)?.outline;
    seen.add(path);
    const passed = (outline?.stars ?? []).flatMap((specifier) => this.passedNames(path, specifier, seen));
    return [...(outline?.exports.keys() ?? []), ...passed];
  }

  passedNames(from: string, specifier: string, seen = new Set([from])): string[] {
    const target = this.target(from, specifier);
    if (target === undefined || target === 'opaque') return [];
    return this.exportedNames(target, seen).filter((name) => !isDefault(target, name));
  }
}
