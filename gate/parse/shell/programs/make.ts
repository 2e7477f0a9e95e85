import { spend } from '../core/budget.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { ShellScope } from '../core/scope.ts';
import { scriptTextOf } from '../core/script-file.ts';
import { asSource } from '../core/words.ts';
import { findTaskFile, runTask, type TaskFile } from './task.ts';

interface Recipe {
  parameters: string[];
  needs: string[];
  lines: string[];
}

interface Recipes {
  recipes: Map<string, Recipe>;
  variables: ShellScope;
}

const MAKE_DEFAULTS = Object.entries({ RM: 'rm -f', MAKE: 'make', CURDIR: '.', HOME: '~' });

/** Makefiles and justfiles share a form: `name: needs`, then indented lines. */
export function readRecipes(text: string, just: boolean): Recipes {
  const found: Recipes = {
    recipes: new Map(),
    variables: new ShellScope(just ? undefined : new ShellScope(undefined, MAKE_DEFAULTS)),
  };
  let current: Recipe | undefined;
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    if (current && (just ? /^\s/ : /^\t/).test(line)) {
      current.lines.push(line.trim().replace(/^[@+-]+/, ''));
      continue;
    }
    const [, name, value = ''] = /^(?:export\s+)?([\w-]+)\s*[:?]*=\s*(.*)/.exec(line.trimEnd()) ?? [];
    if (name)
      found.variables.set(name, just ? value.replace(/^(["'])(.*)\1$/, '$2') : value.replace(/#.*/, '').trimEnd());
    const [, head, needs = '', inline] = (name ? null : /^@?([\w.][^:#]*)::?([^;#]*)(?:;(.*))?/.exec(line)) ?? [];
    if (head === undefined) continue;
    const words = head.trim().split(/\s+/);
    current = {
      parameters: just ? words.slice(1) : [],
      needs: needs.match(/[\w./:-]+/g) ?? [],
      lines: inline ? [inline] : [],
    };
    for (const target of just ? words.slice(0, 1) : words)
      if (!/^\.[A-Z]/.test(target)) found.recipes.set(target, current);
  }
  return found;
}

/** Fills in a line's variables. One that the file does not plainly set becomes a shell variable, and so unknown. */
function filled(call: Invocation, line: string, variables: ShellScope, depth = 0): string {
  spend(call.classifier, 1, line.length);
  const reference =
    call.name === 'just' ? /\{\{((?:(?!\{\{).)*?)\}\}/g : /\$\$|\$[({]((?:[^(){}]|\([^()]*\))*)[)}]|\$[@<^*?]/g;
  return line.replace(reference, (whole, name: string | undefined) => {
    const value = variables.get(name?.trim() ?? '');
    if (whole === '$$') return '$';
    return value === undefined || depth > 4 ? '$UNKNOWN' : filled(call, value, variables, depth + 1);
  });
}

function runRecipe(call: Invocation, file: TaskFile | undefined, store: Recipes, name: string, args: string[]): void {
  const recipe = store.recipes.get(name);
  if (!recipe || !file) return runTask(call, name);
  const variables = new ShellScope(store.variables);
  for (const [index, parameter] of recipe.parameters.entries()) {
    const [key = '', fallback = ''] = parameter.replace(/^[+*$]/, '').split('=');
    variables.set(key, asSource(args[index] ?? fallback.replace(/["']/g, '')));
  }
  runTask(call, name, file.folder, (inner) => {
    for (const need of recipe.needs) if (store.recipes.has(need)) runRecipe(inner, file, store, need, []);
    const lines = recipe.lines.map((line) => filled(call, line, variables));
    for (const text of lines[0]?.startsWith('#!') ? [lines.join('\n')] : lines) inner.script(text);
  });
}

/** `make` and `just`. */
export const make: Program = (typed) => {
  const just = typed.name === 'just';
  const options = parseOptions(typed.args, '-C --directory -f --file --justfile -d --working-directory');
  if (
    options.has('-n', '--dry-run', '--just-print', '--list', '--summary', '--show', '--version') ||
    (just && options.has('-l'))
  )
    return;
  const call = typed.within(options.values('-C', '--directory', '--working-directory')[0]);
  const [named] = options.values('-f', '--file', '--justfile');
  const text = named === undefined ? undefined : scriptTextOf(call, named);
  const names = just ? ['justfile', 'Justfile', '.justfile'] : ['GNUmakefile', 'makefile', 'Makefile'];
  const nearest = named === undefined ? findTaskFile(call, names) : text && { folder: call.setting.cwd ?? '', text };
  const file = nearest && (just || nearest.folder === call.setting.cwd) ? nearest : undefined;
  const store = readRecipes(file?.text ?? '', just);
  const goals = options.operands.filter((word) => !/^\w+=|^\d+$/.test(word));
  for (const [, key, value] of options.operands.map((word) => /^(\w+)=(.*)/s.exec(word) ?? []))
    if (key && value !== undefined) store.variables.set(key, asSource(value).replaceAll('$', '$$$$'));
  const [first = [...store.recipes.keys()][0] ?? 'build', ...others] = goals;
  const takesArguments = just && (!file || store.recipes.get(first)?.parameters.length);
  // Bare `make` is a build, whatever its first target is called.
  const runner = goals.length === 0 && !just ? call.with({ incidental: true }) : call;
  runRecipe(runner, file, store, first, others);
  if (!takesArguments) for (const goal of others) runRecipe(call, file, store, goal, []);
};
