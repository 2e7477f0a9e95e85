import { spawn } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { LAUNCHER } from './repo.ts';

let sessions = 0;

export function readReply({ status, stdout, stderr }) {
  const json = stdout === '' ? {} : JSON.parse(stdout);
  const {
    permissionDecision: permission,
    permissionDecisionReason: reason,
    additionalContext: notes,
  } = json.hookSpecificOutput ?? {};
  const id = /gate (?:approve|assess) ([0-9a-f]{12})/.exec(reason ?? '')?.[1];
  return {
    status,
    stdout,
    stderr,
    json,
    permission,
    reason,
    notes,
    id,
    message: json.systemMessage,
    sentBack: json.reason,
  };
}

/**
 * Plays a host against the built hook: it sends the events, does the work if the hook lets it, and for Claude Code keeps a
 * transcript. Each tool method returns the PreToolUse reply, with the PostToolUse one as `after`.
 */
export class Agent {
  session = `${String(++sessions).padStart(8, '0')}-test`;
  turn = 1;
  calls = 0;
  hookFile = LAUNCHER;
  cwd: string;
  transcript: string;

  constructor(
    readonly repo,
    readonly host = 'claude',
  ) {
    this.cwd = repo.root;
    this.transcript = join(repo.base, `${this.session}.jsonl`);
    writeFileSync(this.transcript, '');
  }

  event(name, fields = {}) {
    const turn = { [this.host === 'codex' ? 'turn_id' : 'prompt_id']: `turn-${this.turn}` };
    return {
      session_id: this.session,
      transcript_path: this.transcript,
      cwd: this.cwd,
      ...turn,
      hook_event_name: name,
      ...fields,
    };
  }

  /** Gives the hook an event, or any text. */
  send(event) {
    const input = typeof event === 'string' ? event : JSON.stringify(event);
    return readReply(this.repo.node(this.hookFile, ['--host', this.host], input));
  }

  /** As `send`, without waiting, for calls that overlap. */
  sendSoon(event): Promise<ReturnType<typeof readReply>> {
    const child = spawn(process.execPath, [this.hookFile, '--host', this.host], {
      cwd: this.repo.root,
      env: this.repo.env,
    });
    let stdout = '';
    child.stdout.on('data', (data) => {
      stdout += data;
    });
    child.stdin.end(JSON.stringify(event));
    return new Promise((done) => child.on('close', (status) => done(readReply({ status, stdout, stderr: '' }))));
  }

  call = (tool_name, tool_input) => ({ tool_name, tool_input, tool_use_id: `call_${++this.calls}` });
  pre = (call) => this.send(this.event('PreToolUse', call));
  post = (call, tool_response = {}) => this.send(this.event('PostToolUse', { ...call, tool_response }));
  start = () => this.send(this.event('SessionStart', { source: 'startup' }));

  stop(last_assistant_message = 'Done.', fields = {}) {
    const reply = this.send(this.event('Stop', { stop_hook_active: false, last_assistant_message, ...fields }));
    if (!reply.sentBack) this.turn++;
    return reply;
  }

  /** Adds a call and its result to the transcript. */
  log({ tool_name: name, tool_input: input, tool_use_id: id }, result, fields = {}) {
    if (this.host !== 'claude') return;
    const common = {
      sessionId: this.session,
      cwd: this.cwd,
      promptId: `turn-${this.turn}`,
      timestamp: new Date().toISOString(),
    };
    const lines = [
      { type: 'assistant', ...common, message: { content: [{ type: 'tool_use', id, name, input }] } },
      {
        type: 'user',
        ...common,
        message: { content: [{ type: 'tool_result', tool_use_id: id, ...result }] },
        ...fields,
      },
    ];
    appendFileSync(this.transcript, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }

  /** One whole call. `work` does it and may return a process's result. With `yes`, the person agrees if they are asked. */
  perform(call, work, { yes = false } = {}) {
    const before = this.pre(call);
    if (before.permission === 'deny' || (before.permission === 'ask' && !yes)) {
      this.log(call, { is_error: true, content: before.reason }, { toolDenialKind: 'permission-rule' });
      return { ...before, after: undefined, output: undefined };
    }
    const { status = 0, stdout = '', stderr = '' } = work() ?? {};
    const output = stdout + stderr;
    const error = `Exit code ${status}\n${output}`;
    this.log(call, status === 0 ? { content: output } : { is_error: true, content: error });
    const failed = status !== 0 && this.host === 'claude';
    const after = failed
      ? this.send(this.event('PostToolUseFailure', { ...call, error }))
      : this.post(call, this.host === 'codex' ? output : { stdout: output, stderr: '' });
    return { ...before, after, output };
  }

  writeCall(path, content) {
    const file_path = resolve(this.cwd, path);
    if (this.host === 'claude') return this.call('Write', { file_path, content });
    const lines = content.replace(/\n$/, '').replace(/^/gm, '+');
    return this.call('apply_patch', { command: `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch` });
  }

  write(path, content, options?) {
    const land = () => {
      mkdirSync(dirname(resolve(this.cwd, path)), { recursive: true });
      writeFileSync(resolve(this.cwd, path), content);
    };
    return this.perform(this.writeCall(path, content), land, options);
  }

  /** Really runs the command if the hook lets it. To classify one without running it, use `ask`. */
  bash(command, options?) {
    return this.perform(
      this.call('Bash', { command }),
      () => this.repo.run('bash', ['-c', command], { cwd: this.cwd }),
      options,
    );
  }

  ask = (command) => this.pre(this.call('Bash', { command }));
}

/** An agent whose session has started. */
export function agent(repo, host = 'claude') {
  const made = new Agent(repo, host);
  made.start();
  return made;
}
