import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { GUIDE } from '../../hooks/guide.ts';
import { Agent } from '../support/agent.ts';
import { connect, SHOP } from '../support/mcp.ts';
import { repo } from '../support/repo.ts';

const [JSON_FILE, TOML_FILE] = ['.mcp.json', '.codex/config.toml'];
const SKILLS = ['.claude/skills/gate/SKILL.md', '.agents/skills/gate/SKILL.md'];
const status = (app) => app.sh('git status --porcelain -uall');
const checks = (app) => app.json('doctor').checks.filter(({ name }) => /mcp|guide/.test(name));
const servers = (where, [json, toml] = [JSON_FILE, TOML_FILE]) => [
  JSON.parse(where.read(json).replace(/^\ufeff/, '')).mcpServers.gate,
  parse(where.read(toml).replace(/^\ufeff/, '')).mcp_servers.gate,
];

test("a clone's server: hidden from git, in every worktree, checked, and removed", async () => {
  const app = repo(SHOP, { name: "it's my äpp" });
  app.sh('git worktree add -q ../linked');
  app.gate('install');
  expect([app.exists(JSON_FILE), app.gate('install --check').status, checks(app)]).toEqual([false, 0, []]);
  expect(app.gate('install --check --mcp')).toMatchObject({ status: 1, stdout: expect.stringContaining(JSON_FILE) });
  app.gate('install --mcp');
  app.gate('install');
  const linked = app.at(join(app.base, 'linked'));
  expect([app.gate('install --check --mcp').status, status(app), status(linked)]).toEqual([0, '', '']);
  for (const server of servers(linked))
    expect((await (await connect(linked, server)).call('explore', { query: 'price' })).definitions).toHaveLength(1);
  expect(checks(app)).toMatchObject([1, 2].map(() => ({ status: 'ok', detail: expect.stringContaining('9 tools') })));

  app.write({ '.git/gate/runtime/mcp.cjs': null, [JSON_FILE]: app.read(JSON_FILE).replace(app.base, '/moved') });
  expect(checks(app)).toMatchObject([
    { status: 'fail', detail: expect.stringContaining('out of date') },
    { status: 'fail', detail: expect.stringContaining('mcp.cjs is missing') },
  ]);
  app.gate('install --mcp');
  app.gate('uninstall');
  expect([app.sh('git status --porcelain --ignored'), linked.exists(JSON_FILE)]).toEqual(['', false]);
  expect(app.read('.git/info/exclude')).not.toContain('gate');
});

test.each([
  ['empty', '', '', ''],
  ['bare', '{"mcpServers":{}}', '# nothing yet', '# Rules'],
  [
    'Windows',
    '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"db": { "command": "db", "args": ["é"] }\r\n\t},\r\n\t"n": 1.0\r\n}',
    '\ufeffmodel = "é" # mine\r\n\r\n[mcp_servers.gateway]\r\ncommand = "db"\r\n',
    '\ufeff# Rules\r\n\r\nMention `<!-- gate:end -->` freely.\r\n\r\n',
  ],
  ['Latin-1', '{ "other": [] }\n', '[features]\nx = true\n\n\n', Buffer.from('# Règles\r', 'latin1')],
])("people's own %s files keep their bytes", (_, json, toml, agents) => {
  const app = repo({ [JSON_FILE]: json, [TOML_FILE]: toml, 'AGENTS.md': agents });
  expect(app.gate('install --shared --mcp').status).toBe(0);
  expect(servers(app).map(({ command }) => command)).toEqual(['git', 'git']);
  expect(app.read(TOML_FILE).startsWith(toml)).toBe(true);
  expect(app.read('AGENTS.md').startsWith(agents.toString())).toBe(true);
  expect(app.gate('install --shared --mcp --check').status).toBe(0);
  app.gate('uninstall --shared');
  expect(status(app)).toBe('');
});

test("what people add to gate's entry, or after it, is kept", () => {
  const app = repo(SHOP);
  app.gate('install --mcp');
  const theirs = '# The database\n[mcp_servers.db]\ncommand = "db"\n';
  const edited = app.read(TOML_FILE).replace('"approve"', '"prompt"').replace('tool_timeout', 'enabled = false\n$&');
  const [entry] = servers(app);
  app.write({
    [TOML_FILE]: `${edited}\n${theirs}`,
    [JSON_FILE]: { mcpServers: { gate: { ...entry, env: { A: '1' } }, db: {} } },
  });
  expect(app.gate('install --mcp --check').status).toBe(0);
  expect(checks(app).map((check) => check.status)).toEqual(['ok', 'warn']);
  app.gate('install --mcp --shared');
  expect(servers(app)).toMatchObject([
    { command: 'git', env: { A: '1' } },
    { command: 'git', enabled: false, tools: { apply: { approval_mode: 'prompt' } } },
  ]);
  app.gate('uninstall --shared');
  expect([app.read(JSON_FILE), app.read(TOML_FILE).trimStart()]).toEqual(['{"mcpServers":{"db":{}}}', theirs]);

  const own = { mcpServers: { gate: { command: 'npx', args: ['gate', 'mcp'] } } };
  app.write({ [JSON_FILE]: own }).gate('install --mcp');
  app.gate('uninstall');
  expect(JSON.parse(app.read(JSON_FILE))).toEqual(own);
});

