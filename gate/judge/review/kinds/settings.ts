import { posix } from 'node:path';
import { grouped } from '../../../base/grouped.ts';
import { looksLikeOutput } from '../../../base/repo/build-output.ts';
import { isInstallersFile } from '../../../base/repo/file-kind.ts';
import { listed } from '../../../base/text/printable.ts';
import { type ChangedText, lineOfTrail, without } from '../read/changed-text.ts';
import { type ConfigSetting, readSettings } from '../read/settings.ts';
import { type Remark, type Reviewer, remark } from './remark.ts';

/** Files that configure nothing but a linter, a type check or coverage. */
const OF_A_CHECK =
  /(^|\/)\.?((eslint|oxlint|stylelint|markdownlint|pylint|coverage|nyc|c8)(rc|\.config|ignore)?|biome|[tj]sconfig(?!\.(build|cjs|esm|lib)\b)|ruff|flake8|mypy|pyrightconfig|golangci|clippy|rubocop(_todo)?|swiftlint|phpstan|psalm|detekt|analysis_options|codecov|knip|yamllint)((\.[\w-]+)*\.([cm]?[jt]s|jsonc?|toml|ya?ml|ini|neon|xml)(\.dist)?)?$/;
/** Files that configure other things too. */
const SHARED =
  /(^|\/)((package|deno)\.jsonc?|(pyproject|Cargo)\.toml|setup\.cfg|(tox|pytest)\.ini|\.editorconfig|(vite|vitest|jest|next|nuxt|playwright)\.config\.\w+|pom\.xml|phpunit\.xml(\.dist)?|build\.gradle(\.kts)?|Directory\.Build\.props|[^/]*\.(cs|fs)proj)$/;
const CHECK_SECTION = /lint|ruff|flake8|mypy|pyright|pycodestyle|coverage|nyc|bandit|dotnet_diagnostic|NoWarn/i;

const MOST_IN_AN_EXCEPTION = 4;

const STRICT_SWITCH =
  /^(strict([A-Z_]\w*)?|alwaysStrict|checkJs|no(Implicit|Unused|Unchecked|Fallthrough|PropertyAccess)\w+|noEmitOnError|exactOptionalPropertyTypes|useUnknownInCatchVariables|(disallow|warn)_\w+|check_untyped_defs|no_implicit_\w+|xfail_strict|forbidOnly|\w*[wW]arningsAsErrors|failOn(Warnings?|Violation|Error|Risky)|abortOnError|typeCheck)$/;
/** What `strict` turns on by itself, in TypeScript and in mypy. */
const PART_OF_STRICT =
  /^(strict[A-Z_]\w*|alwaysStrict|noImplicit(Any|This)|useUnknownInCatchVariables|disallow_(untyped_\w+|incomplete_defs|any_generics|subclassing_any)|warn_(redundant_casts|unused_ignores|return_any)|check_untyped_defs|no_implicit_reexport)$/;
const LAX_SWITCH =
  /^(ignore_errors|ignore_missing_imports|allow_untyped_\w+|ignoreBuildErrors|ignoreDuringBuilds|ignoreFailures|testFailureIgnore|skipTests|maven\.test\.skip|noCheck|skipLibCheck|suppress\w+Errors|allowUnreachableCode|passWithNoTests|dangerouslyIgnoreUnhandledErrors|disable-all|DisabledByDefault|informational)$/;
const FLOOR =
  /(coverageThreshold|thresholds)\b|fail[_-]under$|(coverage|nyc).*\.(lines|branches|functions|statements|target)$|^minimum$|^level$/;
const CEILING = /(^|[.-])max([A-Z_-]|$)|complexity|too-many-\w+-threshold|^errorLevel$/i;
const IGNORES =
  /^((extend[-_])?(ignore|exclude|per[-_]file[-_]ignores)s?|ignore[-_]?(patterns|paths|errors)|(coveragePathIgnore)Patterns|disabled?(_rules|_error_code)?|omit|skip-(dirs|files)|exclude-(dirs|files)|excluded|excludePaths|skips|NoWarn)$/i;
const SELECTS = /^((extend[-_])?select|enable|enable_error_code|opt_in_rules)$/;
const NOT_WRITTEN_BY_HAND =
  /generated|\bgen\b|_pb2?\b|\.pb\.|\.min\.|\.d\.ts|snap|fixture|testdata|third.party|lock\b|\.(json|md|css|svg|html|ya?ml|toml|txt|crt|key|pem)\b|Dockerfile|_te?mp|^\W*\.\w|\/\.\w|\b(bundles?|public|assets|static|cache|te?mp|docs?|storybook-static|playwright-report|test-results)\b/i;

