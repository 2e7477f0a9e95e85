import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../breakage/figures.mjs';
import { PROJECT } from '../measure.mjs';

const SAMPLED = 50;
const targetOf = ({ path, name }) => `${path}#${name}`;

/** Draws symbols until enough have a user in another file. Those drawn on the way stay in: any user found for them is wrong. */
async function sample(oracle, symbols, seed) {
  const rank = (symbol) =>
    createHash('sha256')
      .update(`${seed} ${targetOf(symbol)}`)
      .digest('hex');
  const drawn = [];
  // Overloads, and definitions for different platforms, are one symbol.
  for (const [, definitions] of groupBy(symbols, rank)) {
    if (drawn.filter(({ users }) => users.length > 0).length === SAMPLED) break;
    const users = [];
    for (const definition of definitions) users.push(...(await oracle.usersOf(definition)));
    const [{ path, name }] = definitions;
    drawn.push({ path, name, users: users.filter((user) => user.path !== path) });
  }
  return drawn;
}

/** What the language's own tooling says, from the folder `answers` if it is there. gate has no part in it. */
export async function truthOf(repository, isTest, seed, answers) {
  const file = join(answers, `${repository.name}-${repository.commit}-${seed}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
  const oracle = await repository.language.oracle(repository);
  const own = oracle.symbols.filter(({ path }) => !isTest(path) && oracle.seen.includes(path));
  const draw = (methods) =>
    sample(
      oracle,
      own.filter(({ name }) => name.includes('.') === methods),
      seed,
    );
  const truth = { tool: oracle.tool, seen: oracle.seen, symbols: await draw(false), methods: await draw(true) };
  oracle.close?.();
  mkdirSync(answers, { recursive: true });
  writeFileSync(file, JSON.stringify(truth));
  return truth;
}

/** Asks the command. A symbol that it says is not exported has no users, and any other failure ends the run. */
export const byCommand = (bench, root) => (symbol) => {
  const cli = join(PROJECT, 'dist', 'cli.cjs');
  const { status, stdout, stderr } = bench.run(root, [process.execPath, cli, 'dependents', targetOf(symbol), '--json']);
  if (status === 0) return JSON.parse(stdout).dependents;
  if (/does not export/.test(stdout + stderr)) return [];
  throw new Error(`gate dependents ${targetOf(symbol)} exited with ${status}: ${stdout}${stderr}`);
};

/** Asks the function behind the command. Each method has many files parsed, which a warm process does far sooner. */
export const byFunction =
  (gate, root) =>
  ({ path, name }) => {
    try {
      return gate.dependentsOf(gate.openProject(root), path, name).dependents;
    } catch (error) {
      if (/does not export/.test(error.message)) return [];
      throw error;
    }
  };

/** Precision and recall over pairs of a symbol and another file that uses it, among the files that the tooling read. */
export function scoreUsers(ask, drawn, seen) {
  const answers = drawn.map(ask);
  const pairsOf = (lists) =>
    new Map(
      drawn.flatMap((symbol, index) =>
        lists[index]
          .filter(({ path }) => path !== symbol.path && seen.includes(path))
          .map(({ path, line }) => [`${targetOf(symbol)} ${path}`, line]),
      ),
    );
  const [real, said] = [pairsOf(drawn.map(({ users }) => users)), pairsOf(answers)];
  const exact = pairsOf(answers.map((uses) => uses.filter(({ approximate }) => !approximate)));
  const agreement = (found) => {
    const both = [...found.keys()].filter((key) => real.has(key)).length;
    return { precision: both / found.size, recall: both / real.size };
  };
  const only = (what, one, other) =>
    [...one].filter(([key]) => !other.has(key)).map(([key, line]) => `${what} ${key}:${line}`);
  const misses = [...only('missed', real, said), ...only('wrong', said, real)];
  return { drawn: drawn.length, real: real.size, ...agreement(said), exact: agreement(exact), misses };
}
