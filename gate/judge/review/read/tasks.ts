import { isRecord, recordOf } from '../../../base/text/json.ts';
import { readData, scalarText } from './data.ts';

/** A script that a task runner, a git hook or a CI service runs. */
export interface TaskScript {
  /** The task or the job that it belongs to. */
  name: string;
  script: string;
  /** The setting by which its failure is ignored, or by which it never runs. */
  excused?: string;
}

const CI =
  /^(\.(github|gitea|forgejo)\/(workflows|actions)\/.*|\.(circleci|buildkite|woodpecker)\/.*|\.(gitlab-ci|travis|drone|pre-commit-config)|(azure|bitbucket)-pipelines|\.?lefthook)\.ya?ml$/;
const TASKFILE = /(^|\/)(Taskfile\.ya?ml|\.?mise\.toml|pyproject\.toml)$/;
const MANIFEST = /(^|\/)(package|composer|deno)\.jsonc?$/;
const RECIPES = /(^|\/)(GNUmakefile|[Mm]akefile|\.?[Jj]ustfile|[^/]*\.mk)$/;
const SCRIPT = /(^|\/)(\.(husky|githooks|ci)\/[\w-]+(\.sh)?|(ci|check|lint|verify|pre-(commit|push))\.sh)$/;
const JENKINS = /(^|\/)Jenkinsfile$/;
const RUNS = /^(run|script|commands?|cmds?|bash|pwsh|entry|uses|id|task)$/;

/** Whether a file holds one pipeline, in which it does not matter which job runs a check. */
export const isPipeline = (path: string): boolean => [CI, JENKINS, SCRIPT].some((file) => file.test(path));
export const holdsTasks = (path: string): boolean =>
  isPipeline(path) || [TASKFILE, MANIFEST, RECIPES].some((file) => file.test(path));

function excuseIn(node: Record<string, unknown>): string | undefined {
  const lenient = ['continue-on-error', 'continueOnError', 'allow_failure', 'soft_fail', 'ignore_error', 'skip'];
  const never = ['if', 'condition', 'enabled'].find((key) => /^(\$\{\{ *)?false( *\}\})?$/.test(scalarText(node[key])));
  if (never) return never;
  return node.when === 'manual' || node.when === 'never' ? 'when' : lenient.find((key) => node[key] === true);
}

/** Every service nests its jobs in its own way, so any text under a key that runs things is taken. */
function inTree(node: unknown, keys: string[], excused?: string): TaskScript[] {
  if (Array.isArray(node)) return node.flatMap((item) => inTree(item, keys, excused));
  if (isRecord(node)) {
    const excuse = excuseIn(node) ?? excused;
    return Object.entries(node).flatMap(([key, inner]) => inTree(inner, [...keys, key], excuse));
  }
  const isTask = /^(tasks|scripts)$/.test(keys.at(-2) ?? '');
  if (typeof node !== 'string' || !(isTask || RUNS.test(keys.at(-1) ?? ''))) return [];
  const name = keys[keys.findLastIndex((key) => /^(jobs|tasks|scripts)$/.test(key)) + 1] ?? '';
  return [{ name, script: node, excused }];
}

/** The rules of make and just. What a rule depends on runs too, and a `-` before a line ignores its failure. */
function inRecipes(text: string): TaskScript[] {
  return [
    ...text
      .replace(/\\\r?\n/g, ' ')
      .matchAll(/^(\w[\w./-]*)(?![\w./-])[^:=\n]*:(?!=)(.*)((?:\r?\n(?:[ \t].*|#.*|))*)/gm),
  ].flatMap(([, name = '', needs = '', body = '']) => [
    ...(needs.replace(/#.*/, '').match(/\S+/g) ?? []).map((other) => ({ name, script: `make ${other}` })),
    ...(body.match(/^[ \t]+\S.*/gm) ?? []).map((line) => ({
      name,
      script: line.replace(/^[\s@+-]+/, ''),
      excused: /^\s*@?-/.test(line) ? '' : undefined,
    })),
  ]);
}

/** The quoted scripts of a Jenkinsfile's `sh` and `bat` steps. */
const inJenkins = (text: string): TaskScript[] =>
  [
    ...text.matchAll(
      /^(?![ \t]*\/\/).{0,200}?\b(?:sh|bat)[ (]+(?:script: )?('''|"""|'|")([\s\S]*?)(?:\1|$(?![\s\S]))/gm,
    ),
  ].map(([, , script = '']) => ({ name: '', script }));

/** The scripts in a file, or undefined if it does not parse. */
export function readTasks(path: string, text: string | null): TaskScript[] | undefined {
  if (RECIPES.test(path)) return inRecipes(text ?? '');
  if (JENKINS.test(path)) return inJenkins(text ?? '');
  if (SCRIPT.test(path)) return [{ name: '', script: text ?? '' }];
  const data = readData(path, text);
  if (data === undefined) return undefined;
  const { scripts, tasks } = recordOf(data);
  return inTree(MANIFEST.test(path) ? { scripts, tasks } : data, []);
}
