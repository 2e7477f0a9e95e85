import { type FSWatcher, readdirSync, readFileSync, statfsSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from '../../gate/base/errors/errors.ts';
import { lazy } from '../../gate/base/memo.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import type { TreeWatch } from '../../gate/base/watch.ts';

// Only Linux queues an event before the call that caused it returns, and only for a local disk. Anywhere else a save that was
// made just before a call could go unheard, so nothing is watched.

/** ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];
const MAX_TREES = 8;
const MAX_CHANGED = 1000;
/** With more folders than this to watch afresh, it starts again from the top. */
const MOST_REDONE = 50;
/** How long setting up watches may keep a call waiting. */
const SLICE_MS = 2;

const inotifyLimit = (name: string): number => Number(readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8'));
/** The person's editor and dev server need watches too. */
const mostWatches = lazy(() => inotifyLimit('max_user_watches') / 4);
const queueLength = lazy(() => inotifyLimit('max_queued_events'));

const trees = new Map<string, WatchedTree>();
let burst = 0;

/** Node does not pass on that the kernel's queue overflowed. It reads that queue in one go, so the count shows it. */
function countEvent(): void {
  if (burst++ > 0) return;
  setImmediate(() => {
    if (burst >= queueLength() / 2) for (const tree of trees.values()) if (tree.watchers.size > 0) tree.close();
    burst = 0;
  });
}

const isAtOrBelow = (path: string, folder: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`);
const within = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

class WatchedTree implements TreeWatch {
  readonly watchers = new Map<string, FSWatcher>();
  private readonly changed = new Map<string, number>();
  /** Folders that came, went or moved, which wait for git to say whether they are ignored. */
  private readonly unsettled = new Set(['']);
  private readonly skipped = new Set<string>();
  private ignored = new Set<string>();
  private queue: string[] = [];
  private clock = 0;
  /** Nothing is known of the time before this mark. */
  private knownFrom = 0;
  private unwatchable = false;

  constructor(
    private readonly root: string,
    readonly inode: number,
  ) {}

  mark = (): number => ++this.clock;

  forget(): void {
    this.changed.clear();
    this.knownFrom = this.mark();
  }

  changedSince(mark: number): string[] | null {
    if (this.unwatchable || mark < this.knownFrom || this.unsettled.size + this.queue.length > 0) return null;
    return [...this.changed].flatMap(([path, at]) => (at > mark ? path : []));
  }

  watchAllBut(ignored: string[]): void {
    if (this.unwatchable) return;
    this.ignored = new Set(ignored);
    const folders = [
      ...this.unsettled,
      ...[...this.skipped].filter((folder) => !this.ignored.has(folder)),
      ...ignored.filter((path) => this.watchers.has(path)),
    ];
    this.unsettled.clear();
    if (folders.length === 0) return;
    const afresh = folders.length > MOST_REDONE ? [''] : folders;
    this.drop(afresh);
    if (this.queue.length === 0) setImmediate(() => this.advance());
    this.queue.push(...afresh);
  }

  close(): void {
    this.drop(['']);
    this.unwatchable = true;
    this.queue = [];
    if (trees.get(this.root) === this) trees.delete(this.root);
  }

  private drop(folders: string[]): void {
    const isDropped = (path: string): boolean => folders.some((folder) => isAtOrBelow(path, folder));
    for (const [path, watcher] of this.watchers) {
      if (!isDropped(path)) continue;
      this.watchers.delete(path);
      watcher.close();
      // The kernel queues an event for the end of a watch, which Node does not pass on.
      countEvent();
    }
    for (const path of this.skipped) if (isDropped(path)) this.skipped.delete(path);
  }

  private hear(folder: string, kind: string, name: string): void {
    countEvent();
    // A `.git` folder makes a repository of the folder around it only once it is filled.
    if (folder.endsWith('/.git')) {
      this.unsettled.add(dirname(folder));
      return;
    }
    const path = within(folder, name);
    if (this.changed.set(path, this.mark()).size > MAX_CHANGED || name.includes('\ufffd')) this.forget();
    if (kind !== 'rename') return;
    if (name === '.git') this.unsettled.add(folder);
    else if (this.watchers.has(path) || this.skipped.has(path) || this.isFolder(path)) this.unsettled.add(path);
  }

  private isFolder(path: string): boolean {
    try {
      return statOf(`${this.root}/${path}`)?.isDirectory() ?? false;
    } catch {
      return true;
    }
  }

  /** A folder is watched before it is listed, so that nothing can come into it unheard. */
  private enter(folder: string): void {
    if (this.watchers.has(folder) || !this.isFolder(folder)) return;
    if (this.ignored.has(folder)) {
      this.skipped.add(folder);
      return;
    }
    const absolute = `${this.root}/${folder}`;
    const watching = [...trees.values()].reduce((sum, { watchers }) => sum + watchers.size, 0);
    if (watching >= mostWatches() || !LOCAL_DISKS.includes(statfsSync(absolute).type >>> 0))
      throw new Error('it cannot be watched');
    const watcher = watch(absolute, (kind, name) => this.hear(folder, kind, name ?? '.git'));
    this.watchers.set(
      folder,
      watcher.on('error', () => this.close()),
    );
    if (folder.endsWith('/.git')) return;
    for (const entry of readdirSync(absolute, { withFileTypes: true })) {
      const path = within(folder, entry.name);
      if (!entry.isDirectory() || path === '.git') continue;
      if (path.includes('\ufffd')) throw new Error('its name is not UTF-8');
      this.queue.push(path);
    }
  }

  private advance(): void {
    const until = performance.now() + SLICE_MS;
    while (this.queue.length > 0 && performance.now() < until) {
      try {
        this.enter(this.queue.pop() as string);
      } catch (error) {
        // Of a folder that has just gone, its parent tells.
        if (errorCode(error) === 'ENOENT') continue;
        this.close();
        trees.set(this.root, this);
      }
    }
    if (this.queue.length > 0) setImmediate(() => this.advance());
    else this.forget();
  }
}

/** The watch of a worktree, which begins when it is first asked for. */
export function watchTree(root: string): TreeWatch | undefined {
  if (process.platform !== 'linux' || !statOf(`${root}/.git`)) return undefined;
  const isFull = !trees.has(root) && trees.size >= MAX_TREES;
  for (const [path, tree] of trees) if ((isFull || path === root) && statOf(path)?.ino !== tree.inode) tree.close();
  if (!trees.has(root) && trees.size < MAX_TREES) trees.set(root, new WatchedTree(root, statOf(root)?.ino ?? 0));
  return trees.get(root);
}
