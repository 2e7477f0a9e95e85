import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { runResident } from './resident.mjs';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT, 'dist', 'cli.cjs');
export const HOOK = join(PROJECT, 'dist', 'hook.cjs');
/** It starts the same code sooner, as an install does. */
export const LAUNCHER = join(PROJECT, 'dist', 'launcher.cjs');
/** These stream their input, or start something that waits for their process to end. */
const OUTLIVES = /^(apply|--apply|--history|mcp|dashboard)$/;
export const fixture = (path) => join(PROJECT, 'test', 'fixtures', path);
export const readFixture = (path) => JSON.parse(readFileSync(fixture(path), 'utf8'));

/** A folder that is deleted when the test ends. */
export function scratch(under = tmpdir()) {
  const dir = realpathSync(mkdtempSync(join(under, 'gate-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

/** A throwaway folder with a throwaway home. Nothing of the real environment but PATH reaches what runs in it. */
export class Repo {
  env: Record<string, string>;

  constructor(
    readonly root: string,
    readonly base: string,
  ) {
    const home = join(base, 'home');
    for (const dir of [root, home, join(base, 'tmp')]) mkdirSync(dir, { recursive: true });
    this.env = {
      PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
      HOME: home,
      TMPDIR: join(base, 'tmp'),
      CLAUDE_CONFIG_DIR: join(home, '.claude'),
      CODEX_HOME: join(home, '.codex'),
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
    };
    writeFileSync(
      join(home, '.gitconfig'),
      '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
    );
  }

  path = (name = '') => join(this.root, name);
  read = (name) => readFileSync(this.path(name), 'utf8');
  exists = (name) => existsSync(this.path(name));

  /** Objects are written as JSON, and null deletes. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      if (content === null) rmSync(this.path(name));
      else
        writeFileSync(
          this.path(name),
          typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
        );
    }
    return this;
  }

  run(program, args, options = {}) {
    const result = spawnSync(program, args, {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      ...options,
    });
    if (result.error) throw result.error;
    return result;
  }

  /** Runs shell text that must succeed. */
  sh(command) {
    const { status, stdout, stderr } = this.run('bash', ['-c', command]);
    if (status !== 0) throw new Error(`${command} exited with ${status}: ${stderr}`);
    return stdout;
  }

  commit(files = {}) {
    this.write(files).sh('git add -A && git commit -q --allow-empty -m change');
    return this;
  }

  /** Runs the hook or the CLI. It gets a process of its own if that could matter, or with GATE_OWN_PROCESSES=1. */
  node(file, args, input?) {
    const shares = [LAUNCHER, CLI].includes(file) && !args.some((word) => OUTLIVES.test(word));
    return shares && !this.env.NODE_OPTIONS && !process.env.GATE_OWN_PROCESSES
      ? runResident(file, args, { cwd: this.root, env: this.env, input })
      : this.run(process.execPath, [file, ...args], { input });
  }

  gate = (args, input?) => this.node(CLI, Array.isArray(args) ? args : args.split(' '), input);

  /** A gate command's `--json` object, with its exit status as `status`. */
  json(args, input?) {
    const { stdout, status } = this.gate([...(Array.isArray(args) ? args : args.split(' ')), '--json'], input);
    return { ...JSON.parse(stdout), status };
  }

  /** Another folder, with the same home. */
  at = (root) => new Repo(root, this.base);

  ledger() {
    return this.exists('.git/gate/ledger.jsonl')
      ? this.read('.git/gate/ledger.jsonl')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  }
}

/** A folder that is not a repository. */
export function folder(files = {}, { name = 'app', under = tmpdir() } = {}) {
  const base = scratch(under);
  return new Repo(join(base, name), base).write(files);
}

/** A real repository with these files committed. */
export function repo(files = {}, options = {}) {
  const made = folder(files, options);
  made.sh('git init -q && git add -A && git commit -q --allow-empty -m start');
  return made;
}
