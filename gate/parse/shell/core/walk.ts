import {
  type AndOr,
  type Case,
  type For,
  forEachChild,
  type ParsedScript,
  parse,
  type Statement,
  type SyntaxNode,
} from 'unbash';
import { spend, TooMuch } from './budget.ts';
import { redirected, walkCommand } from './command.ts';
import { inLoop } from './effect.ts';
import { type Expander, expandWord } from './expand.ts';
import { afterStatement } from './failed-cd.ts';
import { Invocation } from './invocation.ts';
import { type Flow, inBranch, type Shell, settingOf, subshell } from './shell.ts';
import { leaveUnread } from './unread.ts';
import { derived, isExact, isKnown, unknown } from './words.ts';
import { asBash, mayBeZsh } from './zsh-syntax.ts';

const MAX_LOOP_PASSES = 64;
const MAX_DEPTH = 200;
const MAX_ZSH_LENGTH = 128 * 1024;

function expander(shell: Shell, flow: Flow): Expander {
  const aside: Flow = { ...flow, decisive: false, stdin: null, since: undefined };
  return {
    variable(name) {
      shell.classifier.guesses++;
      const value = name === 'PWD' ? (shell.cwd ?? undefined) : shell.variables.get(name);
      spend(shell.classifier, 0, value?.length);
      return value;
    },
    substitute(script) {
      shell.classifier.guesses++;
      return script && walkScript(subshell(shell), script, aside)?.replace(/(?<!\n)\n+$/, '');
    },
    scan: (part) => forEachChild(part, (child) => walk(shell, child, aside)),
  };
}

/** The output of several commands in a row. */
const joined = (outputs: (string | undefined)[]): string | undefined =>
  outputs.length === 1
    ? outputs[0]
    : outputs.every((output) => output !== undefined && isKnown(output))
      ? outputs.join('')
      : derived('$INPUT', ...outputs.filter((output) => output && !isKnown(output)).slice(0, 100));

function walkList(shell: Shell, statements: readonly Statement[], flow: Flow): string | undefined {
  let { conditional } = flow;
  return joined(
    statements.map((statement, index) => {
      if (statement.background) shell.classifier.result.background = true;
      const decisive = flow.decisive && index === statements.length - 1 && !statement.background;
      const inner = statement.background ? subshell(shell) : shell;
      const output = walk(inner, statement.command, { ...flow, decisive, conditional });
      const { pos, end } = statement;
      afterStatement(shell, pos, end);
      // Whatever follows a possible `exit` may never write its text.
      const tail = shell.source.slice(Math.max(pos, end - 24), end);
      conditional ||= tail.includes('exit') && /(^|[|&;]|then)\s*exit\b/.test(tail);
      return output;
    }),
  );
}

/** Follows a node that may not run, or may run with other values than it is followed with. */
const walkPerhaps = (shell: Shell, node: SyntaxNode, flow: Flow): string | undefined =>
  inBranch(shell, () => walk(shell, node, { ...flow, conditional: true, decisive: false }));

function walkFor(shell: Shell, node: For, flow: Flow): void {
  const values = node.wordlist?.flatMap((word) => expandWord(word, expander(shell, flow))) ?? [];
  const each = values.length > 0 && values.length <= MAX_LOOP_PASSES;
  for (const value of each ? values : [unknown(`$${node.name.value}`)]) {
    shell.variables.set(node.name.value, value);
    if (each && isExact(value)) walk(shell, node.body, { ...flow, decisive: false });
    else inLoop(shell.classifier.result, () => walkPerhaps(shell, node.body, flow));
  }
}

