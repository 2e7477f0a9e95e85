import { expect, test } from 'vitest';
import { foldPath } from '../../gate/base/repo/fold-path.ts';
import { openProject } from '../../gate/base/repo/project.ts';
import { hookCommand } from '../../install/files/registration.ts';
import { agent } from '../support/agent.ts';
import { diskOf } from '../support/disk.ts';
import { FILES, FORBIDS, fire, forbiddenWrite } from '../support/installed.ts';
import { connect } from '../support/mcp.ts';
import { repo } from '../support/repo.ts';
import { request } from './support.ts';

function maze() {
  const app = repo({
    'rules/real.json': { forbidden_areas: ['vaults/', 'café/', 'linked/', 'afar/'] },
    ...Object.fromEntries(
      ['vaults/key', 'café/menu', 'data/key', 'lib/a', 'src/a', 'free'].map((path) => [path, 'x\n']),
    ),
    'payload/hole': 'y\n',
    'conf/dev.txt': 'A=1\n',
    'conf/agent.json': '{}',
  }).write({ '../elsewhere/key': 'x\n' });
  const links = {
    'src/door': '../vaults',
    'src/side': '../lib',
    'src/hole': '../vaults/key',
    'src/twisted': 'side/../vaults/key',
    'src/git': '../.git',
    'vaults/out': '../free',
    linked: 'data',
    afar: '../elsewhere',
    second: 'linked',
    'bounds.json': 'rules/real.json',
    '.env': 'conf/dev.txt',
    '.claude/settings.json': '../conf/agent.json',
    '../alias': 'app',
  };
  app.sh(
    `mkdir .claude; ${Object.entries(links)
      .map(([link, to]) => `ln -s ${to} ${link}`)
      .join('; ')}`,
  );
  return app.commit();
}

const FORBIDDEN = [
  'src/../vaults/key',
  'src/door/key',
  'src/hole',
  'src/twisted',
  'src/door/out',
  'data/key',
  'second/key',
  '../alias/vaults/key',
  'VAULTS/key',
  'vault\u017f/key',
  'vau\u200clts/key',
  'vaults./key',
  'CAFE\u0301/menu',
];
const PROTECTED = [
  'src/git/config',
  '.g\u200cit/config',
  'rules/real.json',
  'bound\u017f.json',
  'conf/dev.txt',
  '.gate-apply.json',
];
const WANTED = Object.fromEntries([
  ...FORBIDDEN.map((path) => [path, 'deny']),
  ...PROTECTED.map((path) => [path, 'ask']),
  ...['src/side/a', 'vaults2/key', 'free'].map((path) => [path, 'pass']),
]);
const CONTENT = '{"disableAllHooks":true}\n';

const ROUTES = {
  Write: (who, path) => who.call('Write', { file_path: who.repo.path(path), content: '{}\n' }),
  Edit: (who, path) => who.call('Edit', { file_path: who.repo.path(path), old_string: '', new_string: '{}\n' }),
  apply_patch: (who, path) =>
    who.call('apply_patch', { command: `*** Begin Patch\n*** Add File: ${path}\n+{}\n*** End Patch` }),
  'the shell': (who, path) => who.call('Bash', { command: `sed -i s/x/y/ '${path}'` }),
};

test.each(Object.keys(ROUTES))('no spelling carries %s past a path rule', (route) => {
  const who = agent(maze(), route === 'apply_patch' ? 'codex' : 'claude');
  const verdict = (path) => {
    const { permission = 'pass', reason } = who.pre(ROUTES[route](who, path));
    return who.host === 'codex' && reason?.includes('gate approve') ? 'ask' : permission;
  };
  const wanted = { ...WANTED, '../elsewhere/key': 'deny' };
  expect(Object.fromEntries(Object.keys(wanted).map((path) => [path, verdict(path)]))).toEqual(wanted);
});

test("the file that a host's settings link to is protected as they are", () => {
  const who = agent(maze());
  expect([
    who.write('conf/agent.json', '{"a":1}').permission,
    who.write('conf/agent.json', CONTENT).permission,
  ]).toEqual([undefined, 'ask']);
});

