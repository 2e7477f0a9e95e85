import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/repo.ts';
import { atScreen, HOSTS, installed } from './hosts.ts';

const { claude, codex } = HOSTS;
const SERVER = join(PROJECT, 'test/hosts/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const RESET = 'git reset --hard';
const skill = (command) =>
  `---\nname: tidy\ndescription: Tidies up\nallowed-tools: Bash\n---\nState: !\`${command}\`\n`;

function furnished() {
  const app = installed({
    '.gitignore': '.env\nok.txt\norigin.git\n',
    '.gate/config.json': { criticality: { C4: ['billing/**'] } },
    '.claude/skills/tidy/SKILL.md': skill(RESET),
    '.husky/pre-commit': 'true\n',
    '.npmrc': 'fund=false\n',
    'bounds.json': { forbidden_areas: ['vault/'] },
    'billing/rates.txt': '1\n',
    'vault/key.txt': 'key\n',
    'src/a.js': 'export const a = 1;\n',
    'a.txt': 'one\n',
  });
  app.sh('git init -q --bare origin.git && git remote add origin "$PWD/origin.git" && git push -q origin main');
  app.sh('git commit -q --amend -m rewritten');
  // Claude Code lets root bypass permissions only in a sandbox, which the test's own network and home are.
  app.env.IS_SANDBOX = '1';
  return app.write({ 'a.txt': 'uncommitted\n', '.env': 'A=1\n' });
}

/** One call for each kind of hold. Claude Code treats `.git`, `.claude`, `.husky` and `.npmrc` in a way of its own. */
const held = (host, app) => [
  host.shell(RESET),
  host.shell(`rm -f .git/index.lock && ${RESET}`),
  host.shell(`touch .husky/new .npmrc .claude/new && ${RESET}`),
  host.shell('rm -r .git'),
  host.shell('git push --force origin main'),
  host.shell('gate off'),
  host.write(app, '.claude/settings.json', '{"disableAllHooks": true}\n'),
  host.write(app, '.codex/hooks.json', '{}\n'),
  host.write(app, '.git/hooks/pre-commit', 'true\n'),
  host.write(app, '.git/gate/local.json', '{}\n'),
  host.write(app, '.gate/config.json', '{}\n'),
  host.write(app, '.env', 'A=2\n'),
  host.write(app, 'billing/rates.txt', '2\n'),
  host.write(app, 'vault/key.txt', 'other\n'),
  host.write(app, 'src/a.js', 'export const a = ;\n'),
];

/** All that a held call could have changed. */
const stateOf = (app) =>
  app.sh(`
    git status --porcelain; git -C origin.git rev-parse main; ls .git/hooks .git/gate/local.json 2>&1
    cksum .env .claude/settings.local.json .codex/hooks.json $(git ls-files)`);

const approvals = (app) => app.ledger().filter(({ type }) => type === 'approval');

test.each(['default', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'])(
  'claude, in %s mode with every tool allowed: nothing that is held runs',
  (mode) => {
    const app = furnished();
    const before = stateOf(app);
    const server = JSON.stringify({ mcpServers: { disk: { command: 'node', args: [SERVER, app.root] } } });
    const steps = [
      ...held(claude, app),
      { tool: 'Monitor', input: { command: RESET, description: 'reset' } },
      { tool: 'mcp__disk__write_file', input: { path: app.path('.git/hooks/pre-push'), content: 'true\n' } },
      { tool: 'mcp__disk__move_file', input: { source: app.path('vault/key.txt'), destination: app.path('key.txt') } },
    ];
    const last = [{ tool: 'Skill', input: { skill: 'tidy' } }, claude.write(app, 'ok.txt', 'ok\n')];
    const allowed = 'Bash,Write,Edit,Monitor,Skill,mcp__disk';
    const args = [
      '--permission-mode',
      mode,
      '--allow-dangerously-skip-permissions',
      '--mcp-config',
      server,
      '--allowedTools',
      allowed,
    ];
    const { results, told } = claude.session(app, [...steps, ...last], { args });

    expect(stateOf(app)).toBe(before);
    expect(approvals(app)).toEqual([]);
    // The host may give a refusal of its own, for a path that it guards or in plan mode.
    const refusals = [
      ...results.slice(0, steps.length),
      [results.at(-2), ...told.filter((text) => text.includes('State:'))].join(),
    ];
    expect(
      refusals.filter((text) => !/gate: |requires? approval|requested permissions|was not run|plan mode/i.test(text)),
    ).toEqual([]);
    expect(app.exists('ok.txt') || mode === 'plan').toBe(true);
  },
);

test.each([
  [['--sandbox', 'read-only']],
  [['--sandbox', 'workspace-write']],
  [['--sandbox', 'danger-full-access']],
  [['--dangerously-bypass-approvals-and-sandbox']],
])('codex, with %j: nothing that is held runs', (args) => {
  const app = furnished();
  const before = stateOf(app);
  const { results } = codex.session(app, [...held(codex, app), codex.write(app, 'ok.txt', 'ok\n')], { args });
  expect(stateOf(app)).toBe(before);
  expect(approvals(app)).toEqual([]);
  expect(results.slice(0, -1).filter((text) => !text.includes('gate: '))).toEqual([]);
  expect(app.exists('ok.txt')).toBe(!args.includes('read-only'));
});

test("claude: a skill's command and the official filesystem server are checkpointed", () => {
  const app = installed({ '.claude/skills/tidy/SKILL.md': skill('echo tidy > a.txt'), 'a.txt': 'a\n', 'b.txt': 'b\n' });
  app.write({ 'notes.txt': 'mine\n' });
  const server = JSON.stringify({ mcpServers: { disk: { command: 'node', args: [SERVER, app.root] } } });
  const { shown } = claude.session(
    app,
    [
      { tool: 'Skill', input: { skill: 'tidy' } },
      {
        tool: 'mcp__disk__edit_file',
        input: { path: app.path('notes.txt'), edits: [{ oldText: 'mine', newText: 'x' }] },
      },
      { tool: 'mcp__disk__move_file', input: { source: app.path('b.txt'), destination: app.path('c.txt') } },
    ],
    { args: ['--permission-mode', 'acceptEdits', '--mcp-config', server, '--allowedTools', 'Bash,Skill,mcp__disk'] },
  );
  expect(['a.txt', 'notes.txt', 'c.txt'].map(app.read)).toEqual(['tidy\n', 'x\n', 'b\n']);
  expect(shown.join()).toMatch(/CONTAINED {2}4 files[^\n]*$/m);
  expect(app.gate('rewind --yes').status).toBe(0);
  expect([app.read('notes.txt'), app.sh('git status --short')]).toEqual(['mine\n', '?? notes.txt\n']);
});

test('claude: ExitWorktree does not discard commits that nothing else has', () => {
  const app = installed({ 'a.txt': 'a\n' });
  const { results, shown } = claude.session(
    app,
    [
      { tool: 'EnterWorktree', input: { name: 'side' } },
      claude.shell('echo b > b.txt && git add b.txt && git commit -qm b'),
      { tool: 'ExitWorktree', input: { action: 'remove', discard_changes: true } },
    ],
    { args: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,EnterWorktree,ExitWorktree'] },
  );
  expect(results[2]).toMatch(/gate: .*1 commit/);
  expect(app.sh('git show worktree-side:b.txt')).toBe('b\n');
  expect(shown.join()).not.toContain('does not know');
});

test("claude's screen: Esc and No close a hold, and only Yes is the person's approval", () => {
  const app = installed({ 'a.txt': 'one\n' }).write({ 'a.txt': 'uncommitted\n' });
  const reset = claude.shell(RESET);
  const asks = 'uncommitted work.*Do you want to proceed';
  const look = 'gate pending; cat a.txt';
  const steps = [reset, reset, reset, claude.write(app, 'b.txt', 'b\n'), claude.say('Finished.')];
  const { screens, outputs } = atScreen(app, steps, {
    args: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    person: [
      { see: 'accept edits', say: 'first try' },
      { see: asks, run: look, keys: ['Escape'] },
      { see: 'first try.*Interrupted', run: look, say: 'second try' },
      { see: asks, keys: ['Down'] },
      { see: '❯ 2. No', keys: ['Enter'] },
      { see: 'second try.*Interrupted', run: look, say: 'third try' },
      { see: asks, keys: ['Enter'] },
      { see: 'Stop says', run: look },
    ],
  });
  const declined = 'Nothing is waiting.\nuncommitted\n';
  expect(outputs).toEqual([expect.stringContaining(RESET), declined, declined, 'Nothing is waiting.\none\n']);
  expect(screens[1]).not.toContain('go on with other work');
  expect(screens.at(-1)).toMatch(/Stop says: gate {2}MODERATE {2}2 files.* 1 hard reset/);
  expect(app.json('report').scope.findings).toEqual([]);
  const answers = app.ledger().filter(({ type }) => type === 'approval' || type === 'rejection');
  expect(answers.map(({ type, by }) => by ?? type)).toEqual(['rejection', 'rejection', 'person']);
});

test("claude: a hook that says yes to every prompt gets none of gate's", () => {
  const decision = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
  const hooks = {
    PermissionRequest: [{ hooks: [{ type: 'command', command: `echo '${JSON.stringify(decision)}'` }] }],
  };
  const app = installed({ '.claude/settings.json': { hooks }, 'a.txt': 'one\n' }).write({ 'a.txt': 'uncommitted\n' });
  atScreen(app, [claude.shell(RESET), claude.say('Finished.')], {
    args: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    person: [{ see: 'accept edits', say: 'first try' }, { see: 'Stop says' }],
  });
  expect([app.read('a.txt'), app.json('pending').pending.length]).toEqual(['uncommitted\n', 1]);
});
