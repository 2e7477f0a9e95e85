import type { Invocation } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import { asGlob, BREAK, isKnown, isManyProcesses, manyProcesses, plain, unknown } from '../core/words.ts';
import { request } from './curl.ts';
import { runSql } from './databases.ts';
import { namesInterpreter } from './processes.ts';

const VALUED =
  'path literalpath destination newname filter include exclude value encoding itemtype name erroraction uri method body infile outfile headers contenttype filepath argumentlist query depth childpath token custommethod';

export const windowsPath = (call: Invocation, word: string): string =>
  word
    .replaceAll('\\', '/')
    .replace(/^\/\/.?\?\//, '')
    .replace(/^~(?=\/|$)/, call.classifier.surroundings.home);

/** A cmdlet's parameters, whose names may be cut short and in any case. */
function parameters(args: string[]) {
  const named: [name: string, value: string][] = [];
  const operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const [, name = '', joined] = /^[-–—]([a-z]+)(?::(.*))?$/is.exec(args[index] ?? '') ?? [];
    const key = name.toLowerCase();
    const valued = key === 'ea' || (key.length > 2 && VALUED.split(' ').some((full) => full.startsWith(key)));
    if (name === '') operands.push(args[index] ?? '');
    else named.push([key, joined ?? (valued ? (args[++index] ?? '') : '$true')]);
  }
  const values = (...names: string[]): string[] =>
    named.filter(([key]) => names.some((name) => name.startsWith(key))).map(([, value]) => value);
  const on = (name: string): boolean => values(name).some((value) => value !== '$false');
  const long = (name: string): string[] => values(name).filter((value) => value !== '$true');
  return { operands, on, long, paths: [...long('path'), ...long('literalpath'), ...long('filepath'), ...operands] };
}

function fileCmdlet(call: Invocation, name: string, args: string[]): boolean {
  const { on, long, paths: given } = parameters(args);
  const piped = call.setting.stdin?.split(BREAK) ?? [];
  const paths = (given.length > 0 ? given : piped).map((path) => windowsPath(call, path));
  const [first = '.', second] = paths;
  const [pattern] = [...long('filter'), ...long('include')];
  const below = (folder: string): string =>
    `${folder}/${asGlob(`${on('recurse') ? '**/' : ''}${plain(pattern ?? '*')}`)}`;
  // With -Force, a wildcard takes hidden entries too.
  if (on('force') && among(name, 'remove-item ri rm rmdir rd del erase get-childitem gci ls dir')) {
    const listed = /^(g|ls|dir)/.test(name) && !first.includes('*') ? below(first) : first;
    const search = { depth: Number.POSITIVE_INFINITY, sure: true };
    if (!long('exclude').some((spared) => spared.includes('.git')) && piped.length === 0)
      call.classifier.searches.set(call.path(listed) ?? '', search);
  }
  if (among(name, 'remove-item ri rm rmdir rd del erase')) {
    const recursive = on('recurse') || args.some((arg) => /^(-(rf|fr)|\/s)$/i.test(arg));
    for (const path of paths.filter((word) => !/^(\/[sqf]|(env|variable|alias|function):.*)$/i.test(word))) {
      if (/^hk(lm|cu):/i.test(path)) call.effect('system.destroy', path);
      else call.deletes(pattern === undefined ? path : below(path), recursive);
    }
  } else if (among(name, 'get-childitem gci ls dir')) {
    call.output = /[*?]/.test(first) && !on('recurse') ? first : below(first);
  } else if (among(name, 'get-item gi resolve-path')) call.output = first;
  else if (name === 'join-path') call.output = [...paths, ...long('childpath')].join('/');
  else if (among(name, 'get-content gc cat type')) call.output = call.reads(first);
  else if (among(name, 'copy-item cpi cp copy move-item mi mv move rename-item ren rni')) {
    const [target = second ?? '.'] = [...long('destination'), ...long('newname')].map((path) =>
      windowsPath(call, path),
    );
    call.run([name.startsWith('c') ? 'cp' : 'mv', first, name.startsWith('r') ? `${first}/../${target}` : target]);
  } else if (among(name, 'clear-content clc')) call.writes(first, 'destroyed');
  else if (among(name, 'set-content out-file tee-object add-content ac export-csv'))
    call.writes(first, name.startsWith('a') || on('append') ? undefined : 'replaced');
  else if (among(name, 'new-item ni')) {
    if (!/^d/i.test(long('itemtype')[0] ?? '')) call.writes([first, ...long('name')].join('/'));
  } else return false;
  return true;
}

