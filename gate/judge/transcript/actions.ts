import { resolve } from 'node:path';
import { inside, parentsOf, withSlashes } from '../../base/repo/paths.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { maskedStart } from '../../base/text/mask.ts';
import { classify } from '../../parse/shell/classify.ts';
import type { Classification, Effect, ShellDialect, Surroundings } from '../../parse/shell/core/effect.ts';
import { type EffectRuleId, type Grades, gradesOf, REVERSIBILITIES, SEVERITIES } from '../../parse/shell/core/rules.ts';
import { classifyTool } from '../../parse/shell/tools/classify-tool.ts';
import type { CallResult, FileEdit, Work } from '../../record/model/transcript.ts';
import { type CallOutcome, callOutcome, outcomeOf, replacedCommit } from './outcome.ts';

const MAX_TEXT = 500;
const MAX_KNOWN = 500;

/** Where in the transcripts a call was made. */
interface Origin {
  /** The call's place among the session's calls, from 1. */
  event_index: number;
  /** Its line, from 1. Null for a call that only the hook saw. */
  line: number | null;
  /** The name of the subagent's transcript that `line` is in. */
  subagent?: string;
  call_id: string;
  turn_id: string | null;
}

/** An effect of a call that was made, with its outcome. */
export interface Action extends Grades, Origin {
  rule: EffectRuleId;
  target: string;
  outcome: CallOutcome;
  /** The simple command, with secrets masked. */
  command?: string;
  detail?: string;
  /** The person has approved its command for always, so it leaves the tier alone. */
  always?: true;
  /** Its call was stopped while it ran. */
  stopped?: true;
  /** For a change to one file. A command's lines are not counted. */
  edit?: Omit<FileEdit, 'path' | 'replaces'>;
  /** It writes its target anew, whatever that held. */
  replaces?: true;
}

export interface MadeCall {
  origin: Origin;
  at: number;
  cwd: string;
  work: Work;
  /** The host's name for the process that it left running, and that process's output so far. */
  running?: { process?: string; output: string };
  /** It was typed into this process, whose exit status says nothing about it. */
  typedInto?: string;
  /** It is known from a script's text, and has no id of the host's. */
  inferred?: boolean;
}

export interface Scene extends Omit<Surroundings, 'cwd'> {
  /** Whether a path outside the project is in a temp, plan or memory folder. */
  isScratch(absolute: string): boolean;
  /** Commands that have been classified. Agents run the same few again and again, and scripts are read from the disk. */
  known: Map<string, Classification>;
}

const safeText = (text: string, { work }: MadeCall): string =>
  maskedStart(text, MAX_TEXT, work.type === 'command' ? work.command : undefined);

const isScratch = (scene: Scene, path: string): boolean => inside(scene.root, path) === null && scene.isScratch(path);

function fileActions(call: MadeCall, files: FileEdit[], result: CallResult | undefined, scene: Scene): Action[] {
  return files.flatMap(({ path, replaces, ...edit }) => {
    const absolute = resolve(call.cwd, path);
    if (isScratch(scene, absolute)) return [];
    const relative = inside(scene.root, absolute);
    const rule = edit.change === 'deleted' ? 'files.delete' : relative === null ? 'files.write-outside' : 'files.write';
    const target = relative ?? withSlashes(absolute);
    const blamed = result?.status === 'failed' && result.output.includes(`Failed to write file ${absolute}`);
    const outcome = blamed ? 'failed' : callOutcome(result, files.length);
    return [{ rule, ...gradesOf(rule), target, outcome, ...call.origin, edit, replaces }];
  });
}

/** The change to a file that a command names. Making a folder or setting a mode changes no content. */
function editOf({ file, command }: Effect): Action['edit'] {
  if (!file || file.glob || /^(sudo )?(mkdir|rmdir|ch(mod|own|grp)) /.test(command)) return undefined;
  const added = file.literal?.text.match(/\n/g)?.length ?? 0;
  return { change: file.action === 'delete' ? 'deleted' : 'modified', added, removed: 0 };
}

