import type { Invocation, Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { isManyProcesses, manyProcesses, plain, withoutProcesses } from '../core/words.ts';

/** Programs that run any code, so that their name says nothing of whose process it is. */
const INTERPRETERS = `node nodejs deno bun tsx ts-node npm npx pnpm yarn python pythonw py pypy ipython uv ruby perl php java javaw dotnet mono \
lua julia rscript electron beam.smp erl sh bash zsh dash fish pwsh powershell cmd tmux`;

/** Whether a name, a wildcard or a regular expression picks every process of an interpreter. */
export const namesInterpreter = (pattern: string): boolean => namesAny(pattern, INTERPRETERS);

function namesAny(pattern: string, programs: string): boolean {
  return plain(pattern)
    .toLowerCase()
    .replace(/\[(\w)\]/g, '$1')
    .replace(/\\[bs<>]|\[[\d.-]+\]|\\d|\.[*+]|[\\^$()*?+%]/g, '')
    .split('|')
    .some((choice) =>
      among(
        choice
          .trim()
          .replace(/^(\S*\/bin)?\/|^bin\//, '')
          .replace(/[\d.]*(\.exe)?$/, ''),
        programs,
      ),
    );
}

const PGREP_VALUED =
  '-u -U -G -g -P -s -t -F -d --signal --euid --uid --group --pgroup --parent --session --terminal --pidfile';

/** `pgrep`, `pkill` and their like, unless a parent, a terminal or an age picks among the processes. */
function picksByName({ name, args, classifier }: Invocation): boolean {
  const options = parseOptions(
    args.filter((arg) => !/^-(\d+|(SIG)?[A-Z]{3,}\d?|kill|term|int|hup)$/.test(arg)),
    PGREP_VALUED,
  );
  const narrowing = name.startsWith('p')
    ? '-P -g -s -t -F -n -o --parent --pgroup --session --terminal --pidfile --newest --oldest'
    : '-t';
  if (options.has(...narrowing.split(' '))) return false;
  // Every session of an agent has the same name, this one included.
  const shared = `${INTERPRETERS} ${classifier.surroundings.hosts.programs.join(' ')}`;
  return (
    (name.startsWith('p') && options.has('-v', '--inverse')) ||
    options.operands.some((pattern) => namesAny(pattern, shared))
  );
}

export const PROCESS_LISTERS = 'ps pgrep pidof lsof';

export const listProcesses: Program = (call) => {
  const { name, args } = call;
  const options = parseOptions(args, name === 'ps' ? '-C -o -O -u -U --sort' : '-c');
  const named = options.values(name === 'ps' ? '-C' : '-c').flatMap((list) => list.split(','));
  const all =
    name === 'ps' && (options.has('-e', '-A', '-a', '-x', '-u', '-U', '-W') || /^[a-z]*[ax]/.test(args[0] ?? ''));
  const many = among(name, 'pgrep pidof')
    ? picksByName(call)
    : !options.has('-p', '--pid', '--ppid', '-i') && (named.length > 0 ? named.some(namesInterpreter) : all);
  if (many) call.output = manyProcesses();
};

/** What a filter leaves of a list of processes. A search for anything but an interpreter's name finds a particular program. */
export function narrowProcesses(call: Invocation, patterns: string[]): void {
  if (call.output !== undefined && patterns.length > 0 && !patterns.some(namesInterpreter))
    call.output = withoutProcesses(call.output);
}

/** The patterns that an awk or sed program selects lines by. */
export const selectorsIn = (program: string): string[] =>
  [...program.matchAll(/(?:^|[~&|(;{])(?<!!~)\s*\/((?:[^/\\]|\\.)+)\/(?!d)|==\s*"?([^\s"{)]+)/g)].map(
    ([, regex, text]) => regex ?? text ?? '',
  );

/** `taskkill` and `wmic`, whose every further filter narrows the choice. */
function killsImage({ name, args }: Invocation): boolean {
  if (name === 'wmic')
    return namesInterpreter(
      /where\s+\(?(?:name|caption)\s*(?:=|like)\s*'?([^\s']+)'?\)? (delete|call)/i.exec(args.join(' '))?.[1] ?? '',
    );
  const after = (flag: RegExp): string[] => args.filter((_, index) => flag.test(args[index - 1] ?? ''));
  const filters = after(/^(\/\/?|-)fi$/i).filter((filter) => !/^(username|status eq running|\w+ ne) ?/i.test(filter));
  const images = [...after(/^(\/\/?|-)im$/i), ...filters.map((filter) => filter.replace(/^imagename eq /i, ''))];
  return (
    filters.every((filter) => /^imagename eq /i.test(filter)) &&
    images.some((image) => namesInterpreter(image) || plain(image) === '*')
  );
}

export const KILLERS = 'kill pkill killall killall5 taskkill tskill wmic fkill';

export const kill: Program = (call) => {
  const { name, args } = call;
  if (args.some((arg, index) => among(arg, '-0 -l -L --help') || (arg === '0' && args[index - 1] === '-s'))) return;
  if (name === 'wmic' && !/^process .*\b(delete|terminate)\b/i.test(args.join(' '))) return call.opaque();
  const targets = args.filter((arg, index) => index > 0 || !arg.startsWith('-'));
  const last = args.at(-1) ?? '';
  const everything =
    name === 'killall5' ||
    (name === 'kill'
      ? targets.some((target) => among(target, '-1 1'))
      : among(last, '. .* init systemd launchd sshd') || among(args.at(-2), '-u -U --user'));
  const byName = args.some(isManyProcesses) || (among(name, 'taskkill wmic') ? killsImage(call) : picksByName(call));
  // A container runs one application, so there its interpreter's name does say whose process it is.
  const sweeps = byName && !call.setting.remote?.container;
  call.effect(everything ? 'system.halt' : sweeps ? 'system.kill-all' : 'system.kill', call.line);
};
