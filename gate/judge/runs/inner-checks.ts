import { classify } from '../../parse/shell/classify.ts';
import type { CheckRun, Classification } from '../../parse/shell/core/effect.ts';
import { aloneOf, linksOf, withoutLauncher } from './check-command.ts';
import { kindsIn, namesAllChecks } from './check-words.ts';
import { withoutColour } from './summary.ts';

// Checks that the classifier does not find, because another program runs them.

const MAX_WORDS = 12;
const MAX_STEPS = 40;

/** What a command's words say, with no project to look into. */
export const classifyWords = (command: string): Classification =>
  classify(command, {
    ...{ cwd: '/dev/null', root: '/dev/null', home: '/dev/null' },
    hosts: { programs: [], turnsHooksOff: () => null, rootVariables: [], credentials: [] },
  });

const mayNameCheck = (text: string): boolean =>
  /test|spec|lint|check|build|vet|tsc|mypy|pyright|jest|mocha|ruff|clippy/.test(text);

/** The links of a line that gate found no check in, and that start a program which it does not know. */
function unknownLinks(command: string, found: Classification): { text: string; decisive: boolean }[] {
  const known = found.checks.map((check) => linksOf(check.command)[0]?.text);
  const links = linksOf(command.slice(0, 4000)).slice(0, MAX_STEPS);
  return links.flatMap((link, at) => {
    const text = aloneOf(link);
    const suspect = mayNameCheck(text) || text.split(' ').some(namesAllChecks) || /gradle|mvn/.test(text);
    if (!suspect || known.some((one) => ` ${link.text} `.includes(` ${one} `)) || /^(git|gh|glab) /.test(text))
      return [];
    const decisive = links[at - 1]?.next !== '||' && links.slice(at).every(({ next }) => next === '' || next === '&&');
    const { reach, effects } = classifyWords(text);
    return (reach === 'anywhere' || reach === 'incidental') && effects.length === 0 ? { text, decisive } : [];
  });
}

/** A script that is named as tests are, or a Maven or Gradle build, which runs the tests unless it is told not to. */
const TESTS_BY_NAME =
  /^(?:(?:node|python3?|ruby|(?:npx )?tsx) +|\.\/|(?=\S+\.sh\b))(?:[\w./-]*[/._-])?(?:tests?|spec)[\w./-]*|^\S*(?:gradlew?|mvnw?) .*\b(?:test|check|build|verify|package|install)\b/;

/** The check that a link's later words would be, as in `with-secrets npm test`. */
function wrappedCheck(text: string): { checks: CheckRun[]; surely: boolean } {
  const words = text.replace(/"[^"]*"|'[^']*'/g, 'TEXT').split(' ');
  for (let at = 1; at < Math.min(words.length, MAX_WORDS); at++) {
    const rest = words.slice(at).join(' ');
    const { checks } = /^[\w./]/.test(rest) && mayNameCheck(rest) ? classifyWords(rest) : { checks: [] };
    if (checks.length > 0) return { checks, surely: words[at - 1] === '--' };
  }
  return { checks: [], surely: false };
}

export interface InnerChecks {
  checks: CheckRun[];
  /** Those whose words may be mere arguments. Only their own output shows that they ran. */
  doubtful: CheckRun[];
  /** The links that are named as running checks, and that gate cannot see into. */
  unseen: { text: string; decisive: boolean }[];
}

export function innerChecks(command: string, found: Classification): InnerChecks {
  const inner: InnerChecks = { checks: [], doubtful: [], unseen: [] };
  for (const { text, decisive } of unknownLinks(command, found)) {
    const link = { decisive, conditional: false, chained: false };
    const bare = withoutLauncher(text);
    const { checks, surely } = TESTS_BY_NAME.test(bare)
      ? {
          checks: [{ kind: 'test' as const, words: bare.split(' ') }],
          surely: !/-x test|skipTests|test\.skip/.test(bare),
        }
      : wrappedCheck(bare);
    inner[surely ? 'checks' : 'doubtful'].push(
      ...checks.map((check) => ({ ...check, cwd: null, command: text, link })),
    );
    if (checks.length === 0 && bare.split(' ').slice(0, 4).some(namesAllChecks)) inner.unseen.push({ text, decisive });
  }
  for (const { command: text, words, runners, link } of found.checks) {
    const isTask = !/^(cargo|ruff|biome|deno)$/.test(words[0] ?? '') && words.slice(0, 3).some(namesAllChecks);
    if (isTask && !runners && !kindsIn(words.join(' ')).length) inner.unseen.push({ text, decisive: link.decisive });
  }
  return inner;
}

/** A step that a runner announces, with its result if the same line gives one. */
export interface AnnouncedStep extends Pick<CheckRun, 'kind' | 'words' | 'command'> {
  result?: 'passed' | 'failed';
}

/** The commands that npm, yarn and bun print before they run them. */
const ECHOED = /^(?:\S+:[\w:-]+: )?[$>] (\S.{0,200})$/gm;
/** The lines of pre-commit, lint-staged and lefthook. */
const STEP =
  /^ *(?:(\w[^\n]{0,70}?)\.{3,80}(Passed|Failed)|(\[COMPLETED\]|\[FAILED\]|✔️?|✖|🥊|[✓✗](?= .{1,70} · [\d.]+m?s *$)) +(\w.{0,100}))$/gmu;
/** lint-staged kills the other tasks when one fails, and lists them as failed too. */
const KILLED = /^\[FAILED\] (.{1,100}) \[(?:SIG[A-Z]+|KILLED)\]$/gm;

/** The checks that the output of a git hook or of an unknown script says it ran. */
export function announcedSteps(output: string): AnnouncedStep[] {
  const text = withoutColour(output.length > 65_536 ? `${output.slice(0, 16_384)}\n${output.slice(-49_152)}` : output);
  const echoed = new Set(
    [...text.matchAll(ECHOED)]
      .map(([, command = '']) => command)
      .filter((one) => /\b(biome|cargo) /.test(one) || mayNameCheck(one)),
  );
  const nameOf = (step: string): string => step.replace(/ [[(·].*|:.*/, '').trim();
  const killed = [...text.matchAll(KILLED)].map(([, step = '']) => nameOf(step));
  const named = [...text.matchAll(STEP)]
    .slice(-MAX_STEPS)
    .flatMap(([, label, word, mark, rest = '']): AnnouncedStep[] => {
      // A test's own line starts with a tick too, but is a sentence and no command or name.
      const command = nameOf(label ?? rest);
      const kinds =
        label || !command.includes(' ') ? kindsIn(command) : classifyWords(command).checks.map(({ kind }) => kind);
      const shown = /Failed|FAILED|[✖✗🥊]/u.test(word ?? mark ?? '') ? 'failed' : 'passed';
      const result = killed.includes(command) ? undefined : shown;
      return kinds.map((kind) => ({ kind, words: command.split(/[ -]/), command, result }));
    });
  return [...[...echoed].slice(0, MAX_STEPS).flatMap((command) => classifyWords(command).checks), ...named].slice(
    0,
    MAX_STEPS,
  );
}
