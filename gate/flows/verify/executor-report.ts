import * as z from 'zod/mini';
import { InputError } from '../../base/errors/errors.ts';
import { checked } from '../../base/text/checked.ts';
import { isRecord } from '../../base/text/json.ts';
import { parseJsonFile, readJson } from '../../base/text/jsonc.ts';
import { requireSize } from '../../base/text/limits.ts';
import { describeKey, unknownKeys } from '../../record/policy/keys.ts';

/** What a report says of one run of tests or of another check. */
export interface ReportedRun {
  /** Its command and its name, as far as they are given. */
  names: string[];
  claimsPass: boolean;
  exitCode: number | null;
  output: string;
}

/** The account that an executor wrote of its own work. */
export interface ExecutorReport {
  files: string[];
  runs: ReportedRun[];
  /** Keys that are near misses of known ones, each as a sentence. */
  misspelt: string[];
}

const FILE_VERBS = ['modified', 'changed', 'created', 'added', 'deleted', 'removed'];
const FILE_KEYS = ['files', ...FILE_VERBS.flatMap((verb) => [`files_${verb}`, `${verb}_files`])];
const PATH_KEYS = ['path', 'file', 'file_path', 'filepath', 'filename', 'file_name', 'name'];
const PASSED = /^(pass(ed|ing)?|ok|success(ful)?|succeeded|green|true|yes)\b/i;
const MAX_DEPTH = 6;

function reportShape() {
  const list = z.optional(z.nullable(z.array(z.union([z.string(), z.looseObject({})]))));
  const anything = z.optional(z.unknown());
  return z.object({
    // A number is a count of files, and names none.
    ...Object.fromEntries(FILE_KEYS.map((key) => [key, z.optional(z.union([list, z.number(), z.string()]))])),
    changes: list,
    checks: list,
    tests_passed: anything,
    tests: anything,
  });
}

const snakeCase = (key: string): string =>
  key
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[\s-]+/g, '_')
    .toLowerCase();

function withSnakeKeys(value: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) return value;
  if (Array.isArray(value)) return value.map((item) => withSnakeKeys(item, depth + 1));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [snakeCase(key), withSnakeKeys(item, depth + 1)]),
  );
}

const isReport = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && [...FILE_KEYS, 'changes', 'checks', 'tests_passed', 'tests'].some((key) => key in value);

