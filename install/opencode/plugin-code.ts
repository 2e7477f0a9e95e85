import { TABLE_MARK } from '../../hooks/opencode/settings.ts';
import { COULD_NOT_CHECK } from '../files/registration.ts';

/**
 * The plugin, which runs inside OpenCode. It decides nothing: it gives each event to the commands in its table, as other hosts
 * do by themselves. The host takes every export for a plugin, so it has one.
 */
export const PLUGIN_CODE = `// Written by \`gate install\`. It passes OpenCode's events to gate's hook, by the commands on the last line.
import { exec } from 'node:child_process';
import { readFileSync } from 'node:fs';

const MARK = '${TABLE_MARK}';
const LINES = readFileSync(new URL(import.meta.url), 'utf8').split('\\n');
const HOOKS = JSON.parse(LINES.find((line) => line.startsWith(MARK)).slice(MARK.length));

function run({ command, timeout }, event) {
  // gate reads the session from the host's database, with the host's own program.
  const env = process.versions.bun ? { ...process.env, OPENCODE_BIN_PATH: process.execPath } : process.env;
  return new Promise((resolve, reject) => {
    const options = { cwd: event.cwd, env, timeout: timeout * 1000, killSignal: 'SIGKILL' };
    const child = exec(command, options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
    child.stdin.on('error', () => {}).end(JSON.stringify(event));
  }).then((stdout) => JSON.parse(/\\{".*/.exec(stdout)?.[0] ?? '{}'));
}

export const gate = async ({ client, directory }) => {
  const roots = new Map();
  const sessions = new Map();
  // The calls that gate has let through, each with the person's last question about it and the time of their answer.
  const running = new Map();
  let queue = Promise.resolve();

  /** A subagent has a session of its own, and works for the one at the top. */
  async function rootOf(id) {
    if (!roots.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID;
      roots.set(id, parent ? await rootOf(parent) : id);
    }
    return roots.get(id);
  }

  function show(message) {
    if (message) client.tui.showToast({ body: { message, variant: 'info', duration: 15000 } }).catch(() => {});
  }

  async function send(name, id, fields) {
    const root = await rootOf(id);
    const event = { hook_event_name: name, session_id: root, agent_id: root === id ? null : id, cwd: directory, ...fields };
    const groups = (HOOKS[name] ?? []).filter(({ matcher }) => !matcher || new RegExp(matcher).test(event.tool_name));
    const replies = [];
    for (const handler of groups.flatMap(({ hooks }) => hooks)) replies.push(await run(handler, event));
    for (const reply of replies) show(reply.systemMessage);
    const outputs = replies.map((reply) => reply.hookSpecificOutput ?? {});
    return {
      denial: outputs.find((output) => output.permissionDecision === 'deny')?.permissionDecisionReason,
      notes: outputs.flatMap((output) => output.additionalContext ?? []),
    };
  }

  /** Only before a call does a failure stop anything. */
  const tell = (name, id, fields) =>
    send(name, id, fields).catch(() => {
      show(\`gate could not handle \${name}. Run "gate doctor".\`);
      return { notes: [] };
    });

  /** The host does not wait for what its own events start, so the next call does. */
  function tellInTurn(name, id, fields) {
    queue = queue.then(() => tell(name, id, fields));
  }

  const callOf = (tool, callID, args) => ({ tool_name: tool, tool_use_id: callID, tool_input: args });

  function endOf(key, tool_response) {
    const { answered } = running.get(key) ?? {};
    running.delete(key);
    return { tool_response, duration_ms: answered && Date.now() - answered };
  }

  return {
    async 'chat.message'({ sessionID }, { parts }) {
      await queue;
      if ((await rootOf(sessionID).catch(() => sessionID)) !== sessionID) return;
      const guide = sessions.get(sessionID)?.guide ?? (await tell('SessionStart', sessionID)).notes;
      sessions.set(sessionID, { guide });
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic);
      if (typed.length > 0) await tell('UserPromptSubmit', sessionID, { prompt: typed[0].text });
    },
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      system.push(...(sessions.get(roots.get(sessionID))?.guide ?? []));
    },
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      await queue;
      const { denial } = await send('PreToolUse', sessionID, callOf(tool, callID, args)).catch(() => ({
        denial: '${COULD_NOT_CHECK}',
      }));
      if (denial) throw new Error(denial);
      running.set(sessionID + callID, {});
    },
    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      const ending = endOf(sessionID + callID, { output: result?.output, metadata: { exit: result?.metadata?.exit } });
      const { notes } = await tell('PostToolUse', sessionID, { ...callOf(tool, callID, args), ...ending });
      for (const text of notes) {
        if (Array.isArray(result.content)) result.content.push({ type: 'text', text });
        else result.output += \`\\n\\n\${text}\`;
      }
    },
    async event({ event: { type, properties } }) {
      const part = type === 'message.part.updated' ? properties.part : {};
      const session = sessions.get(part.sessionID ?? properties?.sessionID);
      if (session && part.type === 'tool') session.said = undefined;
      if (session && part.type === 'text' && part.time?.end) session.said = part.text;
      if (part.state?.status === 'error' && running.has(part.sessionID + part.callID)) {
        const ending = endOf(part.sessionID + part.callID, { error: part.state.error });
        tellInTurn('PostToolUse', part.sessionID, { ...callOf(part.tool, part.callID, part.state.input), ...ending });
      }
      const asked = type === 'permission.asked' && running.get(properties.sessionID + properties.tool?.callID);
      if (asked) asked.question = properties.id;
      if (type === 'permission.replied')
        for (const call of running.values()) if (call.question === properties.requestID) call.answered = Date.now();
      if (session && type === 'session.idle')
        tellInTurn('Stop', properties.sessionID, { last_assistant_message: session.said });
    },
    dispose: () => queue,
  };
};
`;
