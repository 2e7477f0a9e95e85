import type { CheckRun } from '../../../parse/shell/core/effect.ts';
import { among } from '../../../parse/shell/core/options.ts';
import { FORMATTERS, kindOfChecker, kindOfTask } from '../../../parse/shell/programs/checkers.ts';
import type { TaskScript } from './tasks.ts';

/** One simple command of a task. */
export interface TaskStep {
  task: TaskScript;
  text: string;
  /** Undefined for a command that is no known check, and may run any. */
  kind?: Exclude<CheckRun['kind'], 'build'>;
  /** The checker or the task that it names. */
  tool: string;
  canFail: boolean;
}

/** The start of a script that is read. Each of its commands is judged by all that stand before it. */
const MAX_SCRIPT = 16_384;
const RUNNERS =
  'npm pnpm yarn bun deno make just task mise turbo nx lerna run-s run-p npm-run-all go cargo mvn mvnw gradle gradlew dotnet mix rake rails composer swift dart flutter hatch pdm poe next ng';
const IDLE =
  'echo printf true : exit cd set export sleep mkdir rm cp mv cat tee tail head grep ls fi done if then else';
const SWALLOWS = /^\s*(\|\|\s*(true|:|exit 0|echo\b[^;&]*)|;\s*(true|exit 0))\s*($|[;)]|&&)/;

/** Goals of Maven and Gradle that run the tests on their way, unless a flag leaves them out. */
const BUILDS_WITH_TESTS = /\b(mvnw? (.* )?(package|verify|install)|gradlew? (.* )?build)( |$)/;
const LEAVES_TESTS_OUT = / (-D(skipTests|maven\.test\.skip)(?!=false)|(-x|--exclude-task) test\b)/;

/** The checks that a command names: a checker, or any number of tasks, as in `turbo run lint test`. */
function checksIn(words: string[]): Pick<TaskStep, 'kind' | 'tool'>[] {
  if (words.some((word) => among(word, 'install add --version --fix --write'))) return [];
  const runner = words.findIndex((word) => among(word, RUNNERS));
  const checks: Pick<TaskStep, 'kind' | 'tool'>[] = [];
  for (const [index, word] of words.entries()) {
    if (word === 'test' && among(words[index - 1], '-x --exclude-task')) continue;
    // An action or a hook is named after its tool, as `golangci/golangci-lint-action@v6` is.
    const tool = word.replace(/(?<=.)@.*|^.*\//g, '').replace(/-action$/, '');
    const own = among(tool, `${FORMATTERS} lint-staged`) ? 'lint' : tool === '--test' ? 'test' : kindOfChecker(tool);
    if (own && own !== 'build') return [...checks, { kind: own, tool }];
    const kind = runner !== -1 && index > runner && !/^-|[/=]/.test(word) ? kindOfTask(word) : undefined;
    if (kind && kind !== 'build' && !checks.some((check) => check.kind === kind)) checks.push({ kind, tool });
  }
  return checks;
}

/** The commands of a task that do something. They are templates for a service or for make, so no shell parser reads them. */
export function stepsOf(task: TaskScript): TaskStep[] {
  const script = task.script
    .slice(0, MAX_SCRIPT)
    .replace(/\\\r?\n/g, ' ')
    .replace(/(^|\s)#.*/g, '');
  const keepsStatus = /\$\?|PIPESTATUS/.test(script);
  return [...script.matchAll(/(?:"[^"\n]*"|'[^'\n]*'|[<>]&|[^;&|\n])+/g)].flatMap(({ 0: found, index }) => {
    const words = found.trim().split(/\s+/);
    if (among(words[0], IDLE) || words[0] === '') return [];
    const [head, tail] = [script.slice(0, index), script.slice(index + found.length)];
    // `a && b || true` hides the failure of both.
    const swallowed = SWALLOWS.test(tail.replace(/^(\s*(&&|\|(?!\|))(>&|[^;&|\n])+)*/, '').split('\n')[0] ?? '');
    const unheeded = !keepsStatus && /set \+e(?![\s\S]*set -e)/.test(head) && tail.trim() !== '';
    const canFail = task.excused === undefined && !swallowed && !unheeded && !/^exit 0$/m.test(head);
    const checks = checksIn(words.map((word) => word.replace(/^\.\/|["'()]/g, '')));
    const step = { task, text: found.trim(), tool: words[0] ?? '', canFail };
    if (checks.length === 0 && BUILDS_WITH_TESTS.test(step.text))
      return [step, { ...step, kind: 'test' as const, canFail: canFail && !LEAVES_TESTS_OUT.test(step.text) }];
    return checks.length > 0 ? checks.map((check) => ({ ...step, ...check })) : [step];
  });
}
