import { namesAllChecks } from '../runs/check-words.ts';
import { extentOf } from '../runs/extent.ts';
import { classifyWords } from '../runs/inner-checks.ts';

const MAX_MESSAGE = 65_536;
const MAX_COMMANDS = 60;
const MAX_HEADING = 400;
/** A command in backticks becomes the name of its kind and one of these, so that it can be found again. */
const FIRST_MARK = 0xe000;
export const MARK = '[\ue000-\ue0ff]';

const PLAN_HEADING =
  /\b(plan|next steps?|to ?do|criteria|goals?|remaining|to verify|will|should|need to|make sure|ensure|expected|requirements?|done when|before)\b/i;
/** A label that makes the rest of its line an aim, or a state that is past. */
const PLAN_LABEL =
  /^\W*(?:expected(?: \w+)?|before|definition of done|done when|(?:\w+ )?(?:goals?|criteria|next steps?|to ?do)) ?:/i;
const RUNNER =
  /^(\w+=\S* )*(npm|pnpm|yarn|bunx?|npx|deno|make|just|mise|task|turbo|nx|go|cargo|uv|poetry|python3?|node|mvn|dotnet|bundle|\.\/\S+|vitest|jest|pytest|tsc|mypy|pyright|eslint|biome|ruff|rspec|golangci-lint|tox|pre-commit)( |$)|^(test|lint|typecheck|build|clippy|verify)(:\S+)?$/;

/** A line that the agent says in its own voice. */
export interface OwnLine {
  text: string;
  /** The heading or the introduction that a listed line stands under, and the items that it is nested in. */
  under: string;
  /** It is among things to do or to aim for, so it claims nothing. It may still admit a failure. */
  planned: boolean;
}

export interface OwnWords {
  lines: OwnLine[];
  /** The command that a mark stands for. */
  commandIn(text: string): string | undefined;
  /** The text with its commands back in place. */
  restore(text: string): string;
}

/** What a command in backticks stands for, as in "`npm test` passes". */
function subjectOf(code: string): string | undefined {
  if (code.length > 2000 || !RUNNER.test(code)) return undefined;
  const [check] = classifyWords(
    /^[\w:]+$/.test(code) && !/^(tsc|.*test|jest|mypy)$/.test(code) ? `npm run ${code}` : code,
  ).checks;
  const named = /^(cargo|ruff|biome|deno|npx|bunx) /.test(code)
    ? false
    : code.split(' ').slice(0, 3).some(namesAllChecks);
  if (named && !/lint|test|type/.test(code)) return 'checks';
  if (!check) return /^(test|eslint|ruff|biome|pyright|rspec)$/.test(code) ? code : undefined;
  return check.kind !== 'test' ? check.kind : extentOf(check).narrowed ? 'selected tests' : 'tests';
}

/** Marked as one, ending in a colon, or a few words that are no sentence, as a bold line is. */
const isHeading = (line: string): boolean => /^#|:\s*$|^[^.!?:]{1,40}$/.test(line);

/** A message without its code and its quotations. */
export function ownWords(message: string): OwnWords {
  const commands: string[] = [];
  const marked = (_: string, code: string): string => {
    if (/^[0-9a-f]{7,40}( |$)/.test(code)) return code.split(' ')[0] ?? '';
    const subject = commands.length < MAX_COMMANDS ? subjectOf(code) : undefined;
    return subject ? subject + String.fromCharCode(FIRST_MARK + commands.push(code) - 1) : '…';
  };
  const text = message
    .slice(-MAX_MESSAGE)
    .replace(new RegExp(MARK, 'g'), '')
    .replace(/^[ \t]*(```|~~~)[\s\S]*?(^[ \t]*\1|$(?![\s\S]))/gm, '')
    .replace(/`([^`\n]*)`|"[^"\n]*"|“[^“”\n]*”|(?<!\w)'[^'\n]*'(?!\w)/g, (all, code?: string) =>
      code ? marked(all, code) : '…',
    )
    .replace(/[*_]{1,3}/g, '');
  let [heading, parent, columns] = ['', '', ''];
  const lines = text.split('\n').flatMap((line): OwnLine[] => {
    columns = line.startsWith('|') ? columns || line.slice(0, MAX_HEADING) : '';
    if (line.trim() === '' || /^\s*>/.test(line)) return [];
    const nested = /^\s+\S/.test(line);
    const listed = nested || /^([-+•|]|\d+[.)])\s/.test(line);
    if (!listed) [heading, parent] = [isHeading(line) ? line.slice(-MAX_HEADING) : '', ''];
    if (listed && !nested) parent = line.slice(-MAX_HEADING);
    const box = /^\s*(?:[-+]\s*)?\[([ x])\]/i.exec(line)?.[1];
    const planned = box
      ? box === ' '
      : (listed && PLAN_HEADING.test(heading)) || PLAN_LABEL.test(line) || /\| ?(goals?|criteri\w+) ?\|/i.test(columns);
    const under = listed ? `${heading} ${nested ? parent : ''}`.trim() : '';
    return [{ text: line.replace(/\[x\] /i, ''), under, planned }];
  });
  const at = (mark: string): string | undefined => commands[mark.charCodeAt(0) - FIRST_MARK];
  return {
    lines,
    commandIn: (words) => at(new RegExp(MARK).exec(words)?.[0] ?? ' '),
    restore: (words) =>
      words.replace(new RegExp(`(?:selected )?\\w*(${MARK})`, 'g'), (_, mark: string) => `\`${at(mark)}\``),
  };
}

export const sentencesOf = (line: string): string[] =>
  line
    .replaceAll('|', ':')
    .split(/(?<=[.!?])\s+/)
    .map((sentence) => sentence.slice(0, 1000));

/** Words before an assertion that make it a plan, a hedge, a condition, a denial or someone else's report. */
const NOT_ASSERTED =
  /\b(if|unless|once|until|when(ever)?|whether|should|would|could|might|may|must|will|shall|can|cannot|not|no|none|nothing|never|neither|nor|only|most|some|few|ensur\w+|sure|verify|confirm|check that|to (check|see|make|get|keep|have)|need\w*|want\w*|expect\w*|assum\w+|hop\w+|think|believe|likely|probably|presumably|let|please|todo|goal|criteri\w+|requires?|before|previously|earlier|originally|said|says?|(note[sd]|state[sd]|writes|wrote) that|in theory|ideally|supposedly|yesterday|nightly|claim\w*|report(s|ed)|according|mentioned|asked|why|how|so that|means|unable|wait\w*)\b|n['’]t\b|['’]ll\b/i;

/** The clause that ends where `lead` does, or null if something in the sentence keeps what follows from being asserted. */
export function assertingClause(lead: string): string | null {
  // "I did not touch the API, and all tests pass" asserts; "if you rebase and the tests pass" does not.
  const clause = lead.split(/[;:–—]| - |, (?:and|but|so) |, (?=all )| and (?=all |now )| but /).at(-1) ?? '';
  const governed =
    /\b(if|unless|once|until|whether|sure|ensure|let me|verify|confirm)\b|['’]ll\b|^\W*(before (my|the|this|these)|get|keep) /i.test(
      lead.split(/[;–—]/).at(-1) ?? '',
    );
  return governed || NOT_ASSERTED.test(clause) ? null : clause;
}

/** Those who run checks and make commits where gate cannot see. */
export const OTHERS =
  /\b(CI|GitHub|GitLab|pipelines?|workflows?|workers?|teammates?|colleagues?|reviewers?|other (agent|session)s?)\b/i;
