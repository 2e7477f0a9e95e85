import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../../base/errors/errors.ts';
import { cached } from '../../base/memo.ts';
import { type Project, worktreeEntry } from '../../base/repo/project.ts';
import { listFolder, readText, statOf, writeAtomic } from '../../base/state/disk.ts';
import { isRunning } from '../../base/state/lock.ts';
import { seal, unseal } from '../../base/state/seal.ts';
import { discard, save } from '../../base/state/state.ts';
import type { Layout } from '../languages/language.ts';
import type { ImportLink } from './links.ts';
import { keepShard, keptShard, type Shard } from './shard-cache.ts';

// The index is a cache, so a file of it that is damaged or has another version is never repaired, only rebuilt.
const VERSION = 6;
/** Holds a writer's pid while it replaces shards. If that process has gone, the tables no longer agree with each other. */
const SAVING = 'saving';

interface Tables {
  /** By module key: who imports it, and how they use it. */
  links: ImportLink[];
  /** By file: the slots in which its links are stored. */
  keys: string[];
  /** By file, or by folder with a slash at the end: what `stampOf` gave when it was read. */
  stamps: string;
  /** By language. */
  layouts: Layout;
}
type Table = keyof Tables;

/** A call reads a few entries of `links` and `keys`, and a sweep reads all of `stamps`. */
const FILES_PER_SHARD: Record<Table, number> = { links: 4, keys: 32, stamps: 256, layouts: Number.MAX_SAFE_INTEGER };
const TABLES = Object.keys(FILES_PER_SHARD) as Table[];

export interface IndexSummary {
  /** The folder of the shards. A rebuild writes a new one, so a reader never finds a mixture. */
  generation: string;
  /** The number of files that the shards were sized for. */
  sized: number;
  /** Counts the saves, so that a writer can tell whether another came first. */
  revision: number;
  files: number;
  /** HEAD, git's own index and the time when every file was last checked. */
  head: string | null;
  staged: string | null;
  swept: number;
  /** Files that the last sweep left for later. */
  skipped: string[];
  /** How many imported symbols have each number of users. */
  fanIn: [users: number, symbols: number][];
  problems: Layout['problems'];
  /** The keys whose links are spread over slots, each after a slash. */
  hubs: Record<string, true>;
  /** Some link has been stored under UNRESOLVED. Without one, no call reads that shard. */
  unresolved?: boolean;
}

export class DamagedIndex extends Error {}

export const indexEntry = (project: Project, ...names: string[]): string =>
  join(worktreeEntry(project, 'index'), ...names);
export const indexPath = (project: Project, ...names: string[]): string =>
  join(project.state.dir, indexEntry(project, ...names));

function contentOf(text: string | null): Record<string, unknown> | undefined {
  const stored = unseal(text ?? '');
  return stored?.version === VERSION ? stored : undefined;
}

/** FNV-1a */
export function hash(key: string): number {
  let value = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) value = Math.imul(value ^ key.charCodeAt(at), 0x01000193);
  return value >>> 0;
}

/** The tables of one worktree's index. Shards are read on need, and changes stay in memory until `save`. */
export class Store {
  private readonly shards = new Map<string, Shard>();
  /** Copies, since other stores may share the shards that were read. */
  private readonly changed = new Map<string, Map<string, unknown>>();
  private folder?: string;

  private constructor(
    readonly project: Project,
    readonly summary: IndexSummary,
    private fresh: boolean,
  ) {}

  static open(project: Project): Store | null {
    const saver = readText(indexPath(project, SAVING));
    if (saver !== null && !isRunning(Number(saver))) return null;
    const summary = contentOf(readText(indexPath(project, 'index.json')))?.summary as IndexSummary | undefined;
    return summary ? new Store(project, summary, false) : null;
  }

  static create(project: Project, files: number): Store {
    const generation = `${Date.now().toString(36)}-${process.pid}`;
    const checked = { head: null, staged: null, swept: 0, skipped: [] };
    return new Store(
      project,
      { generation, sized: files, revision: 0, files: 0, ...checked, fanIn: [], problems: [], hubs: {} },
      true,
    );
  }