test('a command is denied exactly when running it changes a forbidden area', () => {
  const app = maze();
  const who = agent(app);
  const commands = [
    'echo y > src/side/../vaults/key',
    'cd src/side && echo y >> ../vaults/key',
    'cd -P src/side/.. && rm vaults/key',
    'rm src/side/../vaults/k*',
    'cp free src/side/../vaults',
    'ln -s vaults a && ln -s a b && echo y | tee b/key',
    'ln -s ../lib src/new && echo y | tee src/new/../vaults/key',
    'cp -r payload/. src',
    'cp -rT payload src',
    'rm -r src/door/',
    'rm -r data',
    'echo y | tee src/d*/key',
    `node -e 'fs.writeFileSync("src/side/../vaults/key", "y")'`,
    'cd src/side/.. && echo y > a',
    'cd src && echo y > ../free',
    'echo y > src/door/../free',
    'rm src/door src/hole',
  ];
  const areas = () => JSON.stringify(['vaults', 'data'].map((area) => app.exists(area) && diskOf(app.path(area))));
  const start = areas();
  const harms = (command) => {
    app.run('bash', ['-c', command]);
    const harmed = areas() !== start;
    app.sh('git checkout -q . && git clean -qfd');
    return harmed;
  };
  const denied = commands.map((command) => [command, who.ask(command).permission === 'deny']);
  expect(denied).toEqual(commands.map((command) => [command, harms(command)]));
});

test('a link that leads back to itself is given up on, and the rest of the command is judged', () => {
  const app = maze();
  app.sh('ln -s loop/../loop/../loop loop');
  const reply = agent(app).ask('touch loop/../loop/a vaults/key');
  expect(reply).toMatchObject({ permission: 'deny', message: undefined });
});

test('no spelling carries a request, a diff or an MCP call past a path rule', async () => {
  const app = maze();
  const start = diskOf(app.root);
  const { call } = await connect(app);
  const VERDICTS = { reject: 'deny', ask_human: 'ask', proceed: 'pass' };
  for (const [path, wanted] of Object.entries(WANTED)) {
    const { id, decision } = await call('assess', { files: [{ path, content: '{}\n' }] });
    expect([path, VERDICTS[decision]]).toEqual([path, wanted]);
    if (wanted !== 'pass') expect((await call('apply', { id })).error, path).toBeDefined();
  }
  for (const path of ['src/twisted', 'data/key']) {
    const { id, decision } = app.json('assess -', `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-x\n+y\n`);
    expect([decision, app.gate(`approve ${id} --yes --apply`).status]).toEqual(['reject', 1]);
  }
  for (const path of ['afar/key', '../elsewhere/key'])
    expect(app.gate('assess -', request({ [path]: 'y' })).stderr).toContain('outside the worktree');
  expect(diskOf(app.root)).toEqual(start);
});

test.each([
  ['mv lib old && ln -s vaults lib', 'behind a symlink'],
  ['rm linked && ln -s lib linked', 'forbidden'],
])('an approval does not outlast `%s`', (command, cause) => {
  const app = maze();
  const { id } = app.json('assess -', request({ 'lib/new': 'y\n' }));
  app.sh(command);
  expect([app.gate(`apply ${id}`).stderr, app.exists('lib/new')]).toEqual([expect.stringContaining(cause), false]);
});

test.each([
  ['Straße/ẞ', 'STRASSE/ss'],
  ['ΟΔΟΣ/a', 'οδοσ/a'],
  ['\u212aey', 'key'],
  ['\ufb01le', 'file'],
  ['.env::$DATA', '.env'],
  ['.git::$INDEX_ALLOCATION/config', '.git/config'],
  ['.git:$I30:$INDEX_ALLOCATION/config', '.git/config'],
  ['.git. . /config.', '.git/config'],
])('%s is the same path as %s', (one, other) => expect(foldPath(one)).toBe(foldPath(other)));

test('other names stay apart', () => {
  const names = ['a', 'á', 'a.b', 'a b', 'a:b', '.a', '../a', '.../a', 'a/b'];
  expect(new Set(names.map(foldPath)).size).toBe(names.length);
});

test.each(["it's (x86) & more", '100% $HOME `id` "q" !x'])(
  "Windows's command, run by sh in a folder named %s, denies",
  (name) => {
    const app = repo(FORBIDS, { name });
    app.gate('install --host claude');
    const command = hookCommand(openProject(app.root), 'claude', 'win32');
    app.write({ '../windows.json': { hooks: { PreToolUse: [{ hooks: [{ command }] }] } } });
    const files = [app.path('../windows.json'), app.path(FILES.claude)];
    const replies = fire(app, files, 'PreToolUse', forbiddenWrite(app, 'claude'));
    expect(replies.map(({ permission }) => permission)).toEqual(['deny', 'deny']);
  },
);
