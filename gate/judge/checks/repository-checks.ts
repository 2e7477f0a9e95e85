import { join, posix } from 'node:path';
import { parse } from 'smol-toml';
import { listFolder } from '../../base/state/disk.ts';
import { recordOf, tryJson } from '../../base/text/json.ts';
import { shellWord } from '../../base/text/quote.ts';
import { classify } from '../../parse/shell/classify.ts';
import type { Surroundings } from '../../parse/shell/core/effect.ts';
import { smallText } from '../../parse/shell/core/script-file.ts';
import { readRecipes } from '../../parse/shell/programs/make.ts';
import { checksFormat, type ToolchainName, toolchainOfCommand, toolchainOfFile } from '../runs/toolchains.ts';

export const CHECK_ORDER = ['test', 'typecheck', 'lint', 'format', 'build'] as const;
export type RepositoryCheckKind = (typeof CHECK_ORDER)[number];

/** A check that a repository's own files name. */
export interface RepositoryCheck {
  kind: RepositoryCheckKind;
  /** As a person would type it at the repository's root. */
  command: string;
  /** The file that names it, from the root. */
  source: string;
  /** Whose files it checks. A task file's checks are for all. */
  toolchain?: ToolchainName;
  /** What its task runs. */
  body?: string;
}

/** How far below the root a project of its own is looked for. */
const MAX_DEPTH = 3;

/** The text of a file in the folder that is looked at. */
type Read = (name: string) => string | undefined;

/** The usual names of each kind's task, the likeliest first. */
const TASK_NAMES: Record<RepositoryCheckKind, string> = {
  test: 'test tests test:unit test-unit test:ci',
  typecheck: 'typecheck type-check check-types check:types test:types lint:types types tsc',
  lint: 'lint lint:check check:lint eslint check',
  format: 'format:check fmt:check check:format format-check fmt-check check-format check-fmt prettier:check',
  build: 'build',
};

/** A check that a tool's own configuration stands for: the files that show it, and a text that one of them must hold. */
const CONFIGURED: [RepositoryCheckKind, command: string, files: string, holds?: RegExp][] = [
  ['test', 'cargo test', 'Cargo.toml'],
  ['lint', 'cargo clippy', 'clippy.toml .clippy.toml'],
  ['lint', 'cargo clippy', 'Cargo.toml', /lints\.clippy\]/],
  ['format', 'cargo fmt --check', 'rustfmt.toml .rustfmt.toml'],
  ['test', 'go test ./...', 'go.mod'],
  ['lint', 'golangci-lint run', '.golangci.yml .golangci.yaml .golangci.toml .golangci.json'],
  ['test', 'pytest', 'pytest.ini conftest.py'],
  ['test', 'pytest', 'pyproject.toml setup.cfg tox.ini requirements.txt requirements-dev.txt', /\bpytest\b/],
  ['typecheck', 'mypy .', 'mypy.ini .mypy.ini'],
  ['typecheck', 'mypy .', 'pyproject.toml setup.cfg', /^\[(tool\.)?mypy\]/m],
  ['typecheck', 'pyright', 'pyrightconfig.json'],
  ['typecheck', 'pyright', 'pyproject.toml', /^\[tool\.pyright\]/m],
  ['lint', 'ruff check', 'ruff.toml .ruff.toml'],
  ['lint', 'ruff check', 'pyproject.toml', /^\[tool\.ruff\b/m],
  ['lint', 'flake8', '.flake8 setup.cfg tox.ini', /^\[flake8\]/m],
  ['test', './mvnw test', 'mvnw'],
  ['test', 'mvn test', 'pom.xml'],
  ['test', './gradlew test', 'gradlew'],
  ['test', 'gradle test', 'build.gradle build.gradle.kts'],
  ['test', 'bundle exec rspec', '.rspec'],
  ['lint', 'bundle exec rubocop', '.rubocop.yml'],
  ['test', 'mix test', 'mix.exs'],
  ['test', 'swift test', 'Package.swift'],
];

type Tasks = Record<string, unknown>;

const jsonTasks = (key: string) => (text: string) => recordOf(recordOf(tryJson(text))[key]);

const recipes = (just: boolean) => (text: string) =>
  Object.fromEntries([...readRecipes(text, just).recipes].map(([name, { lines }]) => [name, lines.join('\n')]));

function miseTasks(text: string): Tasks {
  try {
    return recordOf(parse(text).tasks);
  } catch {
    return {};
  }
}

