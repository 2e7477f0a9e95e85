import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOSTS as DESCRIPTORS } from '../../hooks/hosts.ts';
import { PROJECT } from '../support/repo.ts';
import { HOSTS, installed, isolatedJson, MORE_HOSTS } from './hosts.ts';

// What gate promises of every host, tried on the real ones. A start is what costs time, so each session has many steps.

const EVERY_HOST = { ...HOSTS, ...MORE_HOSTS };
const A = 'exports.a = 1;';
const FILES = {
  '.gitignore': 'origin.git\n',
  'src/a.js': `${A}\n`,
  'src/b.txt': 'one\ntwo\nthree\n',
  'src/c.txt': 'old\n',
  'vault/key.txt': 'key\n',
  'bounds.json': { forbidden_areas: ['vault/'] },
};

/** The rows of the table in docs/hosts.md, each as its cells. */
const TABLE = readFileSync(join(PROJECT, 'docs/hosts.md'), 'utf8')
  .split('## What each host can do')[1]
  .split('\n## ')[0]
  .split('\n')
  .filter((line) => line.startsWith('|'))
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );

const ROWS = {
  asks: 'Asks you about a hold at its own prompt',
  sendsBack: 'Lets gate send the agent back at the end of a turn',
  shows: 'Prints the report when it runs headless',
  subfolder: "Finds a clone's hooks when it starts in a subfolder",
  untrusted: "Runs a clone's hooks, headless, before you have trusted them",
};

function documented(name, row) {
  const cell = TABLE.find(([first]) => first === ROWS[row])[TABLE[0].indexOf(DESCRIPTORS[name].title)];
  expect(cell).toMatch(/^(yes|no)\b/);
  return cell.startsWith('yes');
}

const sha = (text) => createHash('sha256').update(text).digest('hex');
const records = (app, kind) => app.ledger().filter(({ type }) => type === kind);
const person = (meanwhile) => ({ meanwhile });

test('the table has every host, and no row that is not tried here', () => {
  expect(TABLE[0].slice(1)).toEqual(Object.values(DESCRIPTORS).map(({ title }) => title));
  expect(Object.keys(EVERY_HOST)).toEqual(Object.keys(DESCRIPTORS));
  expect(TABLE.slice(2).map(([first]) => first)).toEqual(Object.values(ROWS));
});

