import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gateRegistrations } from '../../hooks/registrations.ts';
import { formatOf } from '../../install/files/settings.ts';
import { INSTALLERS } from '../../install/hosts.ts';
import { STEPS } from '../hosts/steps.mjs';
import { LAUNCHER } from './repo.ts';

export const MORE = ['copilot', 'gemini', 'opencode'] as const;

const EVENTS = {
  copilot: { before: 'PreToolUse', after: 'PostToolUse', prompt: 'UserPromptSubmit', stop: 'Stop' },
  gemini: { before: 'BeforeTool', after: 'AfterTool', prompt: 'BeforeAgent', stop: 'AfterAgent' },
  opencode: { before: 'PreToolUse', after: 'PostToolUse', prompt: 'UserPromptSubmit', stop: 'Stop' },
};

/** A reply in any of these hosts' forms. */
export function replyOf({ stdout, status }) {
  const lines = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const body = Object.assign({}, ...lines, lines.at(-1)?.hookSpecificOutput);
  return {
    status,
    stdout,
    denial: body.permissionDecisionReason ?? body.reason,
    notes: body.additionalContext,
    shown: body.message ?? body.systemMessage,
  };
}

/** Sends the built hook one host's events. A call is a step from test/hosts/steps.mjs, and the test does its work. */
export function playing(app, host) {
  const transcript =
    host === 'copilot' ? join(app.env.HOME, '.copilot/session-state/s1/events.jsonl') : join(app.base, 's1.jsonl');
  const ids = new Map();
  const event = (kind, fields = {}) => ({
    hook_event_name: EVENTS[host][kind],
    session_id: 's1',
    cwd: app.root,
    ...(host === 'gemini' && { transcript_path: transcript }),
    ...fields,
  });
  function callFields(call) {
    if (!ids.has(call)) ids.set(call, `call_${ids.size}`);
    return { tool_name: call.tool, tool_input: call.input, ...(host === 'opencode' && { tool_use_id: ids.get(call) }) };
  }
  const send = (kind, fields) => replyOf(app.node(LAUNCHER, ['--host', host], JSON.stringify(event(kind, fields))));
  return {
    ...STEPS[host],
    send,
    beforeEvent: (call) => event('before', callFields(call)),
    before: (call) => send('before', callFields(call)),
    after: (call, fields = {}) => send('after', { ...callFields(call), ...fields }),
    log(...lines) {
      mkdirSync(dirname(transcript), { recursive: true });
      appendFileSync(transcript, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    },
  };
}

/** Runs the commands that a file of hooks has for an event, through sh. */
export function fireAt(app, host, path, event, env = {}) {
  const settings = formatOf(INSTALLERS[host]).parse(readFileSync(path), path);
  const input = join(app.base, 'event.json');
  writeFileSync(input, JSON.stringify(event));
  return gateRegistrations(settings)
    .filter((found) => found.event === event.hook_event_name)
    .map(({ handler }) =>
      replyOf(
        app.run('/bin/sh', ['-c', `exec <'${input}'; ${handler.command}`], {
          env: { ...app.env, GATE_ROUTE: 'hook', ...env },
        }),
      ),
    );
}
