import { dirname, resolve } from 'node:path';
import { statOf } from '../../gate/base/state/disk.ts';
import { recordOf, tryJson } from '../../gate/base/text/json.ts';
import { maskedStart } from '../../gate/base/text/mask.ts';
import type { TranscriptDatabase } from '../../gate/record/model/transcript.ts';
import { type Fields, labelOf, pathOf, recordsOf, stringOf } from '../protocol/transcript-text.ts';
import { dataFolder } from './settings.ts';

// OpenCode keeps its sessions in SQLite, which Node 20 cannot read. Its own program has Bun in it, which can. That takes about
// 20 ms, where `opencode db` takes over a second.

const TIMEOUT_MS = 6000;

const SCRIPT = `const [file, sql, values] = JSON.parse(process.env.GATE_QUERY);
const database = new (require('bun:sqlite').Database)(file, { readonly: true });
database.run('pragma busy_timeout = 2000');
await Bun.write(Bun.stdout, JSON.stringify(database.query(sql).all(...values)));`;

const SESSIONS = `select id, directory, time_updated as at,
  (select substr(part.data ->> 'text', 1, 2000) from part
    where session_id = session.id and part.data ->> 'type' = 'text' and part.data ->> 'synthetic' is null
    order by id limit 1) as prompt
  from session where parent_id is null`;

/** A command that the person runs with `!` is stored as an answer that took the model no step, to a prompt of these words. */
const BY_PERSON = `not exists (select 1 from part step where step.message_id = message.id and step.data ->> 'type' = 'step-start')
  and exists (select 1 from part asked where asked.message_id = message.data ->> 'parentID'
    and asked.data ->> 'text' = 'The following tool was executed by the user')`;

/** The finished texts and calls of a session and of its subagents. A tool's diffs and file contents are left behind. */
const PARTS = `with recursive family(id) as (select ?1 union select session.id from session join family on parent_id = family.id)
select * from (
  select part.id, part.message_id as message, message.data ->> 'role' as role, part.session_id != ?1 as relayed,
    (select directory from session where id = ?1) as directory,
    json_remove(part.data, '$.state.attachments', '$.state.metadata.output', '$.state.metadata.diff',
      '$.state.metadata.filediff', '$.state.metadata.files', '$.state.metadata.diagnostics') as data,
    coalesce(part.data ->> '$.state.time.end', part.data ->> '$.time.end',
      iif(message.data ->> 'role' = 'user', part.time_created, null)) as at
  from part join message on message.id = part.message_id
  where part.session_id in family and part.data ->> 'type' in ('text', 'tool') and not (${BY_PERSON})
) where at > ?2 order by at, id`;

const databaseFile = (): string => resolve(dataFolder(), process.env.OPENCODE_DB || 'opencode.db');

/** The name that stands for a session's transcript. */
export const transcriptOf = (session: string): string => `${databaseFile()}#${session}`;

const partsOf = (path: string): string[] | undefined => /^(.+)#(ses_\w+)$/s.exec(path)?.slice(1);

function query(file: string, sql: string, ...values: (string | number)[]): Fields[] | null {
  if (!statOf(file)) return null;
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  // In the repository, Bun would first run what its bunfig.toml names.
  const { status, stdout } = spawnSync(process.env.OPENCODE_BIN_PATH || 'opencode', ['-e', SCRIPT], {
    cwd: dirname(file),
    env: { ...process.env, BUN_BE_BUN: '1', GATE_QUERY: JSON.stringify([file, sql, values]) },
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
    maxBuffer: 2 ** 28,
  });
  const rows = status === 0 ? tryJson(stdout) : undefined;
  return Array.isArray(rows) ? recordsOf(rows) : null;
}

export const openCodeDatabase: TranscriptDatabase = {
  holds: (path) => partsOf(path) !== undefined,
  sessions: () =>
    (query(databaseFile(), SESSIONS) ?? []).map(({ id, directory, at, prompt }) => ({
      path: transcriptOf(labelOf(id)),
      at: Number(at),
      head: {
        id: labelOf(id),
        cwd: pathOf(directory),
        prompt: maskedStart(stringOf(prompt)?.trim() ?? '', 200) || undefined,
      },
    })),
  lines(path, after) {
    const [file = '', session = ''] = partsOf(path) ?? [];
    const rows = query(file, PARTS, session, after);
    return (
      rows?.map(({ data, ...row }) => ({
        at: Number(row.at),
        line: { ...row, session, part: recordOf(tryJson(labelOf(data))) },
      })) ?? null
    );
  },
};
