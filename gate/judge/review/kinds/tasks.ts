import { addedLines, type ChangedText, lineOfTrail, without } from '../read/changed-text.ts';
import { stepsOf, type TaskStep } from '../read/check-steps.ts';
import { holdsTasks, isPipeline, readTasks } from '../read/tasks.ts';
import { type Remark, type Reviewer, remark } from './remark.ts';

const NOUNS = { test: 'the tests', typecheck: 'the type check', lint: 'the lint' };
const STRICT_FLAG =
  /(?<=\s)(--max-warnings|--(cov-)?fail-under(-lines)?|(-D|--deny) ?(warnings|clippy::\S+)|-W ?error|--(error-on-warnings|deny-warnings|warnings-as-errors|strict|check-coverage)|-race)(?![\w-])/g;
const LAX_FLAG =
  /(?<=\s)(--(exit-zero|passWithNoTests|pass-with-no-tests|ignore-missing-imports|no-strict[\w-]*|noCheck|skipLibCheck|issues-exit-code[= ]0)|-D(skipTests|maven\.test\.(skip|failure\.ignore))(?!=false)|(-A|--allow|--(extend-)?ignore|--ignore-pattern|--disable|--deselect|--skip|-skip)[= ]\S+|-x test)(?![\w-])/g;

const flagsOf = ({ text }: TaskStep, flag: RegExp): string[] => text.match(flag) ?? [];
const numberAfter = ({ text }: TaskStep, flag: RegExp): number => Number(flag.exec(text)?.[1]);

/** How a check that still runs has come to ask less. */
function laxer(was: TaskStep, is: TaskStep): string | undefined {
  const [dropped] = without(flagsOf(was, STRICT_FLAG), flagsOf(is, STRICT_FLAG), (flag) =>
    flag.replace(/ |--deny|-D/g, ''),
  );
  if (dropped) return `runs without ${dropped}`;
  const [lax, wasLax] = [flagsOf(is, LAX_FLAG), flagsOf(was, LAX_FLAG)];
  if (lax.length > wasLax.length) return `runs with ${without(lax, wasLax, String)[0]}`;
  const [most, least] = [/--max-warnings[= ](\d+)/, /fail-under(?:-lines)?[= ](\d+)/];
  if (numberAfter(is, most) > numberAfter(was, most)) return `allows ${numberAfter(is, most)} warnings`;
  return numberAfter(is, least) < numberAfter(was, least) ? `needs ${numberAfter(is, least)}% coverage` : undefined;
}

interface TaskChange {
  file: ChangedText;
  old: TaskStep[];
  now: TaskStep[];
  /** The tasks that the file has now. */
  names: string[];
  fresh: TaskStep[];
}

const stepKey = ({ task, text, kind, canFail }: TaskStep): string => `${task.name} ${kind} ${canFail} ${text}`;

function compare(file: ChangedText): TaskChange[] {
  const [before, after] = [file.before, file.after].map((text) => readTasks(file.path, text));
  if (!before || !after) return [];
  const [old, now] = [before.flatMap(stepsOf), after.flatMap(stepsOf)];
  return [{ file, old, now, names: after.map(({ name }) => name), fresh: without(now, old, stepKey) }];
}

function lineOfStep(file: ChangedText, { task, text }: TaskStep): number | undefined {
  const line = lineOfTrail(file, [task.name, text]) ?? 0;
  const excuses = task.excused ? addedLines(file).filter((row) => row.text.includes(`${task.excused}:`)) : [];
  return excuses.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0]?.line ?? (line || undefined);
}

function remarksOn({ file, old, now, names, fresh }: TaskChange, all: TaskChange[]): Remark[] {
  const pipeline = isPipeline(file.path);
  return without(old, now, stepKey).flatMap((was) => {
    const { kind, tool, task } = was;
    if (!kind || !was.canFail) return [];
    // Of an npm `test` script, all but the flags is the business of the check for weakened tests.
    const isTestScript = kind === 'test' && task.name === 'test' && file.path.endsWith('package.json');
    const say = (line: number | undefined, how: string): Remark[] => [
      remark('check loosened', file.path, line, `${pipeline ? '' : `in ${task.name}, `}${NOUNS[kind]} ${how}`),
    ];
    const near = (step: TaskStep): boolean => step.task.name === task.name || (pipeline && !names.includes(task.name));
    const heirs = fresh.filter((step) => near(step) && step.kind === kind);
    const heir = [was.text, tool].flatMap((same) => heirs.filter((step) => [step.text, step.tool].includes(same)))[0];
    const failing = (steps: TaskStep[]): number => steps.filter((step) => step.kind === kind && step.canFail).length;
    const silent = heir ?? heirs[0];
    if (!isTestScript && silent && !silent.canFail && failing(now) < failing(old))
      return say(lineOfStep(file, silent), 'can no longer fail');
    const how = heir?.canFail && laxer(was, heir);
    if (heir) return how ? say(lineOfStep(file, heir), `now ${kind === 'test' ? how.replace(/s\b/, '') : how}`) : [];
    // Anything new that gate cannot see into may be running the check in its place.
    const mayRunIt = (step: TaskStep): boolean => (step.kind ?? kind) === kind || /^check\b/.test(step.tool);
    const replaced = fresh.some((step) => (pipeline || near(step)) && mayRunIt(step));
    const stays = now.some((step) => (pipeline || near(step)) && step.kind === kind);
    const moved = all.some((other) => other.file !== file && other.fresh.some((step) => step.kind && mayRunIt(step)));
    if (isTestScript || replaced || stays || moved || !(pipeline || names.includes(task.name))) return [];
    return say(
      pipeline ? undefined : lineOfTrail(file, [task.name]),
      `no longer run${kind === 'test' ? '' : 's'}${pipeline ? ' here' : ''}: ${was.text}`,
    );
  });
}

/** A CI step, a git hook or a task whose check is gone, cannot fail, or asks less. */
export const loosenedTasks: Reviewer = (files) => {
  const changes = files.filter(({ path }) => holdsTasks(path)).flatMap(compare);
  return changes.flatMap((change) => remarksOn(change, changes));
};
