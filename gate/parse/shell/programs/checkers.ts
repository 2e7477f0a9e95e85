import type { CheckRun } from '../core/effect.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { plain } from '../core/words.ts';

const TESTS =
  'vitest jest mocha ava tap uvu karma jasmine playwright cypress pytest py.test unittest tox nox rspec phpunit pest ctest bats gotestsum ginkgo';
const TYPES = 'tsc tsgo vue-tsc svelte-check mypy pyright basedpyright ty flow phpstan';
const LINTS =
  'eslint oxlint stylelint markdownlint flake8 pylint golangci-lint staticcheck govulncheck rubocop yamllint hadolint actionlint knip bandit swiftlint';
const BUILDS =
  'esbuild webpack rollup tsup parcel swc babel gcc g++ cc clang clang++ rustc javac cmake ninja xcodebuild';
const SERVERS = 'uvicorn gunicorn http.server http-server serve live-server air storybook';

/** Test runners, checkers, compilers and servers. What changes while they run is more likely the person's save than their doing. */
export const CHECKERS = `${TESTS} ${TYPES} ${LINTS} ${BUILDS} ${SERVERS}`;

/** Tools whose first word says what they do, as a task's name does. */
export const BUILDERS = 'vite next nuxt astro ng react-scripts bazel swift zig dart flutter sbt stack cabal';

export const FORMATTERS =
  'prettier biome ruff black isort gofmt gofumpt goimports rustfmt clang-format shfmt dprint autopep8 yapf';

const REWRITES =
  /^(-u|--fix(-only)?|--write|--apply(-unsafe)?|--update\w*|--update-snapshots?|-update|--snapshot-update|--auto-?correct(-all)?)$/;

/** The kind of check that a task is by its name. */
export function kindOfTask(name: string): CheckRun['kind'] | undefined {
  if (/fix|update|write|format$|fmt$/.test(name)) return undefined;
  const has = (words: string): boolean => name.split(/[:_./-]/).some((part) => among(part, words));
  if (has('typecheck types tsc') || /type-check/.test(name)) return 'typecheck';
  if (has('t test tests spec e2e coverage nextest')) return 'test';
  if (has('lint vet clippy check analyze')) return 'lint';
  return has('build compile assemble') ? 'build' : undefined;
}

/** The kind of check that a program is by its name. */
export const kindOfChecker = (name: string): CheckRun['kind'] | undefined =>
  among(name, TESTS) ? 'test' : among(name, TYPES) ? 'typecheck' : among(name, LINTS) ? 'lint' : undefined;

export const isServerTask = (name: string): boolean => /^(dev|start|serve|server|watch|preview|bench)(:|$)/.test(name);

export function recordCheck(call: Invocation, kind: CheckRun['kind'], runners?: string[][]): void {
  const { cwd, text, via, link, remote } = call.setting;
  const words = [call.name, ...call.args].map(plain);
  call.classifier.result.checks.push({ kind, words, runners, cwd: remote ? null : cwd, command: via ?? text, link });
  call.reach(call.args.some((arg) => REWRITES.test(arg)) ? 'anywhere' : 'incidental');
}

export const checker: Program = (call) => {
  const { name, args } = call;
  if (
    args.some((arg) => among(arg, '--version --help --collect-only --co --listTests')) ||
    among(args[0], 'version list')
  )
    return;
  if (among(args[0], 'install init --init fmt')) return call.reach('anywhere');
  if (among(name, SERVERS)) return call.reach('incidental');
  recordCheck(call, kindOfChecker(name) ?? 'build');
  if (name === 'rubocop' && args.some((arg) => /^-[aA]$/.test(arg))) call.reach('anywhere');
};

export const builder: Program = (call) => {
  const verbs = parseOptions(call.args).operands.slice(0, 2);
  const kind = verbs.map(kindOfTask).find((found) => found !== undefined);
  if (kind) recordCheck(call, kind);
  else if (verbs.length === 0 || verbs.some(isServerTask)) call.reach('incidental');
  else call.opaque();
};

export const formatter: Program = (call) => {
  const { name } = call;
  const options = parseOptions(call.args, '--config --line-length --log-level --ignore-path --select --edition -local');
  const hasVerb = among(name, 'biome ruff dprint');
  const verb = hasVerb ? options.operands[0] : undefined;
  const byDefault = among(name, 'black isort rustfmt') || (among(name, 'ruff dprint') && among(verb, 'format fmt'));
  const asked =
    options.has('-w', '--write', '--fix', '--apply', '--in-place') || (options.has('-i') && name !== 'shfmt');
  if (options.has('--version', '--help')) return;
  if (!asked && (!byDefault || options.has('--check', '--check-only', '--diff'))) return recordCheck(call, 'lint');
  // A formatter picks files below a folder by its own rules, so only single files count as named.
  const paths = options.operands.slice(hasVerb ? 1 : 0);
  const files = paths.filter((path) => /\w\.\w+$/.test(path) && !/[*{]/.test(path));
  for (const file of files) call.writes(file);
  if (files.length === 0 || files.length < paths.length) call.reach('anywhere');
};
