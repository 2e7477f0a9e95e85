import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { event, toolEvent } from '../measure.mjs';

const LEDGER_END = 2 ** 20;

/** Sends events to the installed command as Claude Code does, by one route. Each reply has the time that it took. */
export function installedCommand(bench, root, route, command = commandIn(root)) {
  const env = { ...bench.env, CLAUDE_PROJECT_DIR: root, ...(route && { GATE_ROUTE: route }) };
  return (input) => {
    const start = performance.now();
    const reply = spawnSync('/bin/sh', ['-c', command], { cwd: root, env, input, encoding: 'utf8' });
    if (reply.status !== 0 && reply.status !== 2) throw new Error(`${input.slice(0, 300)}: ${reply.stderr}`);
    return { ...reply, ms: performance.now() - start };
  };
}

export const commandIn = (root) =>
  JSON.parse(readFileSync(join(root, '.claude/settings.local.json'), 'utf8')).hooks.PreToolUse[0].hooks[0].command;

export const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Begins a session, and returns the pid of the engine that this starts. */
export function startSession(bench, root) {
  installedCommand(bench, root)(event(root, 'SessionStart'));
  while (!existsSync(join(root, '.git/gate/engine/socket'))) sleep(10);
  return JSON.parse(bench.gate(root, ['engine', '--json'])).engines[0].pid;
}

/** The ledger's record of a type for a call, if it is a recent one. */
function recordOf(root, type, call) {
  const fd = openSync(join(root, '.git/gate/ledger.jsonl'), 'r');
  const end = Buffer.alloc(Math.min(LEDGER_END, fstatSync(fd).size));
  readSync(fd, end, 0, end.length, fstatSync(fd).size - end.length);
  closeSync(fd);
  const lines = `${end}`.split('\n').filter((line) => line.includes(`"call":"${call}"`));
  return lines.map((line) => JSON.parse(line)).find((record) => record.type === type);
}

let made = 0;

/**
 * The tool calls that are timed. `input(n)` makes one, after anything that must come before it. `work` is what the tool does.
 * `check` must be true afterwards, so that a failing hook cannot look fast.
 */
export function toolCalls(bench, root, { edits, signature }) {
  const writing = (path, content) => ({
    tool: 'Write',
    input: (n) => ({ file_path: join(root, path), content: content(n) }),
    work: ({ file_path, content: text }) => writeFileSync(file_path, text),
    check: (id) => recordOf(root, 'landed', id),
  });
  const assessed = (path, content, isRight) => ({
    ...writing(path, content),
    check: (id) => isRight(recordOf(root, 'assessment', id).assessment) && recordOf(root, 'landed', id),
  });
  const matched = writing('approved.ts', (n) => `export const count = ${n};\n`);
  const isBehavioural = ({ files, missing_evidence }) => files[0].kind === 'behavioural' && !missing_evidence[0];
  return [
    {
      name: 'a read-only command',
      tool: 'Bash',
      input: () => ({ command: 'git status' }),
      targets: [0.9, 0.9],
      alone: 1.5,
    },
    {
      ...matched,
      name: 'a hash match',
      input(n) {
        const input = matched.input(n);
        bench.gate(root, ['assess', '-'], JSON.stringify({ files: [{ path: 'approved.ts', content: input.content }] }));
        return input;
      },
      check: (id) => matched.check(id) && !recordOf(root, 'assessment', id),
      targets: [0.9, 0.9],
    },
    {
      ...writing('NOTES.md', (n) => `Note ${n}.\n`.repeat(200)),
      name: 'a write of a non-source file',
      targets: [0.9, 0.9],
    },
    ...edits.map(({ name, path, edit }) => ({
      ...assessed(path, edit, isBehavioural),
      name: `an assessed ${name} edit`,
      targets: [1.5, 1.5],
      alone: name === 'TypeScript' ? 3.5 : undefined,
    })),
    {
      name: 'an unknown program that changes one file',
      tool: 'Bash',
      input: (n) => ({ command: `./count ${n}` }),
      work: ({ command }) => writeFileSync(join(root, 'counted.txt'), command),
      check: (id) => recordOf(root, 'command-end', id)?.changed.join() === 'counted.txt',
      targets: [2.5, 5],
    },
    {
      ...assessed(signature.path, signature.edit, ({ breaks, missing_evidence }) => breaks[0] && !missing_evidence[0]),
      name: 'a signature change, with its broken uses',
      input(n) {
        writeFileSync(join(root, signature.path), signature.text);
        // Once git's own index has moved, no earlier look at the files counts.
        utimesSync(join(root, '.git', 'index'), new Date(), new Date());
        return { file_path: join(root, signature.path), content: signature.edit(n) };
      },
      targets: [2, 3],
    },
  ];
}

/**
 * Makes one call through `send`, and returns the milliseconds before and after it. One that is held is approved and sent again,
 * which is not timed.
 */
export function perform(bench, root, send, { name, tool, input, work, check }, { onlyBefore = false } = {}) {
  const [id, given] = [`call${++made}`, input(made)];
  const at = (stage) => send(toolEvent(root, stage, tool, given, id));
  const before = at('PreToolUse');
  const [, held] = /gate approve (\w+)/.exec(before.stdout) ?? [];
  if (held) bench.gate(root, ['approve', held, '--yes']);
  const { status, stdout, stderr } = held ? at('PreToolUse') : before;
  if (status !== 0 || /"permissionDecision":"(ask|deny)"/.test(stdout))
    throw new Error(`${name} was held: ${stdout}${stderr}`);
  if (onlyBefore) return [before.ms, 0];
  work?.(given);
  const after = at('PostToolUse');
  if (check && !check(id)) throw new Error(`${name} is not in the ledger as it should be: ${stdout}${after.stdout}`);
  return [before.ms, after.ms];
}