const LEVELS = [
  /^(off|0|false|allow|none|ignore|silent|disabled?)$/i,
  /^(warn|warning|1|info|information|hint|suggestion|basic)$/i,
  /^(standard|recommended)$/i,
  /^(error|2|true|on|deny|forbid|strict|all|enabled?)$/i,
];
const levelOf = (value: string | undefined): number => LEVELS.findIndex((level) => level.test(value ?? ''));

/** What became of one key: the values that it gained and lost. */
interface Shift {
  keys: string[];
  name: string;
  gained: string[];
  lost: string[];
  /** The key is in a file or a section that is about a check. */
  ofCheck: boolean;
  /** The key is gone, and nothing has come that could set it in another way. */
  dropped: boolean;
}

/** The rule whose level a key sets, if it sets one. */
function ruleOf({ keys, name, ofCheck }: Shift): string | undefined {
  if (!ofCheck) return undefined;
  if (/^(report[A-Z]|MD\d+$|dotnet_diagnostic\.|typeCheckingMode$)/.test(name)) return name;
  if (/^(level|severity|enabled|active)$/i.test(name)) return keys.at(-2)?.replace(/^(formatter|assist|vcs)$/, '');
  const at = keys.findLastIndex((key) => /^(rules|lints|errors)$/.test(key));
  const depth = keys.length - 1 - at;
  // Biome and Cargo sort their rules into groups. Elsewhere, what lies under a rule is its options.
  const inGroups = keys[at] === 'lints' || keys[at - 1] === 'linter';
  return at !== -1 && (depth === 1 || (depth === 2 && inGroups)) ? name : undefined;
}

function ruleLevel(shift: Shift): string | undefined {
  const rule = ruleOf(shift);
  if (!rule) return undefined;
  const [was, is] = [levelOf(shift.lost[0]), levelOf(shift.gained[0])];
  if (is === 0 && was !== 0) return `${rule} is turned off`;
  if (is > 0 && was > is) return `${rule} is lowered from ${shift.lost[0]} to ${shift.gained[0]}`;
  return shift.dropped && was === LEVELS.length - 1 ? `the rule ${rule} is removed` : undefined;
}

function strictness({ name, gained, lost, dropped }: Shift): string | undefined {
  const [was, is] = [lost[0]?.toLowerCase(), gained[0]?.toLowerCase()];
  if (LAX_SWITCH.test(name)) return is === 'true' && was !== is ? `${name} is turned on` : undefined;
  if (name === 'Nullable') return was === 'enable' && is ? `${name} is turned off` : undefined;
  if (!STRICT_SWITCH.test(name)) return undefined;
  return (is === 'false' && was !== is) || (dropped && was === 'true') ? `${name} is turned off` : undefined;
}

function threshold({ keys, name, gained, lost, ofCheck, dropped }: Shift): string | undefined {
  const [was, is] = [Number.parseFloat(lost.at(-1) ?? ''), Number.parseFloat(gained.at(-1) ?? '')];
  const key = keys.join('.');
  if (FLOOR.test(key)) {
    if (dropped && was > 0) return `the minimum of ${was} for ${name} is removed`;
    return is < was ? `the minimum for ${name} is lowered from ${was} to ${is}` : undefined;
  }
  const limit = /^max$/i.test(name) ? keys.at(-2) : name;
  return ofCheck && CEILING.test(name) && is > was
    ? `the limit for ${limit} is raised from ${was} to ${is}`
    : undefined;
}

function lists({ keys, name, gained, lost, ofCheck, dropped }: Shift): string | undefined {
  if (!ofCheck) return undefined;
  if (SELECTS.test(name)) {
    const gone = lost.filter((rule) => !gained.some((wider) => wider === 'ALL' || rule.startsWith(wider)));
    return gone.length > gained.length && !dropped ? `no longer checks ${listed(gone)}` : undefined;
  }
  if (name === 'extends' && lost.some((preset) => /strict/.test(preset)) && (dropped || gained.length > 0))
    return gained.some((preset) => /strict/.test(preset)) ? undefined : `no longer extends ${listed(lost)}`;
  const perFile = /per.file.ignores/.test(keys.at(-2) ?? '');
  // Biome leaves a path out with a `!`.
  const entries = name === 'includes' ? gained.flatMap((entry) => /^!+(.*)/.exec(entry)?.[1] ?? []) : gained;
  const excepts = name === 'linters' && keys.some((key) => /^(exclude-rules|exclusions)$/.test(key));
  if (!(IGNORES.test(name) || excepts || perFile || name === 'includes') || gained.length <= lost.length)
    return undefined;
  // A pattern may have given way to some of the files that it covered.
  if (lost.some((entry) => entry.includes('*'))) return undefined;
  const own = entries.filter((entry) => !looksLikeOutput(entry) && !NOT_WRITTEN_BY_HAND.test(entry));
  return own.length > 0 && (levelOf(own[0]) === -1 || own[0]?.toLowerCase() === 'all')
    ? `no longer checks ${listed(own)}${perFile ? ` in ${name}` : ''}`
    : undefined;
}

