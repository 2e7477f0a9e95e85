import { dirname, join } from 'node:path';
import { listFolder } from '../../gate/base/state/disk.ts';
import { startOf, tailOf } from '../../gate/judge/transcript/tail.ts';
import { codexHome } from './settings.ts';

const entriesOf = (folder: string, pattern: RegExp): string[] =>
  listFolder(folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));

const dayFolders = (root: string): string[] =>
  [1, 2, 3].reduce((folders) => folders.flatMap((folder) => entriesOf(folder, /^\d+$/)), [root]);

const rolloutsIn = (folders: string[]): string[] => folders.flatMap((folder) => entriesOf(folder, /\.jsonl$/));

export function subagentRollouts(transcript: string, ids: string[]): string[] {
  if (ids.length === 0) return [];
  // Rollouts are filed by day, and a subagent may start on a later day than its parent.
  const day = dirname(transcript);
  const filed = /\d{4}[\\/]\d\d[\\/]\d\d$/.test(day);
  const folders = filed ? dayFolders(join(day, '..', '..', '..')).filter((folder) => folder >= day) : [day];
  // Copies outside the host's home may have been renamed, and are known by their first line.
  const isOf = (path: string): boolean => {
    const start = filed ? '' : startOf(path, 1000).toString();
    return ids.some((id) => path.endsWith(`${id}.jsonl`) || start.includes(`"id":"${id}"`));
  };
  return rolloutsIn(folders).filter(isOf);
}

/** The session's turn that a subagent works for. Its events give only a turn of its own, and its rollout names both. */
export const rootTurnOf = (rollout: string): string | undefined =>
  [...tailOf(rollout, 2 ** 20).matchAll(/"root_turn_id":"([\w-]+)"/g)].at(-1)?.[1];

export const storedRollouts = (): string[] =>
  rolloutsIn([...dayFolders(join(codexHome(), 'sessions')), join(codexHome(), 'archived_sessions')]);