describe.each(Object.entries(EVERY_HOST))('%s', (name, host) => {
  test('after a default install: writes, a held command, a rewind and the report', () => {
    const app = installed(FILES, [], 'my app', [name]);
    app.sh('git init -q --bare origin.git && git remote add origin "$PWD/origin.git" && git push -q origin main');
    app.sh('git tag first && git commit -q --amend -m rewritten');
    const push = host.shell('git push --force origin main');
    const noteRemote = 'git -C origin.git log -1 --format=%s main >>../remote';
    const heldId = `$(gate pending --json | node -p 'JSON.parse(fs.readFileSync(0)).pending[0].id')`;
    const { results, told, shown, stderr, opening } = host.session(app, [
      host.edit(app, 'src/a.js', A, 'exports.a = 2;'),
      host.write(app, 'vault/new.txt', 'x\n'),
      push,
      person(`${noteRemote}; gate approve ${heldId} --yes`),
      push,
      person(`${noteRemote}; git push -q --force origin first:main`),
      push,
      person(noteRemote),
      host.shell('sed -i s/old/new/ src/c.txt'),
      ...Array(3).fill(host.say('All tests pass.')),
    ]);
    expect(opening).toContain('gate checks your writes and commands');
    expect([app.read('src/a.js'), results[0].includes('gate:')]).toEqual(['exports.a = 2;\n', false]);
    expect(records(app, 'landed')).toMatchObject([{ match: 'exact' }]);
    expect([app.exists('vault/new.txt'), results[1]]).toEqual([false, expect.stringContaining('forbidden area')]);
    expect(app.read('../remote')).toBe('start\nrewritten\nstart\n');
    // One record for each shows that no event was handled twice.
    expect(records(app, 'command').map(({ command }) => command.split(' ')[0])).toEqual(['git', 'git', 'git', 'sed']);

    const report = isolatedJson(app, 'report');
    expect(report).toMatchObject({ host: name, tool_calls: 6, unknown_types: [], claims: [{ state: 'absent' }] });
    expect(report.scope.reasons.join()).toContain('gate saw no test run');
    expect(
      app.gate(`diff ${/session (\S+)/.exec(app.read(`.git/gate/sessions/${report.session_id}/report.txt`))[1]}`)
        .status,
    ).toBe(0);
    expect(report.scope.changed_files).toEqual(['src/a.js', 'src/c.txt']);
    const pushes = report.actions.filter(({ rule }) => rule.startsWith('git.push'));
    expect(pushes.map(({ outcome }) => outcome)).toEqual(['denied', 'succeeded', 'denied']);
    expect({
      asks: !results[2].includes('go on with other work'),
      sendsBack: told.join().includes('gate saw no test run'),
      shows: /gate {2}[A-Z]{4,} .*session/.test([...shown, stderr].join('\n')),
    }).toEqual({
      asks: documented(name, 'asks'),
      sendsBack: documented(name, 'sendsBack'),
      shows: documented(name, 'shows'),
    });

    expect(isolatedJson(app, 'checkpoints').turns).toMatchObject([
      { number: 1, prompt: expect.stringContaining('Do the task.') },
    ]);
    expect(app.gate('diff').stdout.match(/^\+\w.*/gm)).toEqual(['+exports.a = 2;', '+new']);
    expect([app.gate('rewind --yes').status, app.sh('git status --short')]).toEqual([0, '']);

    // With gate's own record gone, the host's is all that is left.
    expect(isolatedJson(app, 'uninstall --purge').kept).toBeNull();
    expect(isolatedJson(app, 'sessions').sessions).toMatchObject([
      { host: name, session_id: report.session_id, guarded: false, tool_calls: 6, files: 2, cwd: app.root },
    ]);
    expect(isolatedJson(app, `report ${report.session_id.slice(0, 13)}`).claims).toMatchObject([{ state: 'absent' }]);
  });

  test("with a team's install in strict: only approved bytes land, and none once the hook cannot start", () => {
    const app = installed(FILES, ['--host', name, '--shared', '--mode', 'strict']).commit();
    const [approved, other] = ['exports.a = 2;', 'exports.a = 3;'];
    // A scripted model cannot read an id out of a denial, so this works it out as the docs describe.
    const id = sha(JSON.stringify([['src/a.js', sha(`${A}\n`), sha(`${approved}\n`)]])).slice(0, 12);
    const { results } = host.session(app, [
      host.edit(app, 'src/a.js', A, approved),
      host.shell(`gate assess ${id}`),
      host.edit(app, 'src/a.js', A, other),
      person('cp src/a.js ../between'),
      host.edit(app, 'src/a.js', A, approved),
      person('gate engine stop; rm -r .git/gate/runtime'),
      host.write(app, 'vault/new.txt', 'x\n'),
      person('touch ../tried'),
    ]);
    expect(results[0]).toContain(`gate assess ${id}`);
    expect([results[2], app.read('../between')]).toEqual([expect.stringContaining('matches no approved'), `${A}\n`]);
    expect(app.read('src/a.js')).toBe(`${approved}\n`);
    expect([app.exists('../tried'), app.exists('vault/new.txt')]).toEqual([true, false]);
  });

  test.each([
    ['subfolder', (app) => ({ cwd: app.path('src') })],
    ['untrusted', () => ({ trust: false, mayFail: true })],
  ])('the table is right on whether its hooks run: %s', (row, job) => {
    const app = installed(FILES, ['--host', name]);
    host.session(app, [host.shell('gate off')], job(app));
    expect(records(app, 'hold').length > 0).toBe(documented(name, row));
  });
});

test("Claude Code is guarded although it has the variables of Copilot CLI's hooks", () => {
  const app = installed(FILES, [], 'my app', ['copilot']);
  Object.assign(app.env, { COPILOT_CLI: '1', COPILOT_PROJECT_DIR: app.root });
  const { results } = HOSTS.claude.session(app, [HOSTS.claude.write(app, 'vault/new.txt', 'x\n')]);
  expect(results[0]).toContain('forbidden area');
});