/** The report in a text: all of it, or the last code fence that holds one. A host's headless output wraps it in `result`. */
function findReport(text: string, name: string): unknown {
  const fences = text.split(/(?:^[ \t]*(?:```+|~~~+)[\w-]*|```$)/m).slice(1);
  const blocks = readJson(text, true).problem ? fences.filter((block) => /^\s*(\{|\/[/*])/.test(block)) : [];
  const chosen = blocks.findLast((block) => isReport(withSnakeKeys(readJson(block, true).value))) ?? blocks.at(-1);
  const value = withSnakeKeys(parseJsonFile(chosen ?? text, chosen ? `the code fence in ${name}` : name));
  if (isReport(value) || !isRecord(value)) return value;
  const inner = value.result ?? value.report;
  return typeof inner === 'string' && inner.includes('{') ? findReport(inner, name) : isRecord(inner) ? inner : value;
}

const textsAt = (item: Record<string, unknown>, keys: string[]): string[] =>
  keys
    .flatMap((key) => [item[key]].flat())
    .filter((text): text is string => typeof text === 'string' && text.trim() !== '');

/** An entry of `changes` may be a sentence, and a file name in a sentence is no claim. */
const startsWithPath = (text: string): boolean =>
  !/^(.\s+)?\S{300}/.test(text.trim()) &&
  /^([MADR]\s+)?`?([^\s\\/]*[\\/]\S*\.\w+|\S+\.[a-z]\w*)`?(\s*$|:|\s+[-–—(])|^\S+[\\/]\S+$|^[^\s]+[\\/][^:]+\.\w{1,5}$/.test(
    text.trim(),
  );

function claimedFiles(report: Record<string, unknown>): string[] {
  const itemsOf = (value: unknown): unknown[] =>
    Array.isArray(value) ? value : typeof value === 'string' && !/^\d*$/.test(value) ? value.split(/[,\n]/) : [];
  const pathOf = (item: unknown, keys: string[]): string[] =>
    isRecord(item) ? textsAt(item, keys).slice(0, 1) : typeof item === 'object' ? [] : [String(item)];
  const changes = itemsOf(report.changes).filter((item) => typeof item !== 'string' || startsWithPath(item));
  return [
    ...FILE_KEYS.flatMap((key) => itemsOf(report[key])).flatMap((item) => pathOf(item, PATH_KEYS)),
    ...changes.flatMap((item) =>
      pathOf(
        item,
        PATH_KEYS.filter((key) => key !== 'name'),
      ),
    ),
  ].filter((path) => path.trim() !== '');
}

const saysPass = (value: unknown): boolean =>
  value === true ||
  (typeof value === 'number' && value > 0) ||
  (typeof value === 'string' && PASSED.test(value.trim()));

function runOf(item: unknown): ReportedRun {
  // A bare entry of `checks` lists something as done, unless it says otherwise.
  if (!isRecord(item))
    return {
      names: [String(item)],
      claimsPass: !/\b(fail|skip|not run)/i.test(String(item)),
      exitCode: null,
      output: '',
    };
  const evidence = isRecord(item.evidence) ? { ...item, ...item.evidence } : item;
  const code = evidence.exit_code ?? evidence.exit_status ?? evidence.returncode ?? evidence.return_code;
  return {
    names: textsAt(evidence, ['command', 'cmd', 'name', 'check']),
    claimsPass: ['passed', 'pass', 'ok', 'success', 'status', 'result', 'outcome'].some((key) => saysPass(item[key])),
    exitCode: typeof code !== 'object' && /^-?\d+$/.test(String(code)) ? Number(code) : null,
    output: textsAt(evidence, ['output', 'stdout', 'stderr', 'log', 'evidence']).join('\n'),
  };
}

/** `tests_passed` is backed by what stands beside it, or by a check that runs tests. */
function testClaim(report: Record<string, unknown>, checks: ReportedRun[]): ReportedRun[] {
  const nested = [report.tests, report.test_results].find(isRecord);
  const beside = Object.entries(report).map(([key, value]) => [key.replace(/^tests?_/, ''), value]);
  const own = runOf({ ...Object.fromEntries(beside), ...nested });
  if (!saysPass(report.tests_passed) && !saysPass(report.tests) && !(nested && runOf(nested).claimsPass)) return [];
  const backed = (run: ReportedRun): boolean => run.exitCode !== null || run.output !== '';
  const runs = [own, ...checks.filter(({ names }) => /test|spec|jest|mocha/i.test(names.join(' ')))].filter(backed);
  return (runs.length > 0 ? runs : [own]).map((run) => ({ ...run, names: [...run.names, 'tests'], claimsPass: true }));
}

export function readExecutorReport(text: string, name: string): ExecutorReport {
  requireSize(text.length, 16, name, 'Leave out long output: the last lines of each run are enough.');
  const shape = reportShape();
  const value = findReport(text, name);
  const report = checked(shape, value, name, 'Correct that value.');
  // A longer key such as `files_changed_count` is another key, not a slip.
  const misspelt = unknownKeys(shape, value)
    .filter(
      ({ key, meant }) => meant && Math.abs(key.length - meant.length) <= 2 && !/^tests?_(failed|run|ran)$/.test(key),
    )
    .map((key) => describeKey(name, key));
  if (!isReport(value))
    throw new InputError(
      misspelt[0] ?? `${name} makes no claim that gate reads`,
      'Give files_modified, files_changed, changes, tests_passed or checks.',
    );
  const checks = (report.checks ?? []).map(runOf);
  return { files: claimedFiles(value), runs: [...checks, ...testClaim(value, checks)], misspelt };
}
