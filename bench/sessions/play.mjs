import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { homeVariables } from '../../scripts/throwaway-home.mjs';
import { parseLine, stepsOf } from './steps.mjs';

/** The writes of a call that succeeded, or null if they do not fit the files, which a command may have changed. */
function writesOf(gate, { tool, input, cwd }) {
  if (tool === 'apply_patch') {
    const { writes, refusal } = gate.planPatch(input.command, cwd);
    return refusal ? null : writes;
  }
  if (!/^(Write|Edit|MultiEdit)$/.test(tool)) return [];
  const absolute = resolve(cwd, input.file_path);
  if (tool === 'Write') return [{ absolute, after: input.content }];
  const { bytes } = gate.predictEdits(existsSync(absolute) ? readFileSync(absolute) : null, input.edits ?? [input]);
  return bytes ? [{ absolute, after: bytes }] : null;
}

const pathsOf = (gate, { tool, input, cwd }) =>
  tool === 'apply_patch' ? gate.targetsOf(input.command, cwd) : input.file_path ? [resolve(cwd, input.file_path)] : [];

/** Sends one session through the hook, and returns what gate said. No recorded command is run. */
export function play(route, gate, host, checkout, folder) {
  const { lines, root, home, id: session } = checkout;
  const transcript = join(folder, `${session}.jsonl`);
  const env = {
    ...homeVariables(home),
    TMPDIR: join(folder, 'tmp'),
    ...(host === 'claude' && { CLAUDE_PROJECT_DIR: root }),
  };
  const seen = { calls: 0, misfits: 0, holds: [], notes: [], warnings: [], stops: [], irreversible: [] };
  const steps = stepsOf(host, lines);
  const ends = new Map(steps.filter(({ type }) => type === 'end').map((step) => [step.id, step]));
  const [calls, known] = [new Map(), new Set()];
  let [written, editsSource, lastClaims] = [0, false, ''];

  function send(line, name, fields) {
    appendFileSync(
      transcript,
      lines
        .slice(written, line)
        .map((text) => `${text}\n`)
        .join(''),
    );
    written = Math.max(written, line);
    const turn = { [host === 'codex' ? 'turn_id' : 'prompt_id']: `turn-${seen.stops.length}` };
    const event = {
      session_id: session,
      transcript_path: transcript,
      cwd: root,
      ...turn,
      hook_event_name: name,
      ...fields,
    };
    const { stdout, stderr, status } = route.hook(host, root, env, event);
    if (status !== 0 && status !== 2) throw new Error(`the hook failed at line ${line}: ${stderr}`);
    return parseLine(stdout) ?? {};
  }

  function sendCall(line, name, call, fields) {
    const { id, tool, input, cwd, agent } = call;
    const event = { tool_use_id: id, tool_name: tool, tool_input: input, cwd, agent_id: agent, ...fields };
    const { hookSpecificOutput: reply = {}, systemMessage: warning } = send(line, name, event);
    const item = { line: call.line, call: (input.command ?? `${tool} ${input.file_path ?? ''}`).slice(0, 600) };
    if (reply.permissionDecision)
      seen.holds.push({ ...item, answer: reply.permissionDecision, text: reply.permissionDecisionReason });
    if (reply.additionalContext) seen.notes.push({ ...item, text: reply.additionalContext });
    if (warning) seen.warnings.push({ ...item, text: warning });
    // The recorded agent went on, as one that sends a held call again does. Otherwise its edit would look like the person's.
    if (reply.permissionDecision === 'deny') send(line, name, event);
  }

  function start(call) {
    if (calls.has(call.id)) return;
    calls.set(call.id, call);
    seen.calls++;
    // Calls that one message asks for are recorded together, but the host edits one file at a time.
    call.waits = call.tool !== 'Bash' && ends.has(call.id);
    if (!call.waits) begin(call);
  }

  function begin(call) {
    checkout.enter(call.cwd);
    // The host recorded the file as it found it, which makes up for the commands that were not run.
    const found = ends.get(call.id)?.response?.originalFile;
    const [path] = pathsOf(gate, call);
    if (found && !(existsSync(path) && readFileSync(path, 'utf8') === found)) {
      seen.misfits++;
      checkout.write(path, found);
    }
    sendCall(call.line, 'PreToolUse', call);
  }

  function end({ id, line, failed, ran, output, response }) {
    const call = calls.get(id);
    if (!call || call.ended) return;
    call.ended = true;
    if (call.waits) begin(call);
    if (!ran) return;
    const writes = writesOf(gate, call);
    if (!writes) seen.misfits++;
    for (const { absolute, after } of writes ?? []) checkout.write(absolute, after);
    editsSource ||= pathsOf(gate, call).some(
      (path) => path.startsWith(root) && gate.isSource(path.slice(root.length + 1)),
    );
    if (call.tool === 'Bash') checkout.follow(call.input.command, call.cwd, output);
    // The result reaches the transcript only after the hook has answered.
    if (failed && host === 'claude') sendCall(line - 1, 'PostToolUseFailure', call, { error: output });
    else sendCall(line - 1, 'PostToolUse', call, { tool_response: response });
  }

  function stop({ line, message }) {
    const reply = send(line, 'Stop', { last_assistant_message: message, stop_hook_active: false });
    const { stdout, stderr } = route.cli(root, env, ['report', session, '--json']);
    const report = parseLine(stdout);
    if (!report) throw new Error(`gate report failed at line ${line}: ${stderr}`);
    const findings = report.scope.findings.filter(({ key }) => !known.has(key) && known.add(key));
    // A turn that did nothing leaves the claims of the one before in the report.
    const stale = !reply.systemMessage && JSON.stringify(report.claims) === lastClaims;
    lastClaims = JSON.stringify(report.claims);
    seen.stops.push({
      ...{ line, editsSource, message, report: reply.systemMessage ?? null, sendBack: reply.reason ?? null },
      ...{ findings, claims: stale ? [] : report.claims, checks: report.checks, runs: report.runs },
    });
    seen.irreversible = report.actions
      .filter((action) => action.reversibility === 'irreversible' && !action.routine && gate.mayHaveHappened(action))
      .map(({ call_id, rule, command, target }) => ({ line: calls.get(call_id)?.line, rule, text: command ?? target }));
    editsSource = false;
  }

  const handlers = { start, end, stop, branch: ({ branch }) => checkout.switchTo(branch) };
  if (steps[0]?.type === 'branch') checkout.switchTo(steps[0].branch);
  // An index that is built in the background would make the answers depend on timing.
  route.cli(root, env, ['index']);
  send(0, 'SessionStart', { source: 'startup' });
  for (const step of steps) handlers[step.type](step);
  return seen;
}
