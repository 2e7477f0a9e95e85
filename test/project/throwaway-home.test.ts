import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { userState } from '../../gate/base/repo/project.ts';
import { claudeHome } from '../../hooks/claude/settings.ts';
import { codexHome } from '../../hooks/codex/settings.ts';
import { folder, PROJECT } from '../support/repo.ts';

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');

test('source that a test calls in-process, and a program that it starts, meet an empty home', () => {
  expect(homedir()).not.toBe(userInfo().homedir);
  expect(readdirSync(homedir())).toEqual([]);
  const inShell = execFileSync('sh', ['-c', 'echo ~/x'], { encoding: 'utf8' });
  for (const path of [claudeHome(), codexHome(), userState(), inShell])
    expect(path.startsWith(`${homedir()}/`), path).toBe(true);
});

test("no variable that leads to the person's files is left, but the one that npm is given", () => {
  const where = folder();
  const names = `HOME CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR CODEX_HOME XDG_STATE_HOME XDG_CONFIG_HOME XDG_RUNTIME_DIR
    GIT_DIR GIT_CONFIG_GLOBAL BASH_ENV ZDOTDIR`.split(/\s+/);
  const script = `const { leaveRealHome } = await import(${JSON.stringify(join(PROJECT, 'scripts/throwaway-home.mjs'))});
    leaveRealHome()(); console.log(JSON.stringify(process.env));`;
  const env = { TMPDIR: where.env.TMPDIR, ...Object.fromEntries(names.map((name) => [name, '/home/person'])) };
  const left = JSON.parse(where.run(process.execPath, ['--input-type=module', '-e', script], { env }).stdout);
  expect(Object.keys(left).filter((name) => left[name].includes('person'))).toEqual(['GATE_TOOLS_HOME']);
  expect(readdirSync(where.env.TMPDIR)).toEqual([]);
});

test('every script of package.json that runs gate leaves the real home first', async () => {
  const { scripts } = JSON.parse(read('package.json'));
  const commands = Object.values<string>(scripts).flatMap((script) => script.split(' && '));
  const configs = commands
    .filter((command) => command.startsWith('vitest'))
    .map((command) => /--config (\S+)/.exec(command)?.[1] ?? 'vitest.config.mjs');
  expect(configs.length).toBeGreaterThan(2);
  for (const config of configs)
    expect([(await import(join(PROJECT, config))).default.test.setupFiles].flat(), config).toContain(
      'test/support/home.mjs',
    );
  // The build runs none of gate, and the fuzzer only starts vitest.
  const programs = commands.flatMap(
    (command) => /^node (?!scripts\/(?:build|fuzz)\.mjs)(\S+)/.exec(command)?.[1] ?? [],
  );
  expect(programs.length).toBeGreaterThan(2);
  for (const program of programs)
    expect(read(program), program).toMatch(/^process\.on\('exit', leaveRealHome\(\)\);$/m);
});