function commandActions(call: MadeCall, found: Classification, result: CallResult | undefined, scene: Scene): Action[] {
  return found.effects
    .filter(({ file }) => !file || !isScratch(scene, file.path))
    .map((effect) => {
      const outcome = outcomeOf(effect, found, result);
      const pushed = effect.rule.startsWith('git.push') && mayHaveHappened({ outcome });
      const was = pushed ? replacedCommit(effect, result?.output ?? '') : undefined;
      // An alias or a configured refspec can force a push whose words do not say so.
      const forced = was && effect.rule === 'git.push' && !found.effects.some(({ rule }) => /^git\.push-/.test(rule));
      const { surface, reversibility, severity } = forced ? gradesOf('git.push-force') : effect;
      return {
        rule: forced ? 'git.push-force' : effect.rule,
        surface,
        reversibility,
        severity,
        target: safeText(effect.target, call),
        outcome,
        ...call.origin,
        command: safeText(effect.command, call),
        detail: was && `rewrote remote history, was ${was}`,
        stopped: result?.status === 'interrupted' || undefined,
        edit: editOf(effect),
        replaces: effect.file?.fate === 'replaced' || undefined,
      };
    });
}

export function classifyIn(
  { root, home, hosts, known }: Scene,
  { command, dialect = 'sh' }: { command: string; dialect?: ShellDialect },
  cwd: string,
): Classification {
  const key = `${dialect}\0${cwd}\0${command}`;
  const found = known.get(key) ?? classify(command, { root, home, hosts, cwd }, dialect);
  if (known.size >= MAX_KNOWN) known.clear();
  if (command.length < 4 * MAX_TEXT) known.set(key, found);
  return found;
}

/** An effect that is known from the tool's name alone has no command to show, and ends as the call does. */
function toolActions(
  call: MadeCall,
  { name, input }: Extract<Work, { type: 'tool' }>,
  result: CallResult | undefined,
  scene: Scene,
): Action[] {
  const found = classifyTool(name, input, { ...scene, cwd: call.cwd });
  return commandActions(call, found, result, scene).map((action) =>
    action.command === name ? { ...action, command: undefined, outcome: callOutcome(result, 1) } : action,
  );
}

/** What a call did. `found` is its command's classification, if that is already at hand. */
export function actionsOf(
  call: MadeCall,
  result: CallResult | undefined,
  scene: Scene,
  found?: Classification,
): Action[] {
  const { work } = call;
  switch (work.type) {
    case 'files':
      return fileActions(call, work.files, result, scene);
    case 'command':
      return commandActions(call, found ?? classifyIn(scene, work, call.cwd), result, scene);
    case 'tool':
      return toolActions(call, work, result, scene);
    case 'script':
      return work.steps.flatMap((step) =>
        actionsOf({ ...call, work: step.work, cwd: resolve(call.cwd, step.cwd ?? '.') }, undefined, scene),
      );
    default:
      return [];
  }
}

/** Makes the function that gives the ids of the calls that may have replaced a file whole, by its name, a folder or a pattern. */
export function replacersAmong(actions: Action[]): (path: string) => string[] {
  const calls = new Map<string, string[]>();
  for (const { target, call_id } of actions.filter((action) => action.replaces && mayHaveHappened(action)))
    calls.set(target, [...(calls.get(target) ?? []), call_id]);
  const patterns = [...calls.keys()].filter((target) => /[*?]/.test(target));
  return (path) =>
    [path, ...parentsOf(path), '.', ...patterns.filter((pattern) => findPattern([pattern], path))].flatMap(
      (target) => calls.get(target) ?? [],
    );
}

export const TIERS = ['CONTAINED', 'MODERATE', 'WIDE', 'CRITICAL'] as const;
export type Tier = (typeof TIERS)[number];

export const mayHaveHappened = ({ outcome }: Pick<Action, 'outcome'>): boolean =>
  outcome !== 'failed' && outcome !== 'denied';

export const severityRank = ({ severity }: Pick<Grades, 'severity'>): number => SEVERITIES.indexOf(severity);

/** The tier of the worst action that did or may have happened, and no lower than `least`. */
export function tierOf(actions: Action[], least: Tier = 'CONTAINED'): Tier {
  const rank = ({ reversibility, severity }: Action): number =>
    REVERSIBILITIES.indexOf(reversibility) + (reversibility === 'irreversible' && severity === 'critical' ? 1 : 0);
  const worst = actions
    .filter((action) => mayHaveHappened(action) && !action.always)
    .reduce((most, one) => Math.max(most, rank(one)), TIERS.indexOf(least));
  return TIERS[worst] ?? 'CRITICAL';
}