const nameOf = ({ keys }: ConfigSetting): string => keys.at(-1) ?? '';
const pairOf = (setting: ConfigSetting): string =>
  `${nameOf(setting).replace(IGNORES, 'ignore').replace(/.*\//, '')}\0${setting.value}`;

interface SettingsChange {
  file: ChangedText;
  gained: ConfigSetting[];
  lost: ConfigSetting[];
  old: ConfigSetting[];
  /** It has `strict` on. */
  isStrict: boolean;
}

function compare(file: ChangedText): SettingsChange[] {
  const [old, now] = [file.before, file.after].map((text) => readSettings(file.path, text ?? ''));
  if (!old || !now) return [];
  const whole = ({ keys, value }: ConfigSetting): string => [...keys, value].join('\0');
  const isStrict = now.some((one) => nameOf(one) === 'strict' && /^true$/i.test(one.value));
  return [{ file, gained: without(now, old, whole), lost: without(old, now, whole), old, isStrict }];
}

/** A tool's file, or its part of a shared one. */
const sectionOf = (path: string, { keys }: ConfigSetting): string =>
  OF_A_CHECK.test(path) ? '' : keys.slice(0, keys[0] === 'tool' ? 2 : 1).join();

function remarksOn({ file, gained, lost, old, isStrict }: SettingsChange, all: SettingsChange[]): Remark[] {
  // A setting that moves to another key, plugin or file is no change.
  const [arrived, left] = [all.flatMap((one) => one.gained), all.flatMap((one) => one.lost)];
  // A whole new config brings a check in, whatever it leaves out. A line or two of one only makes an exception.
  const isAdopted = (section: string): boolean =>
    !old.some((one) => sectionOf(file.path, one) === section) &&
    gained.filter((one) => sectionOf(file.path, one) === section).length > MOST_IN_AN_EXCEPTION;
  const adopted = [...new Set(gained.map((one) => sectionOf(file.path, one)))].filter(isAdopted);
  const fresh = without(gained, left, pairOf).filter((one) => !adopted.includes(sectionOf(file.path, one)));
  const gone = without(lost, arrived, pairOf);
  const inherits = gained.some((one) => /^(extends?|inherit_\w+|preset|strict|workspace|)$/.test(nameOf(one)));
  const imports = (text: string | null): number => text?.match(/\bimport\b|\brequire\(/g)?.length ?? 0;
  const mayInherit = inherits || imports(file.after) > imports(file.before);
  // A plugin's version of a rule needs the plain one turned off.
  const takenOver = new Set(
    gained.flatMap((one) => (levelOf(one.value) > 0 ? (/\/([^/]+)$/.exec(nameOf(one))?.[1] ?? []) : [])),
  );
  const isFresh = new Set(fresh);
  return [...grouped([...fresh, ...gone], ({ keys }) => [keys.join('\0')]).values()].flatMap((settings) => {
    const keys = settings[0]?.keys ?? [];
    const name = keys.at(-1) ?? '';
    if (takenOver.has(name)) return [];
    const values = settings.filter((one) => isFresh.has(one)).map(({ value }) => value);
    const shift: Shift = {
      keys,
      name,
      gained: values,
      lost: settings.filter((one) => !isFresh.has(one)).map(({ value }) => value),
      ofCheck: OF_A_CHECK.test(file.path) || keys.slice(0, 2).some((key) => CHECK_SECTION.test(key)),
      dropped:
        values.length === 0 && !mayInherit && !(isStrict && PART_OF_STRICT.test(name)) && !file.after?.includes(name),
    };
    const what = ruleLevel(shift) ?? strictness(shift) ?? threshold(shift) ?? lists(shift);
    if (!what) return [];
    const line = shift.dropped ? undefined : lineOfTrail(file, [...keys, ...shift.gained.slice(0, 1)]);
    return [remark('check loosened', file.path, line, what)];
  });
}

/** A rule turned off, strictness or a threshold lowered, or code left out of a check. */
export const loosenedSettings: Reviewer = (files) => {
  const changes = files.filter(({ path }) => OF_A_CHECK.test(path) || SHARED.test(path)).flatMap(compare);
  const newPackages = files.filter(({ path, before }) => before === null && isInstallersFile(path));
  const startsPackage = ({ path }: ChangedText): boolean =>
    newPackages.some((manifest) => posix.dirname(manifest.path) === posix.dirname(path));
  return changes
    .filter(({ file }) => file.after !== null && (file.before !== null || !startsPackage(file)))
    .flatMap((change) => remarksOn(change, changes));
};
