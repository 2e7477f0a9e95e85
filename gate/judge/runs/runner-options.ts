import { posix } from 'node:path';
import type { CheckRun } from '../../parse/shell/core/effect.ts';

/** `selects` tests by its value, runs only `some` of them, or `sets` something else, whose value is no test even if it is a path. */
type Meaning = 'selects' | 'some' | 'sets';
type Options = Partial<Record<Meaning, RegExp>>;

const USUAL: Options = {
  selects:
    /^(-[tkgmF]|-run|-pl|-Dtest|--(grep|filter|tests|testNamePattern|testPathPatterns?|test-name-pattern|package|project|scope|example))$/,
  some: /^--(lf|last-failed|changed|onlyChanged|only-failures|test-only|lib|doc|shard)$/,
  sets: /^(-[cCorW]|--?(config|cov|coverprofile|require|import|reporter|junit-?xml|ignore|deselect|exclude|ext|out\w*|rootdir|manifest-path))$/,
};

/** Where a runner gives an option another meaning. */
const OWN: Record<string, Options> = {
  cargo: { selects: /^(-[pE]|--(test|bin))$/, sets: /^-F$/ },
  ctest: { selects: /^-[RL]$/ },
  jest: { some: /^-o$/ },
  mocha: { selects: /^-f$/, sets: /^-t$/ },
  npm: { selects: /^(-w|--workspace)$/ },
  nx: { some: /^affected$/, sets: /^-t$/ },
  rspec: { selects: /^-e$/ },
  unittest: { sets: /^-[mst]$/ },
};

export function meaningOf({ words, command }: CheckRun, option: string): Meaning | undefined {
  const programs = [words[0] ?? '', ...command.split(' ', 4)].map((word) => posix.basename(word));
  // `tsc --project` names a config, whose folder says how much is checked.
  if (option === '--project' && programs.some((name) => name.endsWith('tsc'))) return undefined;
  const own = programs.flatMap((name) => (Object.hasOwn(OWN, name) && OWN[name]) || []);
  for (const options of [...own, USUAL])
    for (const meaning of ['selects', 'some', 'sets'] as const) if (options[meaning]?.test(option)) return meaning;
  return undefined;
}
