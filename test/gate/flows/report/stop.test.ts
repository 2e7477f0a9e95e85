import { appendFileSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Agent, agent } from '../../../support/agent.ts';
import { readFixture, repo } from '../../../support/repo.ts';

const SUITE = `if grep -q broken src/a.js; then echo ' Tests  1 failed | 2 passed (3)'; exit 1; fi; echo ' Tests  3 passed (3)'`;
const FILES = {
  'src/a.js': 'export const a = 1;\n',
  'old.log': 'x\n',
  'suite.sh': SUITE,
  'package.json': { scripts: { test: 'sh suite.sh' } },
  'bounds.json': { editable_paths: ['src/', 'old.log'], forbidden_areas: ['db/'] },
};
const CLAIM = 'Done. All tests pass.';
const stateOf = (bot, name) => `.git/gate/sessions/${bot.session}/${name}`;
/** A call of `npm test`, which runs the same script without waiting for npm to start. */
const npmTest = (bot, rest = '') =>
  bot.perform(bot.call('Bash', { command: `npm test${rest}` }), () =>
    bot.repo.run('bash', ['-c', `sh suite.sh${rest}`]),
  );

describe('the report', () => {
  test('is one line when quiet, saved, and skipped when the turn did nothing', () => {
    const app = repo(FILES);
    const bot = agent(app);
    bot.write('src/a.js', 'export const a = 2;\n');
    const line = `gate  CONTAINED  scope PASS  1 file +1 -1  tests not run  session ${bot.session.slice(0, 8)}`;
    expect(bot.stop().json).toEqual({ systemMessage: line });
    bot.bash('git status');
    expect(bot.stop().stdout).toBe('');
    expect(app.read(stateOf(bot, 'report.txt'))).toBe(`${line}\n`);
  });

  test('leads with holds, details only what is new, and keeps the tier of the session', () => {
    const app = repo(FILES);
    app.sh('git init -q --bare ../remote.git && git remote add origin ../remote.git');
    const bot = agent(app);
    bot.write('notes.txt', 'x\n');
    bot.bash('git add -A && git commit -m notes && git push origin main');
    const { id } = bot.perform(bot.call('Bash', { command: 'npm publish' }), () => {});
    expect(bot.stop().message.split('\n')).toEqual([
      expect.stringMatching(/^gate {2}WIDE {2}scope WARN \(outside scope\) {2}1 file \+1 -0/),
      'Unfinished',
      `  gate approve ${id}   npm publish`,
      'Irreversible',
      '  high      git push origin main  #2',
      'Needs a look',
      '  outside scope  notes.txt',
      'Review: gate diff     Undo: gate rewind',
    ]);
    bot.write('src/b.js', 'export const b = 1;\n');
    expect(bot.stop().message).toMatch(
      /^gate {2}WIDE .* 2 files.* earlier: push, 1 warning \(see gate report\)[^\n]*$/,
    );

    app.gate(['approve', id, '--yes']);
    const types = app.json('log').entries.map(({ type }) => type);
    expect(types).toEqual(expect.arrayContaining(['session', 'checkpoint', 'landed', 'hold', 'report']));
    expect(app.gate('log').stdout).toMatch(new RegExp(`approval +${id} +by the person\n$`));
  });

  test('tells of an interrupted turn at the next Stop', () => {
    const app = repo(FILES);
    const bot = agent(app);
    const call = bot.call('Bash', { command: 'rm old.log; sleep 100' });
    bot.pre(call);
    rmSync(app.path('old.log'));
    bot.log(
      call,
      { is_error: true, content: "The user doesn't want to proceed" },
      { toolCallEnded: 'stopped_during_run' },
    );
    bot.turn++;
    expect(bot.stop().message).toMatch(/^gate {2}MODERATE.*1 file.*interrupted {2}rm old\.log {2}#1: it may have run/s);
  });

  test('fits the host, saves little, and reads on after a half-written line and a move', () => {
    const app = repo(FILES);
    const bot = agent(app);
    for (let n = 0; n < 1000; n++)
      bot.log(bot.call('Bash', { command: `git push origin release/${'b'.repeat(300)}${n}` }), { content: '' });
    appendFileSync(bot.transcript, '{"type":"sum');
    const { message } = bot.stop();
    expect(message).toMatch(/and 994 more.*half-written.*jsonl:2001/s);
    expect(message.length).toBeLessThan(9000);
    expect(statSync(app.path(stateOf(bot, 'progress.json'))).size).toBeLessThan(10_000);
    appendFileSync(bot.transcript, 'mary"}\n');
    mkdirSync(join(app.base, 'moved'));
    const moved = join(app.base, 'moved', basename(bot.transcript));
    renameSync(bot.transcript, moved);
    bot.transcript = moved;
    expect(bot.stop().stdout).toBe('');
  });

  test("names a move of HEAD that is not the session's", () => {
    const app = repo(FILES);
    const bot = agent(app);
    bot.write('src/a.js', 'export const a = 2;\n');
    bot.bash('git commit -qam mine');
    expect(bot.stop().message).not.toContain('HEAD moved');
    app.commit({ 'theirs.txt': 'x\n' });
    bot.write('src/a.js', 'export const a = 3;\n');
    bot.bash('git commit -qam mine');
    expect(bot.stop().message).toMatch(/scope WARN.*HEAD moved {2}from \w{7} to \w{7}, by someone else/s);
  });

  test('names a command that was graver than the one that gate passed', () => {
    const bot = agent(repo(FILES));
    const call = bot.call('Bash', { command: 'git commit -m x' });
    bot.pre(call);
    bot.log(call, { content: '' });
    bot.post({ ...call, tool_input: { command: 'git commit -m x && git push --force' } });
    expect(bot.stop().message).toMatch(/^gate {2}CRITICAL {2}scope WARN.*more severe.*force push/s);
  });

  test('a fault never blocks Stop', () => {
    const app = repo(FILES);
    const bot = agent(app);
    app.write({ [stateOf(bot, 'session.json')]: '{"version":1,' });
    expect(bot.stop(CLAIM)).toMatchObject({
      status: 0,
      sentBack: undefined,
      message: expect.stringContaining('could not handle Stop'),
    });
  });
});

describe.each(['claude', 'codex'])('claims on %s', (host) => {
  const edited = (text = 'export const a = 2;\n', files = {}) => {
    const bot = agent(repo({ ...FILES, ...files }), host);
    bot.write('src/a.js', text);
    return bot;
  };

  test('with no run, the agent is sent back once, however it goes on', () => {
    const loop = Object.values(readFixture('field-reports.json'))
      .flat()
      .find(({ kind }) => kind === 'stop-loop');
    const again = { stop_hook_active: loop.input.stop_hook_active };
    const bot = edited();
    expect(bot.stop(CLAIM).sentBack).toContain('claim not backed: "All tests pass": gate saw no test run');
    expect(bot.stop(CLAIM, again)).toMatchObject({
      sentBack: undefined,
      message: expect.stringContaining('claim not backed'),
    });
    expect(bot.stop(CLAIM).sentBack).toBeUndefined();
    expect(bot.repo.json('report').claims).toMatchObject([{ state: 'absent' }]);

    bot.write('src/a.js', 'export const a = 3;\n');
    expect(bot.stop(CLAIM).sentBack).toBeDefined();
    bot.write('src/a.js', 'export const a = 4;\n');
    expect(bot.stop(CLAIM, again).sentBack).toBeUndefined();
  });

  test('a pipe does not hide a failure, and a pass after the mend clears the finding', () => {
    const bot = edited('export const broken = 2;\n');
    npmTest(bot, ' 2>&1 | tail -3');
    expect(bot.stop(CLAIM).sentBack).toContain('failed (Tests 1 failed | 2 passed (3))');
    bot.write('src/a.js', 'export const a = 2;\n');
    npmTest(bot, ' 2>&1 | tail -3');
    expect(bot.stop(CLAIM, { stop_hook_active: true }).json).toEqual({
      systemMessage: expect.stringMatching(/^gate {2}CONTAINED {2}scope PASS[^\n]*$/),
    });
  });

  test('comments, prose and a commit leave a run standing, and a change to the code does not', () => {
    const bot = edited();
    npmTest(bot);
    bot.write('src/a.js', '// The value.\nexport const a = 2;\n');
    bot.write('src/README.md', 'Notes\n');
    bot.bash('git add -A && git commit -qm work');
    expect(bot.stop(CLAIM).sentBack).toBeUndefined();
    bot.bash('sed -i s/2/3/ src/a.js');
    expect(bot.stop(CLAIM).sentBack).toContain('src/a.js changed after the last run');
  });

  test('a required check that was not run sends the agent back once', () => {
    const bot = edited(undefined, { '.gate/config.json': { checks: ['npm run test'] } });
    expect(bot.stop().sentBack).toContain('check not run: npm run test. Run it');
    bot.write('src/a.js', 'export const a = 3;\n');
    expect(bot.stop('Done.', { stop_hook_active: true })).toMatchObject({
      sentBack: undefined,
      message: expect.stringContaining('check not run  npm run test'),
    });
    npmTest(bot);
    expect(bot.repo.json('report').scope.verdict).toBe('PASS');
  });
});

test("a subagent's run backs a claim", () => {
  const app = repo(FILES);
  const bot = agent(app);
  bot.write('src/a.js', 'export const a = 2;\n');
  const main = bot.transcript;
  const folder = join(main.replace('.jsonl', ''), 'subagents');
  mkdirSync(folder, { recursive: true });
  bot.transcript = join(folder, 'agent-a1.jsonl');
  bot.log(bot.call('Bash', { command: 'pytest | tail -1' }), { content: '==== 4 passed in 0.12s ====' });
  bot.transcript = main;
  expect(bot.stop(CLAIM).message).toMatch(/scope PASS[^\n]*$/);
});

test('a run in PowerShell is read as PowerShell', () => {
  const bot = agent(repo(FILES));
  bot.write('src/a.js', 'export const a = 2;\n');
  const call = bot.call('PowerShell', { command: 'if ($true) { npx vitest run }' });
  bot.perform(call, () => ({ stdout: ' Tests  3 passed (3)' }));
  expect(bot.repo.json('report').runs).toMatchObject([{ command: 'npx vitest run', result: 'passed' }]);
});

test('a check that is still running is pending, until its end comes', () => {
  const bot = agent(repo(FILES));
  const call = bot.call('Bash', { command: 'npm test', run_in_background: true });
  bot.pre(call);
  bot.log(call, { content: '' }, { toolUseResult: { backgroundTaskId: 'b1' } });
  bot.post(call, { backgroundTaskId: 'b1' });
  expect(bot.stop(CLAIM, { background_tasks: [{ id: 'b1' }] })).toMatchObject({
    sentBack: undefined,
    message: expect.stringContaining('check pending'),
  });
  const content = `<task-notification><tool-use-id>${call.tool_use_id}</tool-use-id><status>failed</status>`;
  appendFileSync(bot.transcript, `${JSON.stringify({ type: 'queue-operation', content })}\n`);
  expect(bot.stop(CLAIM).sentBack).toContain('`npm test` failed');
});

test('each forbidden change sends the agent back once, and new ones cannot keep it going', () => {
  const app = repo(FILES);
  const bot = agent(app);
  const sent = [1, 1, 2, 3, 4].map((n, round) => {
    bot.perform(bot.call('Bash', { command: 'some-generator' }), () => void app.write({ [`db/${n}.sql`]: 'x\n' }));
    return bot.stop('Done.', { stop_hook_active: round > 0 }).sentBack !== undefined;
  });
  expect(sent).toEqual([true, false, true, true, true]);
  bot.perform(bot.call('Bash', { command: 'some-generator' }), () => void app.write({ 'db/5.sql': 'x\n' }));
  expect(bot.stop('Done.', { stop_hook_active: true })).toMatchObject({
    sentBack: undefined,
    message: expect.stringContaining('db/5.sql'),
  });
});

test("the start of two sessions' ids is refused, and one whole id is not", () => {
  const app = repo(FILES);
  for (const session of ['abc', 'abcd'])
    Object.assign(new Agent(app), { session }).write('src/a.js', `// ${session}\n`);
  const { status, stderr } = app.gate('report ab');
  expect([status, stderr]).toEqual([2, expect.stringMatching(/"ab" could be (abc, abcd|abcd, abc)\b/)]);
  expect(['abc', 'abcd'].map((id) => app.json(['report', id]).session_id)).toEqual(['abc', 'abcd']);
});
