import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../base/errors/errors.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { byPrefix } from '../../base/text/id.ts';
import { readLines } from '../../base/text/lines.ts';
import { maskedStart } from '../../base/text/mask.ts';
import { oneLine } from '../../base/text/printable.ts';
import { parseLine } from '../../judge/transcript/replay.ts';
import { sessionEntry } from '../../record/authorship/state-names.ts';
import type { Context } from '../../record/model/context.ts';
import type { TranscriptFormat, TranscriptHead } from '../../record/model/transcript.ts';
import { listSessions, type Session } from '../../record/session/session.ts';

const HEAD_LINES = 200;

/** A session that the hook recorded, or whose transcript a host keeps. */
export interface FoundSession {
  id: string;
  host: string;
  transcript: string | null;
  /** The folder that it started in. */
  cwd: string | null;
  /** When it was last active. */
  at: number;
  /** The start of its first prompt. */
  prompt: string | null;
  /** The hook's record of it in this repository. */
  record: Session | null;
}

class Enough extends Error {}

/** Whose transcript this is, from its first lines. */
function headOf(path: string, format: TranscriptFormat): TranscriptHead {
  const head: TranscriptHead = {};
  let lines = 0;
  const take = (bytes: Buffer): void => {
    for (const event of format.read(parseLine(bytes) ?? {}) ?? []) {
      if (event.type === 'session' && !head.id) Object.assign(head, event);
      if (event.type === 'prompt') head.prompt ??= maskedStart(event.text.trim(), 200);
    }
    if ((head.id && head.prompt) || head.subagent || ++lines > HEAD_LINES) throw new Enough();
  };
  try {
    take(readLines(path, 0, take).rest);
  } catch {
    // One file that cannot be read must not hide the others.
  }
  return head;
}

function isOfProject({ project }: Context, cwd: string): boolean {
  const real = realPath(cwd);
  return (
    inside(project.root, real) !== null || (!!project.git && findCheckout(real)?.commonDir === project.git.commonDir)
  );
}

/** Sessions of every host, the latest first. It reads a transcript only when the caller asks for the next session. */
export function* findSessions(context: Context, everywhere: boolean, prefix = ''): Generator<FoundSession> {
  const { project, hosts } = context;
  const rows = hosts.transcripts.flatMap(
    (format) => format.database?.sessions().map((row) => ({ format, ...row })) ?? [],
  );
  const listed = new Map(rows.map((row) => [row.path, row]));
  const timeOf = (path: string | null): number => (path && (listed.get(path)?.at ?? statOf(path)?.mtimeMs)) || 0;
  const records = listSessions(project.state);
  const kept = hosts.transcripts.flatMap((format) => format.stored().map((path) => ({ format, path })));
  const recorded = records.map((record) => {
    // A host moves the transcript when the session enters a worktree.
    const moved = (): string | undefined => kept.find(({ path }) => path.endsWith(`${record.id}.jsonl`))?.path;
    const path = record.transcript && statOf(record.transcript) ? record.transcript : (moved() ?? record.transcript);
    const saved = ['session.json', 'progress.json'].map((name) =>
      join(project.state.dir, sessionEntry(record.id, name)),
    );
    const format = hosts.transcripts.find(({ host }) => host === record.host);
    return { format, path, record, at: Math.max(...[path, ...saved].map(timeOf)) };
  });
  // A transcript's name, or its folder's, has at least the first eight characters of the session's id.
  const others = [...kept, ...rows]
    .filter(({ path }) => join(basename(dirname(path)), basename(path)).includes(prefix.slice(0, 8)))
    .map((entry) => ({ ...entry, record: null, at: timeOf(entry.path) }));
  const given = new Set(records.map(({ id }) => id));
  for (const { format, path, record, at } of [...recorded, ...others].sort((a, b) => b.at - a.at)) {
    const head = path && format ? (listed.get(path)?.head ?? headOf(path, format)) : {};
    const id = record?.id ?? head.id;
    if (!id?.startsWith(prefix)) continue;
    if (!record && (given.has(id) || head.subagent || !(everywhere || isOfProject(context, head.cwd ?? '/')))) continue;
    given.add(id);
    const host = record?.host ?? format?.host ?? 'unknown';
    yield { id, host, transcript: path, cwd: head.cwd ?? null, at, prompt: head.prompt ?? null, record };
  }
}

/** The session that `latest`, the start of an id or the path of a transcript names. */
export function chooseSession(context: Context, which: string): Pick<FoundSession, 'record' | 'transcript'> {
  const path = realPath(resolve(which));
  const stat = which === 'latest' ? null : statOf(path);
  if (stat && !stat.isDirectory()) {
    const records = listSessions(context.project.state);
    return {
      transcript: path,
      record: records.find((one) => one.transcript && realPath(one.transcript) === path) ?? null,
    };
  }
  if (which === 'latest') {
    const [latest] = findSessions(context, false);
    if (latest) return latest;
    throw new InputError(
      'there has been no session in this repository',
      'Give an id from `gate sessions --all`, or the path of a transcript.',
    );
  }
  const found = which === '' ? [] : [...findSessions(context, true, which)];
  // Some hosts' ids begin with the time, so sessions in other repositories often share their start.
  const near = found.filter(({ record, cwd }) => record || (cwd && isOfProject(context, cwd)));
  const among = near.length > 0 ? near : found;
  const [first] = among;
  const fix = 'Give an id from `gate sessions`, or the path of a transcript.';
  if (!first)
    throw new InputError(`"${oneLine(which)}" ${stat ? 'is a folder' : 'is neither a session nor a file'}`, fix);
  const ids = among.map(({ id }) => id);
  const chosen = ids.includes(which) ? which : byPrefix(which, ids, 'session', fix);
  return among.find(({ id }) => id === chosen) ?? first;
}
