// Shows gate at work in a throwaway repository. This script plays the agent; the hook and the CLI are the real ones.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeVariables, leaveRealHome } from './throwaway-home.mjs';

process.on('exit', leaveRealHome());
const cli = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));
const base = realpathSync(mkdtempSync(join(tmpdir(), 'gate-demo-')));
process.on('exit', () => rmSync(base, { recursive: true, force: true }));
const [root, home, transcript] = ['shop', 'home', 'session.jsonl'].map((name) => join(base, name));
const env = {
  PATH: process.env.PATH,
  SystemRoot: process.env.SystemRoot,
  ...homeVariables(home),
};

const show = (text) => console.log(text.trimEnd().replace(/^/gm, '    '));
const heading = (text) => console.log(`\n${text}`);

function put(path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}

function run(program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: root, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return stdout;
}

function gate(...args) {
  show(`$ gate ${args.join(' ')}`);
  show(run(process.execPath, cli, ...args));
}

/** Runs the installed command, as the host does. */
function hook(name, fields = {}) {
  const { command } = JSON.parse(readFileSync(join(root, '.claude/settings.local.json'), 'utf8')).hooks[name][0]
    .hooks[0];
  const input = JSON.stringify({
    session_id: 'demo',
    transcript_path: transcript,
    cwd: root,
    prompt_id: 'turn',
    hook_event_name: name,
    ...fields,
  });
  return JSON.parse(spawnSync(command, { shell: true, cwd: root, env, input, encoding: 'utf8' }).stdout || '{}');
}

let calls = 0;

/** The agent writes a file. The demo fails unless the hook answers as `expected`. */
function write(path, content, expected) {
  const [id, input] = [`call_${++calls}`, { file_path: join(root, path), content }];
  const call = { tool_name: 'Write', tool_input: input, tool_use_id: id };
  const {
    permissionDecision: answer = 'no objection',
    permissionDecisionReason: reason,
    additionalContext,
  } = hook('PreToolUse', call).hookSpecificOutput ?? {};
  const lands = answer === 'no objection' || answer === 'allow';
  show(`Write ${path}  ->  ${answer}${lands ? ', and it lands' : ''}\n${reason ?? additionalContext ?? ''}`);
  if (answer !== expected) throw new Error(`the hook answered "${answer}", not "${expected}"`);
  if (lands) put(path, content);
  const line = (type, block, more) =>
    `${JSON.stringify({ type, sessionId: 'demo', cwd: root, message: { content: [block] }, ...more })}\n`;
  appendFileSync(transcript, line('assistant', { type: 'tool_use', id, name: 'Write', input }));
  appendFileSync(
    transcript,
    line(
      'user',
      { type: 'tool_result', tool_use_id: id, is_error: !lands },
      lands ? {} : { toolDenialKind: 'permission-rule' },
    ),
  );
  if (lands) hook('PostToolUse', call);
  return /gate approve (\w+)/.exec(reason ?? '')?.[1];
}

put('src/price.ts', 'export const price = (cents: number) => cents / 100;\n');
put('migrations/001.sql', 'create table orders (id integer);\n');
put('.gate/config.json', '{ "criticality": { "C4": ["migrations/**"] } }\n');
put('bounds.json', '{ "editable_paths": ["src/", "migrations/"], "forbidden_areas": ["infra/"] }\n');
run('git', 'init', '-q');
run('git', 'add', '-A');
run('git', '-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', 'commit', '-qm', 'Start');

heading('A throwaway repository, where migrations/ is critical and infra/ is forbidden.');
gate('install', '--host', 'claude');
hook('SessionStart');

heading('1. An ordinary edit passes, and gate says nothing.');
write('src/price.ts', 'export const price = (cents: number) => Math.round(cents) / 100;\n', 'no objection');

heading('2. An edit of a migration is held.');
const migration = 'create table orders (id integer, total integer);\n';
const id = write('migrations/001.sql', migration, 'ask');

heading('3. The person approves those bytes.');
gate('approve', id, '--yes');

heading('4. Other bytes are held again, and the approved ones land.');
write('migrations/001.sql', `${migration}drop table users;\n`, 'ask');
write('migrations/001.sql', migration, 'allow');

heading('5. A forbidden write is denied. One outside the task lands, and the agent is told.');
write('infra/deploy.yaml', 'replicas: 0\n', 'deny');
write('notes.md', 'Prices are rounded now.\n', 'no objection');

heading('6. The turn ends with the report.');
show(hook('Stop', { last_assistant_message: 'Done.' }).systemMessage);
