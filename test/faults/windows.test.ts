import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { placeOf } from '../../gate/base/repo/place.ts';
import { classify } from '../../gate/parse/shell/classify.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { levelOf } from '../../hooks/registrations.ts';
import { serverFor } from '../../install/extras/server.ts';
import { INSTALLERS } from '../../install/hosts.ts';

// The source runs here with Windows's path rules and a disk that has none of these paths.
vi.mock('node:path', async (original) => (await original()).win32);

const platform = Object.getOwnPropertyDescriptor(process, 'platform');
beforeEach(() => Object.defineProperty(process, 'platform', { value: 'win32' }));
afterEach(() => Object.defineProperty(process, 'platform', platform));

const projectAt = (root) => ({
  root,
  git: { root, gitDir: `${root}\\.git`, commonDir: `${root}\\.git` },
  worktree: '',
  state: { dir: `${root}\\.git\\gate`, dry: true },
});
const APP = 'C:\\Users\\dev\\my app';
const SHARE = '\\\\server\\share\\app';

test.each([
  [APP, 'src\\a.ts', 'project', 'src/a.ts'],
  [APP, 'c:/users/DEV/My App/src/a.ts', 'project', 'src/a.ts'],
  [APP, `${APP}\\src\\..\\vault\\key`, 'project', 'vault/key'],
  [APP, `\\\\?\\${APP}\\vault\\key`, 'project', 'vault/key'],
  [APP, `\\\\.\\${APP}\\vault\\key`, 'project', 'vault/key'],
  [APP, '\\Users\\dev\\my app\\a', 'project', 'a'],
  [APP, `${APP}\\.GIT.\\config`, 'git', '.GIT./config'],
  [APP, `${APP}2\\a`, 'outside', null],
  [APP, 'D:\\Users\\dev\\my app\\a', 'outside', null],
  [APP, `${SHARE}\\a`, 'outside', null],
  [SHARE, '//SERVER/share/app/src/a.ts', 'project', 'src/a.ts'],
  [SHARE, '\\\\?\\UNC\\server\\share\\app\\a', 'project', 'a'],
  [SHARE, '\\\\server\\other\\app\\a', 'outside', null],
])('in %s, %s is in the zone %s as %s', (root, path, zone, relative) => {
  expect(placeOf({ project: projectAt(root), hosts: { isScratch: () => false } }, path)).toMatchObject({
    zone,
    relative,
  });
});

test.each([
  ['sh', 'rm "/c/Users/dev/my app/vault/key"'],
  ['sh', `rm '${APP}\\vault\\key'`],
  ['sh', 'cd src && rm ../vault/key'],
  ['powershell', `Remove-Item -LiteralPath '${APP}\\vault\\key'`],
  ['powershell', 'Set-Location src; Set-Content ..\\vault\\key x'],
  ['powershell', `Remove-Item -LiteralPath '\\\\?\\${APP}\\vault\\key'`],
  ['powershell', 'cmd /c del vault\\key'],
])('in %s, `%s` names vault/key', (dialect, command) => {
  const { effects } = classify(
    command,
    { cwd: APP, root: APP, home: 'C:\\Users\\dev', hosts: hostRules.shell },
    dialect,
  );
  expect(effects.map(({ target }) => target)).toEqual(['vault/key']);
});

describe.each([
  APP,
  SHARE,
  "D:\\it's (x86) & more^;#",
  'C:\\Users\\Zoë\\日本語',
  'C:\\100%\\%PATH%\\app',
  'C:\\$Recycle\\$env:TEMP\\`n!x!',
  'C:\\“quoted”',
  '\\\\server\\c$\\app',
])('installed in %s', (root) => {
  const project = projectAt(root);
  const runtime = `${root.replaceAll('\\', '/')}/.git/gate/runtime`;

  test.each(['claude', 'codex'])('the command for %s names the hook, with nothing for a shell to expand', (host) => {
    const [handler] = INSTALLERS[host].hooks.groups(project, 'clone').PreToolUse.hooks;
    const [, quoted, rest] = /^node (?:-e )?"([^"]*)"(.*)$/.exec(handler.command);
    expect(quoted).not.toMatch(/[\\$`%!“”„]/);
    expect(rest).toMatch(new RegExp(`^[\\w ./]* --host ${host}$`));
    const hex = /'([0-9a-f]+)','hex'/.exec(quoted)?.[1];
    expect([hex ? String(Buffer.from(hex, 'hex')) : quoted, levelOf(handler)]).toEqual([
      `${runtime}/hook.cjs`,
      'clone',
    ]);
  });

  test('the MCP server is started without a shell', () => {
    expect(serverFor(project, 'clone')).toEqual({ command: 'node', args: [`${runtime}/cli.cjs`, 'mcp'] });
  });
});
