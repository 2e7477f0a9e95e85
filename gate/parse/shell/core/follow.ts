import { parse } from 'unbash';
import { inside } from '../../../base/repo/paths.ts';
import { spend, TooMuch } from './budget.ts';
import { type Classification, noEffects, type Surroundings } from './effect.ts';
import { Invocation, type Program } from './invocation.ts';
import { among } from './options.ts';
import { ShellScope } from './scope.ts';
import type { Classifier, CommandContext } from './setting.ts';
import { flowOf, newShell } from './shell.ts';
import { isLimit, leaveUnread, looksDestructive } from './unread.ts';
import { walkScript } from './walk.ts';
import { derived, isKnown } from './words.ts';

const MAX_LENGTH = 2 ** 20;
const MAX_NESTING = 32;
const MAX_WORDS = 5000;
const MAX_RUNS = 20_000;

/** Literal text is only a file's outcome if nothing else in the command line can touch that file. */
function keepSoleLiterals({ effects, reach, movesBaseline }: Classification): void {
  const files = effects.flatMap(({ file }) => file ?? []);
  const sweeping =
    reach === 'anywhere' || movesBaseline || files.length > 200 || effects.some(({ git }) => git !== undefined);
  for (const file of files.filter(({ literal }) => literal)) {
    const covers = (path: string): boolean => inside(path, file.path) !== null;
    const shared = (other: (typeof files)[number]): boolean =>
      other !== file && covers(other.glob ? other.path.replace(/[^\\/]*[*?[].*/s, '') : other.path);
    if (sweeping || files.some(shared)) file.literal = undefined;
  }
}

function makeClassifier(surroundings: Surroundings, programFor: (name: string) => Program): Classifier {
  let nesting = 0;
  let runs = 0;
  const nested = <T>(characters: number, action: () => T): T => {
    if (nesting >= MAX_NESTING) throw new TooMuch(`it is nested more than ${MAX_NESTING} programs deep`);
    if (!classifier.packages.done && ++runs > MAX_RUNS) throw new TooMuch('it runs more than 20,000 commands');
    spend(classifier, 0, characters);
    nesting++;
    try {
      return action();
    } finally {
      nesting--;
    }
  };
  const classifier: Classifier = {
    result: noEffects(),
    surroundings,
    written: new Map(),
    links: new Map(),
    searches: new Map(),
    gitSteps: [],
    following: new Set(),
    guesses: 0,
    steps: 0,
    packages: { steps: 0 },
    doubtful: false,
    run([word, ...args], setting) {
      if (word === undefined) return undefined;
      if (args.length > MAX_WORDS || classifier.result.effects.length > MAX_WORDS)
        throw new TooMuch('it has more than 5,000 arguments or effects');
      const call = new Invocation(word, args, setting, classifier);
      const characters = args.reduce((sum, arg) => sum + arg.length, setting.stdin?.length ?? 0);
      try {
        nested(characters, () => programFor(call.name)(call));
      } catch (error) {
        leaveUnread(classifier, setting, error, [word, ...args]);
      }
      classifier.doubtful ||= !among(call.name, 'mkdir echo printf cat tee touch chmod true :');
      return call.output ?? derived('$INPUT', setting.stdin, ...args.filter((arg) => !isKnown(arg)));
    },
    script: (source, setting, args) =>
      nested(source.length, () =>
        walkScript(newShell(classifier, source, setting, args), parse(source), flowOf(setting)),
      ),
  };
  return classifier;
}

/** Follows a command with a given set of programs. `interpreter` is the program that reads it, if that is not a POSIX shell. */
export function follow(
  command: string,
  surroundings: Surroundings,
  programFor: (name: string) => Program,
  interpreter: string[] = [],
): Classification {
  const classifier = makeClassifier(surroundings, programFor);
  const { result } = classifier;
  const setting: CommandContext = {
    cwd: surroundings.cwd,
    stdin: null,
    text: command,
    link: { decisive: true, conditional: false, chained: false },
    variables: new ShellScope(undefined, [
      ['HOME', surroundings.home],
      ['TMPDIR', '/tmp'],
      ['IFS', ' '],
      ...surroundings.hosts.rootVariables.map((name): [string, string] => [name, surroundings.root]),
    ]),
  };
  let unread = command.length > MAX_LENGTH;
  try {
    if (unread) result.problem = 'it is longer than 1 MiB';
    else if (interpreter.length > 0) classifier.run([...interpreter, command], setting);
    else classifier.script(command.replaceAll('\0', ''), setting);
  } catch (error) {
    unread = isLimit(error);
    if (unread) result.problem = error instanceof TooMuch ? error.message : 'it is nested too deeply';
    else leaveUnread(classifier, setting, error);
  }
  if (result.problem) {
    result.reach = 'anywhere';
    if (unread || looksDestructive(command))
      new Invocation('', [], { ...setting, text: command.slice(0, 200) }, classifier).effect(
        'shell.unreadable',
        result.problem,
      );
  }
  if (classifier.fault) result.problem ??= classifier.fault;
  keepSoleLiterals(result);
  return result;
}
