import { parse } from 'smol-toml';
import { isRecord } from '../../../base/text/json.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { quoted } from '../core/words.ts';
import { findTaskFile, runTask } from './task.ts';

const FILES = ['mise.toml', '.mise.toml', '.config/mise.toml', '.mise/config.toml'];
const TASK_FOLDERS = ['mise-tasks', '.mise-tasks', '.mise/tasks', 'mise/tasks', '.config/mise/tasks'];

const strings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

function taskIn(text: string, name: string): unknown {
  try {
    const { tasks } = parse(text);
    return isRecord(tasks) ? (tasks as Record<string, unknown>)[name] : undefined;
  } catch {
    return undefined;
  }
}

function run(call: Invocation, name: string, args: string[]): void {
  const file = findTaskFile(call, FILES);
  const task = file && taskIn(file.text, name);
  if (task === undefined) {
    const script = findTaskFile(
      call,
      TASK_FOLDERS.map((folder) => `${folder}/${name.replaceAll(':', '/')}`),
    );
    const isShell = script && /^#!.*sh\b/.test(script.text);
    return runTask(
      call,
      name,
      script?.folder,
      isShell ? (inner) => inner.script(script.text, [name, ...args]) : undefined,
    );
  }
  const { run: lines, depends, dir, file: path } = isRecord(task) ? task : ({ run: task } as Record<string, unknown>);
  runTask(call, name, file?.folder, (inner) => {
    for (const need of strings(depends)) run(inner, need, []);
    const texts = strings(lines).map((text) => text.replace(/\{\{(?:(?!\{\{).)*?\}\}/g, '$UNKNOWN'));
    for (const text of [...texts, ...strings(path)])
      inner
        .within(strings(dir)[0])
        .script([text.trimEnd(), ...(text.includes('\n') ? [] : args.map(quoted))].join(' '));
  });
}

export const mise: Program = (typed) => {
  const options = parseOptions(typed.args, '-C --cd -E --env -j --jobs', true);
  const call = typed.within(options.values('-C', '--cd')[0]);
  const [verb, ...rest] = options.operands;
  if (
    verb === undefined ||
    among(verb, 'ls list tasks task which where current doctor env version help config ls-remote outdated')
  )
    return;
  if (among(verb, 'exec x')) {
    const inner = parseOptions(rest, '-c --command');
    return call.run(inner.afterDashes ?? ['eval', ...inner.values('-c', '--command')]);
  }
  if (among(verb, 'install i use u upgrade up uninstall trust')) {
    call.effect(verb === 'uninstall' ? 'packages.remove' : 'packages.install-global', rest.join(' ') || 'tools');
    return call.reach(among(verb, 'use u') ? 'anywhere' : 'incidental');
  }
  const words = among(verb, 'run r') ? parseOptions(rest, '-j --jobs', true).operands : options.operands;
  if (isRehearsal(rest.slice(0, 1))) return;
  for (let start = 0; start < words.length; ) {
    const next = words.indexOf(':::', start);
    const end = next === -1 ? words.length : next;
    run(
      call,
      words[start] ?? '',
      words.slice(start + 1, end).filter((word) => word !== '--'),
    );
    start = end + 1;
  }
};
