import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { npmEnvironment } from '../../scripts/throwaway-home.mjs';
import { FILES, FORBIDS, fire, forbiddenWrite } from '../support/installed.ts';
import { folder, PROJECT, repo } from '../support/repo.ts';

// Installing a whole node_modules takes a while, and so does deleting it afterwards.
vi.setConfig({ testTimeout: 900_000, hookTimeout: 120_000 });

/** npm keeps its own registry and cache. gate only ever gets the throwaway environment. */
function npm(where, ...args) {
  const env = Object.fromEntries(
    Object.entries(npmEnvironment()).filter(([name]) => !/^npm_(config_local_prefix|package_|lifecycle_)/.test(name)),
  );
  return execFileSync('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], {
    cwd: where.root,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

/** The project's files as a fresh clone has them. Packing builds, and must not do so under other running tests. */
function freshClone() {
  const clone = folder({}, { name: 'source' });
  const listing = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: PROJECT,
    encoding: 'utf8',
  });
  for (const file of listing.split('\0'))
    if (file && existsSync(join(PROJECT, file))) cpSync(join(PROJECT, file), clone.path(file));
  clone.sh('git init -q');
  return clone.commit();
}

function expectWorks(source) {
  const app = repo(
    {
      ...FORBIDS,
      'package.json': { name: 'app', private: true },
      '.gitignore': 'node_modules\n',
      'src/a.ts': 'export const a = 1;\n',
    },
    { name: 'my app' },
  );
  npm(app, 'install', '--save-dev', source);
  expect(app.sh('ls node_modules')).toBe('gate-hook\n');
  // --offline: without our package, npx would fetch the unrelated one named gate.
  expect(app.sh('npx --offline gate install')).toContain('gate is installed for this clone');
  expect(app.sh('npx --offline gate doctor')).toContain('denied the canary');
  rmSync(app.path('node_modules'), { recursive: true });
  for (const [host, file] of Object.entries(FILES))
    expect(fire(app, [app.path(file)], 'PreToolUse', forbiddenWrite(app, host))).toMatchObject([
      { permission: 'deny' },
    ]);
  // Only a parser, which is a file of its own, can tell that this breaks the syntax.
  const broken = { tool_name: 'Write', tool_input: { file_path: app.path('src/a.ts'), content: 'export const = ;\n' } };
  expect(fire(app, [app.path(FILES.claude)], 'PreToolUse', broken)).toMatchObject([{ permission: 'deny' }]);
}

test('installed from npm pack, `npx gate install` and the hook work', () => {
  const clone = freshClone();
  symlinkSync(join(PROJECT, 'node_modules'), clone.path('node_modules'));
  expectWorks(clone.path(npm(clone, 'pack').trim().split('\n').at(-1)));
});

test('installed from a git URL, `npx gate install` and the hook work', () => {
  expectWorks(`git+file://${freshClone().root}`);
});

test('the script that the action and pre-commit run builds a fresh clone first', () => {
  const app = repo(FORBIDS).write({ 'vault/key.txt': 'x' });
  const settings = ['userconfig', 'cache'].map((key) => [`npm_config_${key}`, npm(app, 'config', 'get', key).trim()]);
  const fromReal = Object.entries(process.env).filter(([name]) =>
    /^(npm_config_registry|node_extra_ca_certs|(https?|no)_proxy)$/i.test(name),
  );
  const env = { ...app.env, ...Object.fromEntries([...settings, ...fromReal]), npm_config_prefer_offline: 'true' };
  const { stdout, stderr, status } = app.run(freshClone().path('scripts/from-source.mjs'), ['verify', '--json'], {
    env,
  });
  expect(status, stderr).toBe(1);
  expect(JSON.parse(stdout).forbidden_hits).toEqual(['vault/key.txt']);
});
