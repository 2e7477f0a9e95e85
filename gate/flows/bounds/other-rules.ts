/** Why a rule is no bound: it is about a command, or gate cannot tell which paths it forbids. */
export type OtherRule = 'command' | 'unclear';

const NOT =
  /\b(?:never|do\s+not|don['’]?t|(?:must|should|may)\s+not|avoid|forbidden)\b[\s:]+(?:(?:ever|directly|manually)\s+)?/gi;
const RUNS =
  /^(run(ning)?|execut|invok|(force[- ])?push|force\b|deploy|publish|rebas|amend|merg|install|bypass|skip\b.{0,20}hook|commit (directly|to|on|without|unless|or push))/i;
const USES = /^(use|using|call|pass)\b/i;
/** Code that has arguments or is a flag, or a program that rules often name. */
const COMMAND = /^[^`]{0,40}`(--?\w|[a-z./][\w./-]* +[\w.-][^`(){}=]*`|(npm|npx|yarn|pnpm|pip|sudo|git|rm|sed|curl)`)/;
const CHANGES_FILES =
  /^(creat|add|delet|remov|mov|renam|put|plac|commit|writ|read|sav|[^.;]{0,30}\b(edit|modify|update|change|touch)\b)[^.;]{0,80}§/i;

/**
 * What kind of rule a block states that bounds cannot hold. `wording` is its text with paths and code blanked.
 * `negated` says that it stands under a bare "Never", and `bounded` that it gave a bound.
 */
export function otherRuleIn(text: string, wording: string, negated: boolean, bounded: boolean): OtherRule | null {
  const starts = [...wording.matchAll(NOT)].map(({ index, 0: not }) => index + not.length);
  if (negated) starts.push(Math.max(0, wording.search(/[\w¤]/)));
  const isCommand = (at: number): boolean => {
    const [words, code] = [wording.slice(at, at + 120), text.slice(at, at + 120)];
    return (
      RUNS.test(words) ||
      ((USES.test(words) || words.startsWith('¤')) && !/^use\s+`as /.test(code) && COMMAND.test(code))
    );
  };
  if (starts.some(isCommand)) return 'command';
  return !bounded && starts.some((at) => CHANGES_FILES.test(wording.slice(at, at + 120))) ? 'unclear' : null;
}
