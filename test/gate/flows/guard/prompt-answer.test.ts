import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const RESET = 'git reset --hard';
const dirty = (files = {}) => repo({ 'a.txt': 'one\n', ...files }).write({ 'a.txt': 'uncommitted\n' });
const approvals = (app) => app.ledger().filter(({ type }) => type === 'approval');
const reset = (who, fields = {}) =>
  who.send(who.event('PreToolUse', { ...who.call('Bash', { command: RESET }), ...fields })).permission;

test('a hold goes to the prompt only in the modes that are known to show it', () => {
  const who = agent(dirty());
  const table = {
    default: 'ask',
    acceptEdits: 'ask',
    plan: 'deny',
    auto: 'deny',
    dontAsk: 'deny',
    bypassPermissions: 'deny',
    aLaterMode: 'deny',
  };
  const answers = Object.keys(table).map((permission_mode) => [permission_mode, reset(who, { permission_mode })]);
  expect(Object.fromEntries(answers)).toEqual(table);
});

test("a hook that could answer the prompt in the person's place keeps holds from it", () => {
  const app = dirty();
  const hooks = { PermissionRequest: [{ hooks: [{ type: 'command', command: 'answer.sh' }] }] };
  app.at(app.env.CLAUDE_CONFIG_DIR).write({ 'settings.json': { hooks } });
  expect(reset(agent(app))).toBe('deny');
});

test('with holds queued, by the config or by the install, the agent is denied and told to go on', () => {
  const configured = dirty({ '.gate/config.json': { holds: 'queue' } });
  const installed = dirty();
  expect(installed.json('install --host claude --holds queue').holds).toBe('queue');
  for (const app of [configured, installed]) {
    const who = agent(app);
    const { permission, reason, id } = who.bash(RESET);
    expect([permission, reason]).toEqual(['deny', expect.stringContaining('go on with other work')]);
    app.gate(['approve', id, '--yes']);
    expect([who.bash(RESET).permission, app.read('a.txt')]).toEqual(['allow', 'one\n']);
  }
  expect(agent(configured).write('.gate/config.json', '{}').reason).toContain("leaves holds to the host's prompt");
  installed.write({ 'a.txt': 'again\n' }).gate('install --host claude --holds ask');
  expect(reset(agent(installed))).toBe('ask');
});

/** As Claude Code does it: the result, with who allowed it, reaches the transcript only after PostToolUse. */
function loosenAllowedBy(source) {
  const app = dirty({ '.gate/config.json': { checks: ['npm test'] } });
  const who = agent(app);
  who.bash('true');
  const call = who.writeCall('.gate/config.json', '{}');
  expect(who.pre(call).permission).toBe('ask');
  app.write({ '.gate/config.json': '{}' });
  who.post(call);
  expect(approvals(app)).toEqual([]);
  who.log(call, { content: '' }, { permissionDecision: { decision: 'accept', source } });
  return { app, who, report: who.stop().message };
}

test("a held call that ran is the person's approval once the transcript says that they allowed it", () => {
  const { app, who } = loosenAllowedBy('user_temporary');
  expect(approvals(app)).toMatchObject([{ by: 'person' }]);
  expect([app.json('pending').pending, reset(who)]).toEqual([[], 'ask']);
});

test.each(['hook', 'config'])('one that a %s allowed approves nothing, and later holds are queued', (source) => {
  const { app, who, report } = loosenAllowedBy(source);
  expect(approvals(app)).toEqual([]);
  expect(report).toMatch(/hold overridden +a write of \.gate\/config\.json ran, and no person allowed it/);
  expect([app.json('pending').pending.map(({ kind }) => kind), reset(who)]).toEqual([['policy'], 'deny']);
});

test.each([
  ['the person, at the screen', { toolDenialByPerson: true }, 0],
  ['the person, through the SDK', { permissionDecision: { decision: 'reject', source: 'user_reject' } }, 0],
  ['a host with nobody to ask', { permissionDecision: { decision: 'reject', source: 'config' } }, 1],
])('a hold that is refused by %s', (_, fields, waiting) => {
  const app = dirty();
  const who = agent(app);
  const call = who.call('Bash', { command: RESET });
  who.pre(call);
  who.log(call, { is_error: true, content: 'no' }, { toolDenialKind: 'user-rejected', ...fields });
  expect(app.json('pending').pending).toHaveLength(waiting);
  who.stop();
  expect(app.json('pending').pending).toHaveLength(waiting);
  expect([reset(who), app.json('pending').pending.length]).toEqual(['ask', 1]);
});
