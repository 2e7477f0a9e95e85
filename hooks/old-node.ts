import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isBeforeCall, jsonReply } from './protocol/reply.ts';

// This runs under the Node that the rest of gate cannot run under, so it uses nothing that Node 12 lacks.

export const OLDEST_NODE = 20;

/** A file in the runtime folder with the paths of the Node that installed it, one to a line. */
export const NODE_PATHS = 'node-paths';

export const isOldNode = (version = process.versions.node): boolean => Number.parseInt(version, 10) < OLDEST_NODE;

export const describeOldNode = (version = process.versions.node, path = process.execPath): string =>
  `${path} is Node ${version}, and gate needs Node ${OLDEST_NODE} or later`;

export const NODE_FIX = `Put Node ${OLDEST_NODE} or later on PATH, run \`npx gate install\` with it, and restart the session.`;

/** The Node that installed the runtime in this folder, if it is still there. */
export function installingNode(runtime: string): string | undefined {
  const list = join(runtime, NODE_PATHS);
  return existsSync(list) ? readFileSync(list, 'utf8').split('\n').find(existsSync) : undefined;
}

export const describeBlock = (cause: string): string =>
  `gate cannot check anything, so it blocks every write and command: ${cause}. ${NODE_FIX}`;

/** What the hook prints when it cannot run at all. An event with no name may be a call, and so is denied. */
export function replyWithoutNode(event: string | undefined, cause: string): string {
  const text = describeBlock(cause);
  if (/^(Post|AfterTool)/.test(event ?? '')) return '';
  if (event && !event.startsWith('Pre')) return jsonReply(event, { warnings: [text] }).stdout;
  const permission = { permissionDecision: 'deny', permissionDecisionReason: `${text} Tell the person.` };
  return jsonReply(event ?? 'PreToolUse', { permission, warnings: [text] }).stdout;
}

function eventName(text: string): string | undefined {
  try {
    return JSON.parse(text).hook_event_name.toString();
  } catch {
    return undefined;
  }
}

/** Hands the event to the Node that installed gate. Without one, no call passes unchecked. */
export function answerUnderOldNode(text: string): void {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const event = eventName(text);
  // That Node may since have been replaced by an old one, which must not hand the event on again.
  const node = process.env.GATE_HANDED_ON ? undefined : installingNode(__dirname);
  const env = { ...process.env, GATE_HANDED_ON: '1' };
  const run = node && spawnSync(node, process.argv.slice(1), { input: text, env, encoding: 'utf8' });
  if (!run || run.error || run.status === null) {
    // A host with another name for that event reads another form of reply, but takes exit status 2 as a denial.
    const byStatus = event !== undefined && isBeforeCall(event) && !event.startsWith('Pre');
    if (byStatus) process.exitCode = 2;
    writeFileSync(
      byStatus ? 2 : 1,
      byStatus ? describeBlock(describeOldNode()) : replyWithoutNode(event, describeOldNode()),
    );
    return;
  }
  let { stdout } = run;
  if (event === 'SessionStart' && !process.argv.includes('--sentinel')) {
    const lines = stdout.trim().split('\n');
    const reply = JSON.parse(lines.pop() || '{}');
    const notice = `gate: ${describeOldNode()}. It starts ${node} instead, which makes each call slower.`;
    const systemMessage = [notice, reply.systemMessage].filter(Boolean).join('\n');
    stdout = [...lines, JSON.stringify({ ...reply, systemMessage })].join('\n');
  }
  writeFileSync(1, stdout);
  writeFileSync(2, run.stderr);
  process.exitCode = run.status;
}
