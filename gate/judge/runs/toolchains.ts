import { isComponent, isScript } from '../../base/repo/file-kind.ts';

interface Toolchain {
  owns(path: string): boolean;
  /** The programs that check only this toolchain's files. */
  programs: RegExp;
}

const ending = (pattern: RegExp) => (path: string) => pattern.test(path);

const toolchains = () =>
  ({
    javascript: {
      owns: (path) => isScript(path) || isComponent(path),
      programs: /^(npm|pnpm|yarn|bun|npx|bunx|deno|node|vitest|jest|mocha|tsc|eslint|biome|oxlint|prettier)$/,
    },
    python: {
      owns: ending(/\.pyi?$/),
      programs: /^(python[\d.]*|uvx?|poetry|pytest|tox|nox|ruff|black|mypy|pyright|flake8|pylint)$/,
    },
    go: { owns: ending(/\.go$/), programs: /^(go|gofmt|gotestsum|golangci-lint|staticcheck)$/ },
    rust: { owns: ending(/\.rs$/), programs: /^(cargo|rustc|rustfmt)$/ },
    jvm: { owns: ending(/\.(java|kts?|scala)$/), programs: /^(mvnw?|gradlew?|sbt)$/ },
    ruby: { owns: ending(/\.rb$/), programs: /^(bundle|rake|rails|rspec|rubocop)$/ },
    php: { owns: ending(/\.php$/), programs: /^(composer|phpunit|pest|phpstan)$/ },
    elixir: { owns: ending(/\.exs?$/), programs: /^mix$/ },
    swift: { owns: ending(/\.swift$/), programs: /^(swift|swiftlint)$/ },
  }) satisfies Record<string, Toolchain>;

export type ToolchainName = keyof ReturnType<typeof toolchains>;

const findToolchain = (fits: (toolchain: Toolchain) => boolean): ToolchainName | undefined =>
  Object.entries<Toolchain>(toolchains()).find(([, one]) => fits(one))?.[0] as ToolchainName | undefined;

export const toolchainOfFile = (path: string): ToolchainName | undefined => findToolchain(({ owns }) => owns(path));

/** By the program that a command starts. A task runner such as `make` belongs to none. */
export function toolchainOfCommand(command: string): ToolchainName | undefined {
  const [, program = ''] = /^(?:\w+=\S* +)*(?:\S*\/)?(\S+)/.exec(command) ?? [];
  return findToolchain(({ programs }) => programs.test(program));
}

/** The linters that a command or a task's text names. One linter's pass says nothing of another. */
export const lintersIn = (text: string): string[] =>
  text.match(
    /\b(eslint|oxlint|biome|stylelint|markdownlint|knip|ruff|flake8|pylint|bandit|golangci-lint|staticcheck|govulncheck|go vet|clippy|rubocop|yamllint|hadolint|actionlint|swiftlint)\b/g,
  ) ?? [];

/** Whether a command checks layout and nothing else. */
export const checksFormat = (command: string): boolean =>
  /(^|[\s:/-])(format|fmt|prettier|black|isort|rustfmt|gofmt|gofumpt|dprint|clang-format|shfmt)($|[\s:-])/.test(
    command.replace(/ --[\w-]*format[ =]\S+/g, ''),
  ) && !/\blint\b/.test(command);
