import { type Command, Option } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { maskedStart, maskSecrets } from '../../gate/base/text/mask.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { singleQuoted } from '../../gate/base/text/quote.ts';
import { ruleOnCommand } from '../../gate/flows/guard/command-rules.ts';
import { classify } from '../../gate/parse/shell/classify.ts';
import type { ShellDialect } from '../../gate/parse/shell/core/effect.ts';
import { readingContext, requireReadablePolicy, stdinBytes } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print, warn } from '../common/output.ts';

const MAX_ROWS = 40;

/** One argument is a command line. Several are the words of one command, which the caller's shell has already split. */
function commandLine(words: string[]): string {
  const [only = ''] = words;
  const quoted = (word: string): string => (/[\s'"]/.test(word) ? singleQuoted(word) : word);
  const text = words.length > 1 ? words.map(quoted).join(' ') : only === '-' ? stdinBytes().toString() : only;
  if (text.trim() === '')
    throw new InputError('the command is empty', "Give it in quotes: gate explain 'git reset --hard'.");
  return text;
}

function run(words: string[], options: JsonOption & { shell: ShellDialect }): void {
  const context = readingContext();
  requireReadablePolicy(context);
  const { project, policy } = context;
  const surroundings = {
    cwd: realPath(process.cwd()),
    root: project.root,
    home: homeFolder(),
    hosts: context.hosts.shell,
    live: true,
  };
  const line = commandLine(words);
  const classification = classify(line, surroundings, options.shell);
  const { verdict, rule, reason: worded } = ruleOnCommand(context, classification);
  const reason = maskSecrets(worded, line);
  const { reach, problem = null } = classification;
  const effects = classification.effects.map((effect) => ({
    rule: effect.rule,
    surface: effect.surface,
    reversibility: effect.reversibility,
    severity: effect.severity,
    target: maskedStart(effect.target, 1000, line),
  }));
  const checks = classification.checks.map(({ kind, command }) => ({ kind, command: maskSecrets(command, line) }));
  if (policy.off || policy.mode === 'observe')
    warn(`${policy.off ? 'gate is off' : 'the mode is observe'}, so the hook would hold nothing.`);
  print(options, { verdict, rule, reason, effects, reach, checks, problem }, () => [
    `${verdict}  ${rule}: ${reason}`,
    ...effects
      .slice(0, MAX_ROWS)
      .map(
        (row) => `  ${row.severity.padEnd(8)}  ${row.reversibility.padEnd(15)}  ${row.rule}  ${oneLine(row.target)}`,
      ),
    ...(effects.length > MAX_ROWS ? [`  and ${effects.length - MAX_ROWS} more`] : []),
    ...checks.map(({ kind, command }) => `  ${kind} run: ${oneLine(command)}`),
    ...(reach === 'anywhere' ? ['  It may change any file of the project.'] : []),
    ...(reach === 'nothing' && effects.length === 0 ? ['  It only reads.'] : []),
  ]);
  failIf(verdict !== 'pass');
}

export function explain(program: Command): void {
  program
    .command('explain')
    .description('say what a shell command would do and whether gate would hold it; runs nothing')
    .argument('<command...>', 'the command line, in quotes; - is stdin')
    .addOption(new Option('--shell <shell>', 'the language that it is in').choices(['sh', 'powershell']).default('sh'))
    .addOption(jsonOption())
    .allowUnknownOption()
    .action(run);
}
