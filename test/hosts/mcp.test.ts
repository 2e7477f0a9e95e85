import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RENAME, RENAME_ID, SHOP } from '../support/mcp.ts';
import { HOSTS, installed } from './hosts.ts';

const GUIDE_WORDS = 'What each decision means';
const expectRenamed = (app) =>
  expect(RENAME.map(({ path }) => (app.exists(path) ? app.read(path) : undefined))).toEqual(
    RENAME.map(({ content }) => content),
  );

describe.each(Object.entries(HOSTS))('%s', (name, host) => {
  const rename = [host.mcp('assess', { files: RENAME }), host.mcp('apply', { id: RENAME_ID.slice(0, 12) })];

  test("in strict mode, a rename across files lands through MCP and is the session's", () => {
    const app = installed(SHOP, ['--mcp', '--mode', 'strict']);
    const { results, opening } = host.session(app, [
      host.shell('test -w .git || echo sandboxed'),
      host.write(app, 'src/cost.ts', 'export {};\n'),
      host.mcp('explore', { query: 'price' }),
      ...rename,
      host.mcp('report', {}),
      host.say('Renamed.'),
    ]);
    expect(opening).toContain(GUIDE_WORDS);
    expect(results[0].includes('sandboxed')).toBe(name === 'codex');
    expect(results[1]).toContain('matches no approved candidate');
    expect(results[2]).toContain('src/cart.ts');
    expect(results[3]).toContain('Approved for a day');
    expectRenamed(app);
    expect(results[5]).toContain('src/cost.ts');
    const { tier, scope, actions, session_id } = app.json('report');
    expect([tier, scope.verdict, scope.changed_files]).toEqual([
      'CONTAINED',
      'PASS',
      RENAME.map(({ path }) => path).sort(),
    ]);
    expect(actions.at(-1)).toMatchObject({ rule: 'gate.apply', outcome: 'succeeded' });
    expect(app.ledger().find(({ type }) => type === 'assessment').session).toBe(session_id);
    expect(app.gate('rewind --yes').status).toBe(0);
    expect(app.sh('git status --porcelain')).toBe('');
  });

  test("a teammate gets the server and the guide from the team's files, in a linked worktree too", () => {
    const app = installed(SHOP, ['--mcp', '--shared', '--mode', 'strict']);
    app.commit().sh('git clone -q . ../clone && git -C ../clone worktree add -q ../linked');
    const [clone, linked] = ['clone', 'linked'].map((folder) => app.at(join(app.base, folder)));
    clone.gate('install');
    const { opening } = host.session(linked, rename, { root: clone.root });
    expectRenamed(linked);
    expect(clone.sh('git status --porcelain')).toBe('');
    expect(opening).toMatch(/- gate: (How to work with gate|\(file: \S+gate\/SKILL.md)/);
    expect(opening.split(GUIDE_WORDS).length - 1).toBe(1);
  });

  test("the user's server serves any repository", () => {
    const app = installed(SHOP, ['--mcp', '--user']);
    host.session(app, rename);
    expectRenamed(app);
  });
});

test('codex: apply writes nothing that the sandbox would not allow', () => {
  const app = installed(SHOP, ['--mcp']);
  const steps = [
    { tool: 'assess', namespace: 'mcp__gate', args: { files: RENAME } },
    { tool: 'apply', namespace: 'mcp__gate', args: { id: RENAME_ID } },
  ];
  const { results } = HOSTS.codex.session(app, steps, { codeMode: false, args: ['--sandbox', 'read-only'] });
  expect(results[1]).toContain("Codex's sandbox does not let this session write");
  expect(app.sh('git status --porcelain')).toBe('');
  HOSTS.codex.session(app, steps, { codeMode: false, args: ['--sandbox', 'danger-full-access'] });
  expectRenamed(app);
});

test('claude: the tools follow the agent into a worktree', () => {
  const app = installed(SHOP, ['--mcp']);
  const { mcp } = HOSTS.claude;
  HOSTS.claude.session(app, [
    { tool: 'EnterWorktree', input: { name: 'side' } },
    mcp('assess', { files: RENAME }),
    mcp('apply', { id: RENAME_ID }),
  ]);
  expectRenamed(app.at(app.path('.claude/worktrees/side')));
  expect(app.exists('src/cost.ts')).toBe(false);
});
