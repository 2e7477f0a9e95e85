// Turns a transcript's lines into what its host would have told a hook. gate's own readers are under test, so they are not used.
// A step has the `line` at which it happens, and is a call's `start`, a call's `end`, a `stop` or a change of `branch`.

const HOOKED = /^(Bash|Edit|MultiEdit|Write|NotebookEdit|WebFetch|mcp__.*)$/;

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');

function claudeEnd(block, { toolUseResult: result }) {
  const output = textOf(block.content);
  if (block.is_error) return { failed: true, output, ran: /^(Error: )?Exit code \d+/.test(output) };
  const response = result && typeof result === 'object' ? result : { stdout: output, stderr: '' };
  return { failed: false, output, ran: true, response };
}

function* claudeSteps(records) {
  let [said, branch] = [null, null];
  for (const [index, record] of records.entries()) {
    const line = index + 1;
    const relayed = record?.data?.type === 'agent_progress';
    const entry = relayed ? record.data.message : record;
    const content = entry?.message?.content;
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
    const spoken = record?.type === 'user' && blocks.some(({ type }) => type === 'text');
    if (said && (spoken || record?.subtype === 'stop_hook_summary')) {
      if (!textOf(blocks).startsWith('[Request interrupted')) yield said;
      said = null;
    }
    if (record?.type === 'assistant' && record.gitBranch && record.gitBranch !== branch) {
      branch = record.gitBranch;
      yield { type: 'branch', line, branch };
    }
    for (const block of blocks) {
      if (record.type === 'assistant' && block.type !== 'thinking')
        said = block.type === 'text' && block.text.trim() ? { type: 'stop', line, message: block.text } : null;
      if (block.type === 'tool_use' && HOOKED.test(block.name)) {
        const agent = relayed ? record.data.agentId : undefined;
        yield { type: 'start', line, id: block.id, tool: block.name, input: block.input, cwd: record.cwd, agent };
      }
      if (block.type === 'tool_result') yield { type: 'end', line, id: block.tool_use_id, ...claudeEnd(block, entry) };
    }
  }
  if (said) yield said;
}

function* codexSteps(records) {
  const { cwd, git } = records[0].payload;
  if (git?.branch) yield { type: 'branch', line: 1, branch: git.branch };
  // A command that outlives its call is polled by others, and ends for the hook when its process does.
  const [commands, processes] = [new Map(), new Map()];
  for (const [index, record] of records.entries()) {
    const line = index + 1;
    const { type, name, call_id: id, ...payload } = record?.payload ?? {};
    const args = type === 'function_call' ? JSON.parse(payload.arguments) : {};
    if (name === 'exec_command') {
      commands.set(id, { id, output: '' });
      yield { type: 'start', line, id, tool: 'Bash', input: { command: args.cmd }, cwd: args.workdir ?? cwd };
    } else if (name === 'write_stdin' && processes.has(args.session_id)) {
      commands.set(id, processes.get(args.session_id));
    } else if (name === 'apply_patch') {
      yield { type: 'start', line, id, tool: name, input: { command: payload.input }, cwd };
    } else if (type === 'custom_tool_call_output') {
      const ran = /Success\./.test(textOf(payload.output));
      yield { type: 'end', line, id, failed: !ran, ran, output: '', response: textOf(payload.output) };
    } else if (type === 'function_call_output' && commands.has(id)) {
      const command = commands.get(id);
      const [head, ...rest] = textOf(payload.output).split('\nOutput:\n');
      command.output += rest.join('\nOutput:\n');
      const [, running, code] = /^Process (?:running with session ID (\d+)|exited with code (-?\d+))/m.exec(head) ?? [];
      if (running) processes.set(Number(running), command);
      else yield { type: 'end', line, ...command, failed: code !== '0', ran: Boolean(code), response: command.output };
    } else if (type === 'task_complete') {
      yield { type: 'stop', line, message: payload.last_agent_message ?? '' };
    }
  }
}

export function parseLine(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

export const stepsOf = (host, lines) => [...(host === 'codex' ? codexSteps : claudeSteps)(lines.map(parseLine))];