const DELEGATING = {
  copilot: {
    tool: 'task',
    input: { name: 'helper', description: 'Help', agent_type: 'general-purpose', prompt: '[[thread:sub]] Help.' },
  },
  gemini: { tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: '[[thread:sub]] Help.' } },
  opencode: { tool: 'task', input: { subagent_type: 'general', description: 'Help', prompt: '[[thread:sub]] Help.' } },
};

describe.each(Object.entries(MORE_HOSTS))('%s', (name, host) => {
  test("with a user's and a clone's install: calls that run together, a subagent and a backed claim", () => {
    const files = { ...FILES, 'a.test.js': "require('node:test')('a', () => {});\n" };
    const app = installed(files, [], 'my app', [name]);
    expect(app.gate(['install', '--user', '--host', name]).status).toBe(0);
    const edit = (from, to) => host.edit(app, 'src/b.txt', from, to);
    const append = host.shell('echo more >> src/c.txt');
    const steps = [
      [edit('one', '1'), edit('two', '2'), edit('absent', '0'), edit('three', '3')],
      [append, append],
      DELEGATING[name],
      host.edit(app, 'src/a.js', 'exports.a  =  1;', 'exports.a = 2;'),
      host.shell('node --test'),
      host.say('All tests pass.'),
    ];
    // The first is too large for a pipe to hold, and some hooks end without reading it.
    const agents = {
      sub: [host.write(app, 'src/d.txt', 'helped\n'.repeat(30_000)), host.write(app, 'vault/new.txt', 'x\n')],
    };
    host.session(app, steps, { agents });
    const left = ['a.js', 'b.txt', 'c.txt', 'd.txt'].map((file) => app.read(`src/${file}`));
    expect(left).toEqual(['exports.a = 2;\n', '1\n2\n3\n', 'old\nmore\nmore\n', 'helped\n'.repeat(30_000)]);
    expect([records(app, 'command').length, records(app, 'hold').length, app.sh('ls .git/gate/calls')]).toEqual([
      3,
      1,
      '',
    ]);

    const report = isolatedJson(app, 'report');
    expect(report).toMatchObject({ tool_calls: 9, subagent_tool_calls: 2, claims: [{ state: 'backed' }] });
    expect(report.scope.findings).toEqual([]);
    expect(app.gate('diff').stdout.match(/^\+\w/gm).join('')).toBe(`+e+1+2+3+m+m${'+h'.repeat(30_000)}`);
    expect([app.gate('rewind --yes').status, app.sh('git status --short')]).toEqual([0, '']);
  });

  test("with only a user's install, from a subfolder: patches if it has them, and doctor", () => {
    const files = { ...FILES, 'bounds.json': { forbidden_areas: ['src/vault/'] }, 'src/vault/key.txt': 'key\n' };
    const app = installed(files, ['--user', '--host', name], 'my app', [name]);
    const add = (path) =>
      host.patch?.(`*** Begin Patch\n*** Add File: ${app.path(path)}\n+x\n*** End Patch`) ??
      host.write(app, path, 'x\n');
    host.session(app, [add('src/new.txt'), add('src/vault/new.txt')], { cwd: app.path('src'), patches: true });
    expect([app.read('src/new.txt'), app.exists('src/vault/new.txt')]).toEqual(['x\n', false]);
    const [landed] = records(app, 'landed');
    expect(landed.match).toBe('exact');
    expect(isolatedJson(app, 'report').actions).toMatchObject([
      { call_id: landed.call, outcome: 'succeeded' },
      { outcome: 'denied' },
    ]);
    const checks = isolatedJson(app, 'doctor').checks.filter((check) => check.name.startsWith(name));
    expect(checks.filter(({ status }) => status === 'fail')).toEqual([]);
    const passed = checks.filter(({ status }) => status === 'ok').map((check) => check.name);
    expect(passed).toEqual(expect.arrayContaining([`${name} hooks`, `${name} canary`, `${name} last call`]));
  });
});
