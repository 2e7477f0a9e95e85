import { expect, test } from 'vitest';
import { diskOf } from '../support/disk.ts';
import { HOSTS, installed } from './hosts.ts';

test.each(Object.entries(HOSTS))('%s: a sed over many files is seen and rewound', (_, host) => {
  const files = Object.fromEntries(
    Array.from({ length: 40 }, (__, index) => [`src/part${index % 4}/f${index}.txt`, `old ${index}\r\n`]),
  );
  const app = installed(files).write({ 'src/part0/f0.txt': 'old, and uncommitted\n' });
  const start = diskOf(app.root);
  host.session(app, [host.shell("find src -name '*.txt' | xargs sed -i s/old/new/")]);
  expect(app.read('src/part3/f39.txt')).toBe('new 39\r\n');
  expect(app.json('report').scope.changed_files).toEqual(Object.keys(files).sort());
  expect(app.gate('rewind --yes').status).toBe(0);
  expect(diskOf(app.root)).toEqual(start);
});

const DELEGATING = {
  claude: (step) => ({
    steps: [
      {
        tool: 'Agent',
        input: { description: 'Help', prompt: '[[thread:helper]] Help.', subagent_type: 'general-purpose' },
      },
    ],
    job: {
      agents: { helper: [step, { text: 'Helped.' }] },
      args: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Agent'],
    },
  }),
  codex: (step) => ({
    steps: [
      {
        tool: 'spawn_agent',
        namespace: 'collaboration',
        args: { task_name: 'helper', message: 'Help.', fork_turns: 'none' },
      },
      { tool: 'wait_agent', namespace: 'collaboration', args: { timeout_ms: 30_000 } },
    ],
    job: { subagents: [[step, { say: 'Helped.' }]] },
  }),
};

test.each(Object.entries(HOSTS))("%s: a turn has its prompt, and its subagent's work", (name, host) => {
  const app = installed({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const { steps, job } = DELEGATING[name](host.shell('echo helper >> b.txt'));
  host.session(app, [host.shell('echo main >> a.txt'), ...steps], job);
  expect(app.json('checkpoints').turns).toMatchObject([
    { number: 1, prompt: 'Do the task.', changed: ['a.txt', 'b.txt'] },
  ]);
  expect(app.gate('diff --turn 1').stdout.match(/^\+\w+/gm)).toEqual(['+main', '+helper']);
  expect([app.gate('rewind --yes').status, app.sh('git status --short')]).toEqual([0, '']);
});

test("claude: a rewind names the worktree of a subagent's own, and works there", () => {
  const app = installed({ 'a.txt': 'a\n' });
  const { steps, job } = DELEGATING.claude(HOSTS.claude.shell('echo helper >> a.txt'));
  steps[0].input.isolation = 'worktree';
  HOSTS.claude.session(app, steps, job);
  const { status, stderr } = app.gate('rewind --yes');
  const [, root, command] = /1 file in the worktree (.+) \(run `gate (.+?)` there/.exec(stderr) ?? [];
  expect([status, root], stderr).toEqual([1, expect.stringContaining('.claude/worktrees/')]);
  const there = app.at(root);
  expect(there.read('a.txt')).toBe('a\nhelper\n');
  expect([there.gate(`${command} --yes`).status, there.read('a.txt')]).toEqual([0, 'a\n']);
});
