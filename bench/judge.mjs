// Judges many commands in one process, with the code that the hook uses. It runs none of them.
import { buildSync } from 'esbuild';
import { PROJECT } from './measure.mjs';

const PROGRAM = `
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { ruleOnCommand } from './gate/flows/guard/command-rules.ts';
import { openProject } from './gate/base/repo/project.ts';
import { classify } from './gate/parse/shell/classify.ts';
import { onlyReads } from './gate/parse/shell/core/effect.ts';
import { plainlyReads } from './gate/parse/shell/quick.ts';
import { openContext } from './hooks/context.ts';

const context = openContext(openProject(process.cwd(), true), null);
const { root } = context.project;
const answers = JSON.parse(readFileSync(0, 'utf8')).map(({ command, cwd = root, dialect = 'sh' }) => {
  try {
    const surroundings = { cwd, root, home: homedir(), hosts: context.hosts.shell, live: true };
    const classification = classify(command, surroundings, dialect);
    const quick = dialect === 'sh' && plainlyReads(command, surroundings);
    const rules = classification.effects.map(({ rule }) => rule);
    return { ...ruleOnCommand(context, classification), rules, reads: onlyReads(classification), quick, problem: classification.problem };
  } catch (error) {
    return { verdict: 'crash', reason: error.stack };
  }
});
process.stdout.write(JSON.stringify(answers));
`;

/** Builds a program that takes `[{command, cwd, dialect}]` on stdin and prints a ruling for each, in the repository where it runs. */
export function buildJudge(outfile) {
  const stdin = { contents: PROGRAM, resolveDir: PROJECT };
  buildSync({ stdin, outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  return outfile;
}
