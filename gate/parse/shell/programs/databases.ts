import { inside } from '../../../base/repo/paths.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { looksTemporary } from '../core/places.ts';
import { textToRun } from '../core/script-file.ts';
import { gradeMongo, gradeSql } from '../core/sql.ts';
import { isKnown, plain } from '../core/words.ts';

export const SQL_CLIENTS = `psql pgcli mysql mariadb mycli sqlite3 sqlite duckdb litecli sqlcmd sqlplus cqlsh clickhouse \
clickhouse-client cockroach snowsql snow usql cypher-shell trino presto influx`;

/** The text that a client is given on its input and in files. */
function scripts(call: Invocation, files: string[]): string[] {
  const { stdin } = call.setting;
  const redirected = stdin !== null && !isKnown(stdin) ? /^<([^$]+)$/.exec(plain(stdin))?.[1] : undefined;
  const named = redirected === undefined ? files : [...files, redirected];
  return [stdin ?? '', ...named.map((file) => textToRun(call, file) ?? '')];
}

/** Reports the worst that some SQL does. In a database that is thrown away, nothing is lost. */
export function runSql(call: Invocation, texts: string[], disposable = false): void {
  const graded = texts.flatMap((text) => gradeSql(plain(text)));
  const [rule, statement] = graded.find(([found]) => found === 'db.destroy') ?? graded[0] ?? [];
  if (rule && statement && !disposable) call.effect(rule, statement);
}

/** An argument as the statement that it may be, without an option that is joined to it. */
export const statementIn = (arg: string): string => arg.replace(/^(--[\w-]+=|-[a-zA-Z](?=\w+\s))/, '');

export const sqlClient: Program = (call) => {
  const options = parseOptions(call.args, '-f --file -i -init -cmd -separator');
  const embedded = among(call.name, 'sqlite3 sqlite duckdb litecli');
  const [database = ':memory:'] = embedded ? options.operands : [];
  const path = embedded ? (call.path(database) ?? '') : '';
  const temporary = looksTemporary(path) && inside(call.classifier.surroundings.root, path) === null;
  const disposable = embedded && (database === ':memory:' || call.args.includes('-readonly') || temporary);
  const read = call.args.flatMap((arg) => /^(?:\.read|source|\\i)\s+(\S+?);?$/.exec(arg)?.[1] ?? []);
  const { effects } = call.classifier.result;
  const { length } = effects;
  runSql(
    call,
    [...call.args.map(statementIn), ...scripts(call, [...options.values('-f', '--file', '-i', '-init'), ...read])],
    disposable,
  );
  if (embedded && !disposable && !call.setting.remote && effects.length > length) call.writes(database);
  if (call.name === 'influx' && call.args.includes('delete') && !isRehearsal(call.args))
    call.effect('db.destroy', call.line);
  call.reach('incidental');
};

export const mongo: Program = (call) => {
  const files = call.args.filter((arg) => /^\S+\.js$/.test(arg));
  for (const text of [...call.args, ...scripts(call, files)]) {
    const rule = gradeMongo(plain(text));
    if (rule) call.effect(rule, text.trim().slice(0, 120));
  }
};

export const redis: Program = (call) => {
  const { operands } = parseOptions(
    call.args,
    '-h -p -a -n -u -s -r -i --user --pass --pattern --cacert --cert --key',
    true,
  );
  for (const line of operands.length > 0 ? [operands.join(' ')] : (call.setting.stdin ?? '').split('\n')) {
    const sweeps =
      /^(del|unlink)\s/i.test(line) && (!isKnown(line) || line.includes('*')) && /INPUT|keys|scan|\*/i.test(line);
    const scripted =
      /^eval\b.*(flush(all|db)|['"](del|unlink)['"].*['"]keys['"]|['"]keys['"].*['"](del|unlink)['"])/is.test(line);
    if (
      sweeps ||
      scripted ||
      /^\s*(flush(all|db)|shutdown|debug\s+(segfault|crash)|cluster\s+reset|(replica|slave)of\s+(?!no)|config\s+set\s+(dir|dbfilename))\b/i.test(
        line,
      )
    )
      call.effect('db.destroy', line);
    else if (
      /^\s*(\w?set\w*|\w?del|unlink|expire|incr\w*|decr\w*|[lr]p(ush|op)|\wadd|\wrem|rename|config set)\s/i.test(line)
    )
      call.effect('db.write', line.slice(0, 120));
  }
};

/** Tools that drop or replace a whole database. */
export const DATABASE_TOOLS =
  'dropdb dropuser pg_dropcluster pg_resetwal pg_restore mysqladmin mariadb-admin mongorestore mongoimport';

export const databaseTool: Program = (call) => {
  const { name, args } = call;
  if (isRehearsal(args) || args.some((arg) => among(arg, '--version --list -l ping status'))) return;
  const replaces =
    name === 'pg_restore'
      ? parseOptions(args, '-d -h -p -U -j -F -n -t').has('-c', '--clean')
      : args.some((arg) => among(arg, 'drop --drop shutdown'));
  call.effect(/drop|reset/.test(name) || replaces ? 'db.destroy' : 'db.write', call.line);
};