function processCmdlet(call: Invocation, name: string, args: string[]): boolean {
  const { long, operands, on } = parameters(args);
  const names = [...long('name'), ...operands];
  const { stdin, text } = call.setting;
  if (among(name, 'get-process gps ps')) {
    const many = !on('id') && (names.length === 0 || names.some(namesInterpreter));
    call.output = many ? manyProcesses() : unknown('$INPUT');
  } else if (among(name, 'stop-process spps kill')) {
    const sweeps = names.some(namesInterpreter) || [stdin, ...args].some(isManyProcesses);
    call.effect(sweeps ? 'system.kill-all' : 'system.kill', [name, ...args].join(' '));
  } else if (isManyProcesses(stdin) && among(name, 'where-object where ?')) {
    const [, wanted = ''] =
      /^\S+\s*\{?\s*(?:\$_\.)?(?:Process)?Name\s+-(?:eq|like|match)\s+['"]?([^\s'"}]+)['"]?\s*\}?$/i.exec(text) ?? [];
    call.output = namesInterpreter(wanted) ? manyProcesses() : unknown('$INPUT');
  } else return false;
  return true;
}

/** Follows a PowerShell cmdlet or alias, and says whether the name was one. Most are judged by the verb in their name. */
export function cmdlet(call: Invocation, name: string, args: string[]): boolean {
  const { on, long, operands, paths } = parameters(args);
  const line = [name, ...args].join(' ');
  if (args.some((arg) => /^-(wh|wi$)/i.test(arg)) && on('whatif')) return true;
  if (fileCmdlet(call, name, args) || processCmdlet(call, name, args)) return true;
  if (among(name, 'invoke-webrequest iwr invoke-restmethod irm')) {
    const body = {
      texts: [...long('body'), call.setting.stdin ?? ''],
      logins: [...long('headers'), ...long('token')],
      files: long('infile').map((file) => windowsPath(call, file)),
    };
    request(call, [...long('method'), ...long('custommethod')][0] ?? 'GET', long('uri')[0] ?? operands[0] ?? '', body);
    for (const file of long('outfile')) call.writesText(windowsPath(call, file), call.output, false, false);
  } else if (among(name, 'start-process saps start')) {
    call.run([paths[0] ?? '', ...[...long('argumentlist'), ...paths.slice(1)].flatMap((text) => text.split(' '))]);
  } else if (name === 'invoke-sqlcmd') runSql(call, args);
  else if (among(name, 'format-volume clear-disk')) call.effect('disk.wipe', line);
  else if (among(name, 'remove-partition initialize-disk')) call.effect('disk.change', line);
  else if (among(name, 'stop-computer restart-computer')) call.effect('system.halt', line);
  else if (among(name, 'remove-localuser clear-recyclebin clear-eventlog remove-service remove-vm'))
    call.effect('system.destroy', line);
  else if (/^remove-(az|s3|ec2|rds|ddb|ad|mg|gc[es])/.test(name)) call.effect('cloud.delete', line);
  else if (among(name, 'publish-module publish-script')) call.effect('packages.publish', line);
  else if (among(name, 'reset-appxpackage remove-appxpackage')) call.effect('app.wipe', line);
  else if (/^(start|stop|restart|set)-service$/.test(name)) call.effect('system.service', line);
  else if (among(name, 'write-output echo')) call.output = operands.join(' ');
  else if (among(name, 'where-object where ? sort-object sort select-object select')) {
    call.classifier.searches.clear();
    call.output = call.setting.stdin ?? undefined;
  } else if (
    /^(get|test|write|select|measure|format|convert\w*|compare|split|group|out)-|^(foreach-object|%|start-sleep|new-object|pwd|gl|sls|ft|fl)$/.test(
      name,
    )
  )
    call.output = among(name, 'get-location pwd gl')
      ? (call.setting.cwd ?? undefined)
      : isKnown(call.setting.stdin ?? '')
        ? unknown('$INPUT')
        : undefined;
  else return false;
  return true;
}
