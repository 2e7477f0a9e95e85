import { posix } from 'node:path';
import type { CheckRun } from '../../parse/shell/core/effect.ts';
import { among } from '../../parse/shell/core/options.ts';
import { linksOf, withoutLauncher } from './check-command.ts';
import type { CheckResult } from './run.ts';
import { meaningOf } from './runner-options.ts';
import { toolchainOfCommand, toolchainOfFile } from './toolchains.ts';

// How much of a project one run checks.

/** Whether a change to a source file can change a run's result. Code is built and tested with files such as SQL or C too. */
export function bearsOn({ kind, language }: Pick<CheckResult, 'kind' | 'language'>, path: string): boolean {
  if (language === undefined) return true;
  const own = toolchainOfFile(path);
  return own === undefined ? kind === 'test' || kind === 'build' : own === language;
}

const isUnreadScript = ([program, verb]: string[]): boolean =>
  among(program, 'npm pnpm yarn tox nox') || (among(program, 'bun node python python3') && !among(verb, 'test --test'));

const isMinor = ([program, verb]: string[]): boolean =>
  among(program, 'prettier black isort gofmt gofumpt goimports rustfmt clang-format shfmt dprint') ||
  among(verb, 'fmt format vet');

/** The usual homes of all tests. */
const EVERYTHING = /^(\.\/)?(\.{1,3}|(tests?|specs?|src|__tests__)(\/\*[^/]*){0,2})?\/?$/;

/** The arguments of a check that choose among its files and tests. */
function partsOf(check: CheckRun): string[] {
  const { words, command, kind } = check;
  const [program = '', verb] = words;
  // Its arguments are its own options and further targets.
  if (among(program, 'make gmake')) return [];
  const typed: string[] = withoutLauncher(linksOf(command)[0]?.text ?? '').match(/(?:"[^"]*"|'[^']*'|[^ ])+/g) ?? [];
  // What stands before the program or before the task's name only starts it.
  const start = typed.findLastIndex(
    (word, at) => posix.basename(word) === program && !typed[at - 1]?.startsWith('--f'),
  );
  const wrapped = start < 0 && !among(typed[0], 'npm pnpm yarn bun') ? typed.indexOf('--') + 1 : 0;
  const args = typed.slice(Math.max(start, wrapped) + 1).map((word) => word.replace(/["']/g, ''));
  const ownName = args.findIndex((word) => /^(test|run)\b[\w:-]*$/.test(word));
  const takesNames =
    kind === 'test' &&
    start >= 0 &&
    (among(program, 'vitest jest') || among(verb, 'test run nextest') || words.includes('unittest'));
  return args.flatMap((word, at) => {
    const [option = '', value = args[at + 1] ?? ''] = word.split(/=(.*)/);
    const meaning = meaningOf(check, option);
    // Leaving some tests out still counts as running the suite.
    if (meaning === 'selects') return /^(\*$|!|not )/.test(value) ? [] : value;
    if (meaning === 'some') return option;
    const before = args[at - 1] ?? '';
    if (/^-|=|^[$]|\.slnx?$/.test(word) || meaningOf(check, before) === 'sets' || EVERYTHING.test(word)) return [];
    // A Gradle task of one module.
    if (/^(:[\w-]+){2,}$/.test(word)) return word.split(':').slice(1, -1).join('/');
    if (/\.(json|toml|ini|ya?ml)$/.test(word))
      return word.replace(/^\.\//, '').includes('/') ? posix.dirname(word) : [];
    if (/::|\/|\.(test|spec)\b|\.(py|[cm]?[jt]sx?|rb|go)$/.test(word)) return word;
    const isValue = before.startsWith('-') && before !== '--';
    return takesNames && at > ownName && !isValue && !/^(test|run|discover|unittest)\b/.test(word) ? word : [];
  });
}

export function extentOf(check: CheckRun): Pick<CheckResult, 'narrowed' | 'parts' | 'cwd' | 'language' | 'minor'> {
  const runners = check.runners?.length ? check.runners : [check.words];
  const languages = new Set(runners.map((words) => toolchainOfCommand(words.join(' '))));
  const parts = [...new Set(partsOf(check))].slice(0, 40).map((part) => part.slice(0, 300));
  return {
    narrowed: parts.length > 0,
    parts: parts.length > 0 ? parts : undefined,
    cwd: check.cwd ?? undefined,
    // A script that gate could not read may run anything.
    language: languages.size === 1 && !runners.some(isUnreadScript) ? [...languages][0] : undefined,
    // A task that is named `lint` is the project's linter, whatever it runs.
    minor: (check.kind === 'lint' && !check.runners && isMinor(check.words)) || undefined,
  };
}