test.each([
  [JSON_FILE, '{\n"mcpServers": {,}}', 'is not valid JSON'],
  [JSON_FILE, { mcpServers: [] }, 'is not a JSON object'],
  [JSON_FILE, { mcpServers: { gate: { command: 'door' } } }, 'has another MCP server named gate'],
  [TOML_FILE, 'a = 1\n[gate', 'is not valid TOML on line 2'],
  [TOML_FILE, 'mcp_servers = { db = { command = "db" } }\n', 'sets its MCP servers in a form that gate cannot edit'],
  [TOML_FILE, 'note = """\n[mcp_servers.gate]\n"""\n', 'sets its MCP servers in a form that gate cannot edit'],
  ['AGENTS.md', '<!-- gate:begin -->\nMine.\n', 'does not have one "gate:begin" line'],
  ['AGENTS.md', Buffer.from('\ufeff# Rules\n', 'utf16le'), 'is not UTF-8'],
  [SKILLS[0], 'Mine.\n', 'is a skill that gate did not write'],
])('%s that cannot be added to is named, and nothing is written (%#)', (file, content, cause) => {
  const app = repo({ [file]: content });
  expect(app.gate('install --shared --mcp')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${file} ${cause}`),
  });
  expect(app.sh('git status --porcelain --ignored')).toBe('');
  expect(app.gate('install').status).toBe(0);
  expect([app.gate('uninstall').status, status(app)]).toEqual([0, '']);
});

test("the team's files name no machine, and a teammate's install and uninstall leave them alone", async () => {
  const app = repo({ ...SHOP, 'AGENTS.md': '# Rules\n\nNever edit `vault/`.\n' });
  const bounds = () => app.json('bounds --from agents-md');
  const before = bounds();
  app.gate('install --mcp');
  app.gate('install --shared --mcp');
  expect(bounds()).toEqual(before);
  app.commit().sh('git clone -q . ../clone');
  expect(app.run('git', ['grep', '-F', app.base]).status).toBe(1);
  const clone = app.at(join(app.base, 'clone'));
  const [server] = servers(clone);
  expect(clone.run(server.command, server.args).stderr).toContain('run gate install');
  clone.gate('install --mcp');
  expect((await (await connect(clone.at(clone.path('src')), server)).call('bounds')).mode).toBe('guard');
  clone.gate('uninstall');
  expect(status(clone)).toBe('');
});

test("the user's server goes into each host's own config, and out again", () => {
  const app = repo(SHOP);
  const home = app.at(app.env.HOME);
  const own = { '.claude/.claude.json': '{\n  "numStartups": 3\n}', [TOML_FILE]: 'model = "m"\n' };
  home.write(own);
  app.gate('install --user --mcp');
  expect(servers(home, Object.keys(own)).map(({ args }) => args[0])).toEqual(
    Array(2).fill(home.path('.local/state/gate/user/runtime/cli.cjs')),
  );
  expect([checks(app).map((check) => check.status), app.gate('install --user --mcp --check').status]).toEqual([
    ['ok', 'ok'],
    0,
  ]);
  app.gate('uninstall --user');
  expect([...Object.keys(own).map(home.read), status(app)]).toEqual([...Object.values(own), '']);
});

test('the guide is short, names each decision, and reaches the agent once', () => {
  expect(GUIDE.split(/\s+/).length).toBeLessThan(300);
  for (const decision of ['proceed', 'inspect_first', 'test_first', 'revise_safer', 'ask_human', 'reject'])
    expect(GUIDE).toContain(`\`${decision}\``);
  const app = repo(SHOP);
  const told = () => ['claude', 'codex'].map((host) => new Agent(app, host).start().notes);
  expect(told()).toEqual([GUIDE, GUIDE]);
  app.gate('install --mode observe');
  expect(told()).toEqual([undefined, undefined]);
  app.gate('install --shared --mode guard');
  expect(told()).toEqual([undefined, undefined]);
  for (const file of [...SKILLS, 'AGENTS.md']) expect(app.read(file)).toContain(GUIDE);

  app.write({ 'AGENTS.md': `Before.\n\n${app.read('AGENTS.md').replace('Work as usual', 'Old')}\nAfter.\n` });
  expect([checks(app), app.gate('install --shared --check').status]).toMatchObject([[{ status: 'warn' }], 1]);
  app.gate('install --shared');
  app.gate('uninstall --shared --host claude');
  expect([app.exists(SKILLS[0]), app.read('AGENTS.md').includes(GUIDE)]).toEqual([false, true]);
  app.gate('uninstall --shared --host codex');
  expect([app.read('AGENTS.md'), app.exists('.agents')]).toEqual(['Before.\n\nAfter.\n', false]);
});
