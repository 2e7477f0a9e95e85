import type { Command } from 'commander';
import { count, oneLine, shortSession } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import type { Paint } from '../../gate/flows/report/paint.ts';
import { buildReport, type Report } from '../../gate/flows/report/report.ts';
import { type FoundSession, findSessions } from '../../gate/flows/report/sessions.ts';
import type { Context } from '../../gate/record/model/context.ts';
import type { HostName } from '../../hooks/hosts.ts';
import { readingContext } from '../common/context.ts';
import { countFor, hostsOption, jsonOption } from '../common/options.ts';
import { type JsonOption, printPainted } from '../common/output.ts';

interface Options extends JsonOption {
  all?: boolean;
  host: HostName | 'all';
  limit: number;
}

interface Row
  extends Pick<Report, 'transcript' | 'tier' | 'tool_calls'>,
    Pick<FoundSession, 'host' | 'cwd' | 'prompt'> {
  session_id: string;
  last_active: string;
  /** gate's hook saw it, in this repository. */
  guarded: boolean;
  verdict: string;
  files: number;
}

function rowOf(context: Context, { id, host, transcript, cwd, at, prompt, record }: FoundSession): Row {
  const { tier, tool_calls, scope, files } = buildReport(context, record, transcript);
  const found = { session_id: id, host, transcript, cwd, prompt, last_active: new Date(at).toISOString() };
  return { ...found, guarded: record !== null, tier, verdict: scope.verdict, tool_calls, files: files.length };
}

function lines(rows: Row[], all: boolean, paint: Paint): string[] {
  if (rows.length === 0)
    return [all ? 'No sessions.' : 'No sessions in this repository. `gate sessions --all` lists the others.'];
  const ids = rows.map(({ session_id }) => session_id);
  const least = Math.max(...ids.map((id) => shortSession(id).length), 8);
  const width = [least, 13, 18].find((size) => new Set(ids.map((id) => id.slice(0, size))).size === ids.length) ?? 200;
  return rows.map((row) =>
    [
      oneLine(row.session_id.slice(0, width)),
      oneLine(row.host).padEnd(Math.max(6, ...rows.map(({ host }) => host.length))),
      localTime(Date.parse(row.last_active)).slice(0, 16),
      paint(row.tier.padEnd(9), row.tier),
      paint(row.verdict.padEnd(5), row.verdict),
      count(row.tool_calls, 'call').padStart(10),
      count(row.files, 'file').padStart(9),
      row.guarded ? 'guarded' : 'unseen ',
      ...(all ? [oneLine(row.cwd ?? '', 60)] : []),
      oneLine(row.prompt?.replace(/\s+/g, ' ') ?? '', 50),
    ]
      .join('  ')
      .trimEnd(),
  );
}

export function sessions(program: Command): void {
  program
    .command('sessions')
    .description("list this repository's sessions on every host, the latest first")
    .option('--all', 'list the sessions of every folder')
    .option('--limit <count>', 'list no more than this many', countFor('--limit'), 20)
    .addOption(hostsOption("list only this host's"))
    .addOption(jsonOption())
    .action((options: Options) => {
      const context = readingContext();
      const rows: Row[] = [];
      for (const found of findSessions(context, options.all === true)) {
        if (options.host === 'all' || options.host === found.host) rows.push(rowOf(context, found));
        if (rows.length === options.limit) break;
      }
      printPainted(options, { sessions: rows }, (paint) => lines(rows, options.all === true, paint));
    });
}
