import { CHECK_KINDS, type CheckKind } from './summary.ts';

/** What people and tools call each kind of check, as patterns. */
export const CHECK_WORDS: Record<CheckKind, string> = {
  test: 'test suites?|tests?(?: cases| files?| run)?|specs|(?:the|full|whole|entire) suite|vitest|jest|pytest|mocha|rspec',
  typecheck: 'type[- ]?check(?:s|ing|er)?|tsc|mypy|pyright',
  lint: 'lint(?:ing|ers?|s)?|eslint|biome|ruff|flake8|rubocop|clippy|golangci-lint|(?:go )?vet',
  build: 'builds?|compilation',
};

export const kindsIn = (text: string): CheckKind[] =>
  CHECK_KINDS.filter((kind) => new RegExp(String.raw`\b(${CHECK_WORDS[kind]})\b`, 'i').test(text));

/** Whether a task or a script is named as one that runs several kinds of check. */
export const namesAllChecks = (name: string): boolean =>
  /^(?!-)(?:\S*[/._:-])?(checks?|ci|verify|validate|all|qa|preflight|pre-?(commit|push)|prek|lefthook|lint-staged|act|tox)(:[\w:-]+|[_-]all|([_-]\w+)?\.\w+)?$/.test(
    name,
  );
