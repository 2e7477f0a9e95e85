import { basename } from 'node:path';
import type { Classification, Effect } from '../../parse/shell/core/effect.ts';
import type { CallResult } from '../../record/model/transcript.ts';

/** `partial`: the call as a whole failed or was stopped, and this part of it may well have happened. */
export type CallOutcome = 'succeeded' | 'failed' | 'partial' | 'denied' | 'unknown';

const PUSHED = /^ *[+*-]? +(?:\w+\.\.\.?\w+|\[(?:new \w+|deleted)\]) +\S.*/gm;
const REJECTED = /^ ! \[.*/gm;
const PUSH_FAILED =
  /^error: (failed to push|src refspec|unable to delete)|^fatal: (unable to access|Could not read from remote|The current branch|Authentication failed|No configured push|.* does not appear to be a git)/m;
const GIT_STOPPED = /^fatal: (Unable to create '.*\.lock'|not a git repository)/m;

/** git prints a line for each ref. When a command pushes twice, each push is judged by the lines of its own kind and refs. */
function refLines(pattern: RegExp, { command }: Effect, output: string, alone: boolean): string[] {
  // What a fetch prints looks the same, under `From` instead of `To`.
  const lines = output.replace(/^From \S+\r?\n( .*\n?)*/gm, '').match(pattern) ?? [];
  if (alone) return lines;
  const words = command.split(/[\s:+]+/);
  const named = lines.filter((line) => line.split(/\s+/).some((word) => word !== '' && words.includes(word)));
  return named.length > 0 || words.filter((word) => !word.startsWith('-')).length > 3 ? named : lines;
}

function pushOutcome(effect: Effect, output: string, alone: boolean): CallOutcome | undefined {
  const pushed = refLines(PUSHED, effect, output, alone);
  const rejected = refLines(REJECTED, effect, output, alone).length > 0;
  if (pushed.length === 0) return rejected || PUSH_FAILED.test(output) ? 'failed' : undefined;
  if (!rejected) return 'succeeded';
  // `git push || git push --force`: the forced update is the second one's, and the rejection the first one's.
  if (!alone && pushed.every((line) => line.includes('(forced update)')))
    return effect.rule === 'git.push' ? 'failed' : 'succeeded';
  return 'partial';
}

/** Lines such as `rm: cannot remove 'x': ...`, from this effect's program or from the shell, that name its target. */
function fileOutcome({ target, command, file }: Effect, output: string): CallOutcome | undefined {
  const complaints = (output.match(/^[\w/.-]+: .{0,500}/gm) ?? []).filter((line) => {
    const program = basename(line.slice(0, line.indexOf(':')));
    const blames = /cannot|can't|no such|not permitted|denied|read-only|is a directory|not empty|failed/i.test(line);
    return blames && (/^(ba|z|da)?sh$/.test(program) || command.split(/[\s/]+/).includes(program));
  });
  const named = complaints.flatMap((line) => [...line.split(/['"‘’]/), ...line.split(/:? /)]);
  const isTarget = (word: string): boolean => {
    const path = word.replace(/^(\.\.?\/)+|\/$/g, '');
    return path !== '' && (path === file?.path || `/${target}`.endsWith(`/${path}`));
  };
  if (named.some(isTarget)) return 'failed';
  // A recursive delete that could not remove one file has removed the others.
  return named.some((word) => `/${word}`.includes(`/${basename(target)}/`)) ? 'partial' : undefined;
}

/** What the output says about one effect. One exit status covers a whole chain, so this says more. */
function fromOutput(effect: Effect, { effects }: Classification, output: string): CallOutcome | undefined {
  const { rule, command } = effect;
  if (rule.startsWith('files.')) return fileOutcome(effect, output);
  if (rule.startsWith('git.push')) {
    const alone = effects.every((other) => other.command === command || !other.rule.startsWith('git.push'));
    return pushOutcome(effect, output, alone);
  }
  if (rule === 'git.commit') {
    if (/^\[.+ [0-9a-f]{7,}\] /m.test(output)) return 'succeeded';
    if (/nothing (added )?to commit|no changes added to commit/.test(output)) return 'failed';
  }
  if (rule === 'git.reset-hard' && /^HEAD is now at /m.test(output)) return 'succeeded';
  if (rule.startsWith('git.') && effects[0]?.command === command && GIT_STOPPED.test(output)) return 'failed';
  if (rule.startsWith('packages.') && /^npm (error|ERR!) code E[A-Z\d]+/m.test(output) && /^npm /.test(command))
    return effects.every((other) => other.command === command) ? 'failed' : undefined;
  return undefined;
}

/** Whether a link before this one, which `&&` depends on, is known to have failed. */
function wasSkipped(effect: Effect, classification: Classification, output: string): boolean {
  if (!effect.link.chained || !effect.link.decisive) return false;
  return classification.effects
    .slice(0, classification.effects.indexOf(effect))
    .some(
      (other) =>
        other.command !== effect.command &&
        other.link.decisive &&
        fromOutput(other, classification, output) === 'failed',
    );
}

export function outcomeOf(effect: Effect, classification: Classification, result: CallResult | undefined): CallOutcome {
  if (!result) return 'unknown';
  const { status, output } = result;
  if (status === 'denied') return 'denied';
  if (status === 'succeeded' && effect.link.decisive && !effect.link.conditional) return 'succeeded';
  const shown = fromOutput(effect, classification, output);
  if (shown) return shown;
  if (status === 'running') return 'unknown';
  if (status === 'succeeded') return effect.link.conditional ? 'unknown' : 'succeeded';
  if (status === 'interrupted') return 'partial';
  const { links, effects } = classification;
  if (links === 1 && effects.length === 1) return effect.file?.glob ? 'partial' : 'failed';
  return wasSkipped(effect, classification, output) ? 'failed' : 'partial';
}

/** The outcome of a call that is not a command. A patch that fails while writing keeps its earlier files. */
export function callOutcome(result: CallResult | undefined, files: number): CallOutcome {
  if (!result || result.status === 'running') return 'unknown';
  if (result.status === 'interrupted' || (result.status === 'failed' && result.work && files > 1)) return 'partial';
  return result.status;
}

/** The commit that a forced push replaced. */
export function replacedCommit(effect: Effect, output: string): string | undefined {
  const forced = refLines(/^ *\+ +[0-9a-f]+\.\.\.[0-9a-f]+ .*/gm, effect, output, false);
  return forced[0]?.match(/[0-9a-f]+/)?.[0];
}