const taskfileTasks = (text: string): Tasks =>
  Object.fromEntries(
    [...(text.split(/^tasks:/m)[1] ?? '').matchAll(/^ {2}["']?([\w:-]+?)["']?:(?=\s)(.*(?:\n {3}.*)*)/gm)].map(
      ([, name, body]) => [name, body],
    ),
  );

function packageRunner(read: Read, names: string[]): string {
  const named = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(read('package.json') ?? '')?.[1];
  const locked = names.map((name) => /^(pnpm|yarn|bun)[.-]lock/.exec(name)?.[1]).find(Boolean);
  return `${named ?? locked ?? 'npm'} run`;
}

/** A task file is a project's front door, so it comes before the manifests. */
function namedTasks(read: Read, names: string[]): RepositoryCheck[] {
  const files: [names: string, runner: string, (text: string) => Tasks][] = [
    ['GNUmakefile makefile Makefile', 'make', recipes(false)],
    ['justfile Justfile .justfile', 'just', recipes(true)],
    ['mise.toml .mise.toml', 'mise run', miseTasks],
    ['Taskfile.yml Taskfile.yaml', 'task', taskfileTasks],
    ['package.json', packageRunner(read, names), jsonTasks('scripts')],
    ['deno.json', 'deno task', jsonTasks('tasks')],
    ['composer.json', 'composer run', jsonTasks('scripts')],
  ];
  return files.flatMap(([spellings, runner, tasksIn]) => {
    const source = spellings.split(' ').find((name) => names.includes(name));
    if (source === undefined) return [];
    const tasks = tasksIn(read(source) ?? '');
    return Object.entries(TASK_NAMES).flatMap(([kind, usual]): RepositoryCheck[] => {
      const name = usual.split(' ').find((one) => Object.hasOwn(tasks, one));
      const body = name && (typeof tasks[name] === 'string' ? tasks[name] : JSON.stringify(tasks[name]));
      // `npm init` writes a test script that only fails.
      if (body === undefined || body.includes('no test specified')) return [];
      const command = `${runner} ${name}`.replace(/^npm run test$/, 'npm test');
      const types = name === 'check' && /^(\S+ sync && )?(tsc|vue-tsc|svelte-check|astro check)\b[^&;]*$/.test(body);
      const toolchain = toolchainOfCommand(command);
      return [{ kind: types ? 'typecheck' : (kind as RepositoryCheckKind), command, source, toolchain, body }];
    });
  });
}

const configuredTools = (read: Read): RepositoryCheck[] =>
  CONFIGURED.flatMap(([kind, command, files, holds = /^/]) => {
    const source = files.split(' ').find((name) => read(name) !== undefined && holds.test(read(name) ?? ''));
    return source === undefined ? [] : { kind, command, source, toolchain: toolchainOfCommand(command) };
  });

/** The kinds of check that a command runs. */
export function kindsOfCommand(command: string, surroundings: Surroundings): RepositoryCheckKind[] {
  const kinds = classify(command, surroundings).checks.map(({ kind, words }) =>
    kind === 'lint' && checksFormat(words.join(' ')) ? 'format' : kind,
  );
  return [...new Set(kinds)];
}

/** The linters that a workflow for pushes or pull requests runs by name. Many are named nowhere else. */
function workflowLinters(surroundings: Surroundings): RepositoryCheck[] {
  const folder = '.github/workflows';
  return listFolder(join(surroundings.root, folder)).flatMap((name) => {
    const text = (/\.ya?ml$/.test(name) && smallText(join(surroundings.root, folder, name))) || '';
    if (!/\b(pull_request|push)\b/.test(text)) return [];
    const lines = text.matchAll(
      /^[ -]*(?:run: *)?((?:\w+ (?:run|exec) |npx )?(?:cargo (?:fmt|clippy)|go vet|golangci-lint|ruff|black|mypy|eslint|prettier|biome|rubocop)(?: [^$#\\&|;\n]*)?)$/gm,
    );
    return [...lines].flatMap(([, line = '']) => {
      const command = line.trim();
      const [kind] = kindsOfCommand(command, surroundings);
      return kind ? { kind, command, source: `${folder}/${name}`, toolchain: toolchainOfCommand(command) } : [];
    });
  });
}

/** The checks that the files of one folder name: for each toolchain, one of each kind. `folder` is relative to the root. */
export function repositoryChecks(surroundings: Surroundings, folder = '.'): RepositoryCheck[] {
  const names = listFolder(join(surroundings.root, folder));
  const read: Read = (name) => (names.includes(name) ? smallText(join(surroundings.root, folder, name)) : undefined);
  const all = [...namedTasks(read, names), ...configuredTools(read)];
  if (folder === '.') all.push(...workflowLinters(surroundings));
  const repeats = (check: RepositoryCheck, earlier: RepositoryCheck): boolean =>
    earlier.kind === check.kind && (earlier.toolchain ?? check.toolchain) === check.toolchain;
  return all
    .filter((check, index) => !all.slice(0, index).some((earlier) => repeats(check, earlier)))
    .map((check) =>
      folder === '.'
        ? check
        : { ...check, command: `cd ${shellWord(folder)} && ${check.command}`, source: `${folder}/${check.source}` },
    );
}

/** The checks that bear on these source files: the root's, or where it has none for a file, those of the outermost folder that has. */
export function checksFor(surroundings: Surroundings, paths: string[]): RepositoryCheck[] {
  const byFolder = new Map<string, RepositoryCheck[]>();
  const checksIn = (folder: string): RepositoryCheck[] => {
    if (!byFolder.has(folder)) byFolder.set(folder, repositoryChecks(surroundings, folder));
    return byFolder.get(folder) ?? [];
  };
  const found = new Set<RepositoryCheck>();
  for (const path of paths) {
    const toolchain = toolchainOfFile(path);
    // SQL, a schema or a shell script can be part of any toolchain's work.
    const bears = (check: RepositoryCheck): boolean => !toolchain || (check.toolchain ?? toolchain) === toolchain;
    const parts = path.split('/').slice(0, -1).slice(0, MAX_DEPTH);
    const folders = ['.', ...parts.map((_, index) => posix.join(...parts.slice(0, index + 1)))];
    const folder = folders.find((one) => checksIn(one).some(bears));
    for (const check of folder ? checksIn(folder).filter(bears) : []) found.add(check);
  }
  return [...found].sort((a, b) => CHECK_ORDER.indexOf(a.kind) - CHECK_ORDER.indexOf(b.kind));
}