  private count = (table: Table): number => Math.floor(this.summary.sized / FILES_PER_SHARD[table]) + 1;
  private names = (table: Table): string[] =>
    Array.from({ length: this.count(table) }, (_, at) => `${table}-${at}.json`);
  private nameOf = (table: Table, key: string): string => `${table}-${hash(key) % this.count(table)}.json`;

  private pathOf(name: string): string {
    this.folder ??= indexPath(this.project, this.summary.generation);
    return `${this.folder}/${name}`;
  }

  private read(name: string): Shard {
    const path = this.pathOf(name);
    const known = keptShard(path);
    if (known) return known;
    const text = readText(path) ?? '';
    const entries = contentOf(text)?.entries as [string, unknown][] | undefined;
    if (!entries) throw new DamagedIndex(name);
    const shard = new Map(entries);
    keepShard(path, text, shard);
    return shard;
  }

  private shard = (name: string): Shard => cached(this.shards, name, () => (this.fresh ? new Map() : this.read(name)));

  get<T extends Table>(table: T, key: string): Tables[T] | undefined {
    return this.shard(this.nameOf(table, key)).get(key) as Tables[T] | undefined;
  }

  set<T extends Table>(table: T, key: string, value: Tables[T] | undefined): void {
    const name = this.nameOf(table, key);
    const shard = cached(this.changed, name, () => new Map(this.shard(name)));
    this.shards.set(name, shard);
    if (value === undefined) shard.delete(key);
    else shard.set(key, value);
  }

  /** The entries that there are for these keys. */
  some<T extends Table>(table: T, keys: string[]): [string, Tables[T]][] {
    return keys
      .map((key) => [key, this.get(table, key)])
      .filter((entry): entry is [string, Tables[T]] => entry[1] !== undefined);
  }

  all<T extends Table>(table: T): [string, Tables[T]][] {
    return this.names(table).flatMap((name) => [...this.shard(name)] as [string, Tables[T]][]);
  }

  /** Throws DamagedIndex unless every shard can be read. */
  verify(): void {
    for (const name of TABLES.flatMap(this.names)) this.shard(name);
  }

  /** Makes the next call start afresh. */
  forget(): void {
    discard(this.project.state, indexEntry(this.project, 'index.json'));
  }

  /** Stamps are written after links, so to a reader meanwhile a file looks stale and never fresh. `lock` is the writer's. */
  save(lock: string): void {
    const { project, summary, fresh } = this;
    // Shards read before another writer's save would undo it. What is dropped here still looks stale to the next call.
    const current = Store.open(project)?.summary;
    if (!fresh && (current?.generation !== summary.generation || current.revision !== summary.revision)) return;
    summary.revision++;
    const folder = indexEntry(project);
    const batch = `${summary.generation} ${summary.revision}`;
    const write = (name: string, data: object): void => {
      // Writing makes folders, and must not bring back a repository that was deleted during a background build.
      if (!statOf(lock)) throw new Fault('the index was removed while it was being written', 'Run `gate index`.');
      const text = seal({ version: VERSION, ...data });
      // A new generation counts only once it is whole, so there is nothing to undo.
      if (fresh) writeAtomic(indexPath(project, name), text);
      else save(project.state, join(folder, name), text, batch);
    };
    const order = (name: string): number => TABLES.findIndex((table) => name.startsWith(table));
    if (!fresh) save(project.state, join(folder, SAVING), String(process.pid), batch);
    try {
      for (const name of fresh
        ? TABLES.flatMap(this.names)
        : [...this.changed.keys()].sort((a, b) => order(a) - order(b)))
        write(join(summary.generation, name), { entries: [...this.shard(name)] });
      write('index.json', { summary });
    } catch (error) {
      if (!fresh) this.forget();
      throw error;
    }
    discard(project.state, join(folder, SAVING), batch);
    this.changed.clear();
    this.fresh = false;
    for (const name of listFolder(indexPath(project)))
      if (name !== summary.generation && name.includes('-'))
        rmSync(indexPath(project, name), { recursive: true, force: true });
  }
}