/** With a known word only its own branch is followed, so a script's `test` is not charged with its `deploy`. */
function walkCase(shell: Shell, node: Case, flow: Flow): void {
  const word = expandWord(node.word, expander(shell, flow), false).join(' ');
  const decidable = isExact(word) && node.items.every(({ terminator }) => (terminator ?? ';;') === ';;');
  for (const { pattern, body } of node.items) {
    const simple = decidable && pattern.every(({ text }) => /^[\w:.'"-]+$/.test(text));
    const matches = pattern.some(({ value }) => value === word);
    if (simple && !matches) continue;
    walkPerhaps(shell, body, flow);
    if (simple) return;
  }
}

/** Only a chain's first link is sure to run. */
function walkChain(shell: Shell, { commands, operators }: AndOr, flow: Flow): string | undefined {
  const lastOr = operators.lastIndexOf('||');
  const follow = (command: SyntaxNode, index: number): string | undefined => {
    const link = { ...flow, decisive: flow.decisive && lastOr < index, chained: flow.chained || index > 0 };
    return (operators[index - 1] === '||' ? walkPerhaps : walk)(shell, command, link);
  };
  const outputs = [
    ...commands.slice(0, 1).map(follow),
    ...inBranch(shell, () => commands.slice(1).map((command, index) => follow(command, index + 1))),
  ];
  return joined(lastOr !== -1 ? [...outputs, undefined] : outputs);
}

/** Follows a node as the shell would run it, and returns what is known of its output. */
function walk(shell: Shell, node: SyntaxNode, flow: Flow): string | undefined {
  if (shell.depth > MAX_DEPTH) throw new TooMuch(`it is nested more than ${MAX_DEPTH} constructs deep`);
  spend(shell.classifier, 1);
  shell.depth++;
  try {
    return visit(shell, node, flow);
  } catch (error) {
    leaveUnread(shell.classifier, settingOf(shell, flow, shell.source.slice(node.pos, node.end)), error);
    return undefined;
  } finally {
    shell.depth--;
  }
}

function visit(shell: Shell, node: SyntaxNode, flow: Flow): string | undefined {
  switch (node.type) {
    case 'Command':
      return walkCommand({ walk, expander }, shell, node, flow);
    case 'Script':
      return walkScript(subshell(shell), node, flow);
    case 'CompoundList':
      return walkList(shell, node.commands, flow);
    case 'BraceGroup':
      return walk(shell, node.body, flow);
    case 'Subshell':
      return walk(subshell(shell), node.body, flow);
    case 'Redirected': {
      const setting = settingOf(shell, flow, shell.source.slice(node.pos, node.end));
      const call = new Invocation('', [], setting, shell.classifier);
      return redirected(shell, node.redirects, call, expander(shell, flow), -1, (stdin) =>
        walk(shell, node.command, { ...flow, stdin }),
      );
    }
    case 'Pipeline': {
      const negated = node.prefixes.some(({ type }) => type === 'Negation');
      const since = flow.since ?? shell.classifier.guesses;
      return node.commands.reduce<string | undefined>(
        (input, command, index) =>
          walk(node.commands.length > 1 ? subshell(shell) : shell, command, {
            ...flow,
            since,
            decisive: flow.decisive && index === node.commands.length - 1 && !negated,
            stdin: index === 0 ? flow.stdin : (input ?? unknown('$INPUT')),
          }),
        undefined,
      );
    }
    case 'AndOr':
      return walkChain(shell, node, flow);
    case 'For':
      walkFor(shell, node, flow);
      return undefined;
    case 'Case':
      walkCase(shell, node, { ...flow, conditional: true, decisive: false });
      return undefined;
    case 'Function':
      shell.functions.set(node.name.value, node.body);
      return '';
    case 'While':
    case 'ArithmeticFor':
      inLoop(shell.classifier.result, () => walkParts(shell, node, flow));
      return undefined;
    default:
      walkParts(shell, node, flow);
      return undefined;
  }
}

function walkParts(shell: Shell, node: SyntaxNode, flow: Flow): void {
  shell.classifier.doubtful = true;
  forEachChild(node, (child) => walkPerhaps(shell, child, flow));
}

/** The script as bash reads it, or as zsh does if it has that shell's own forms. */
function inEitherShell({ classifier }: Shell, script: ParsedScript, source: string): [ParsedScript, string] {
  const text = source.slice(script.pos, script.end);
  if (text.length > MAX_ZSH_LENGTH || (!script.errors?.length && !mayBeZsh(text))) return [script, source];
  spend(classifier, 0, 10 * text.length);
  const rewritten = asBash(text, !script.errors?.length);
  if (rewritten === text) return [script, source];
  const other = parse(rewritten);
  return other.errors?.length ? [script, source] : [other, rewritten];
}

export function walkScript(shell: Shell, parsed: ParsedScript, flow: Flow): string | undefined {
  const [script, source] = inEitherShell(shell, parsed, parsed.source ?? shell.source);
  // The text that a rewritten script writes is not sure to be the very bytes.
  const conditional = flow.conditional || script !== parsed;
  const [error] = script.errors ?? [];
  if (error && shell.outer.via === undefined)
    shell.classifier.result.problem ??= `it does not parse (${error.message})`;
  return walkList({ ...shell, source }, script.commands, { ...flow, conditional });
}
