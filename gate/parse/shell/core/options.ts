export interface Options {
  operands: string[];
  /** The operands after `--`, which are in `operands` too. Null if there is no `--`. */
  afterDashes: string[] | null;
  has(...names: string[]): boolean;
  /** As `has`, for a program that accepts any unambiguous start of a long option, as git and GNU tools do. */
  hasStart(...names: string[]): boolean;
  /** The values given to any of these options, in order. */
  values(...names: string[]): string[];
}

/**
 * Reads arguments as getopt does, bundled short flags included. `valued` lists, with spaces between, the options that take
 * a value. With `stopAtOperand`, all from the first operand on is left as it is, as a wrapper such as `sudo` needs.
 */
export function parseOptions(args: string[], valued = '', stopAtOperand = false): Options {
  const takesValue = (name: string): boolean => among(name, valued);
  const found: [name: string, value?: string][] = [];
  let operands: string[] = [];
  let afterDashes: string[] | null = null;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    const isOption = arg.length > 1 && arg.startsWith('-');
    if (arg === '--' || (stopAtOperand && !isOption)) {
      afterDashes = arg === '--' ? args.slice(index + 1) : null;
      operands = operands.concat(afterDashes ?? args.slice(index));
      break;
    }
    if (!isOption) {
      operands.push(arg);
    } else if (arg.startsWith('--') || takesValue(arg)) {
      const equals = arg.indexOf('=');
      if (equals !== -1) found.push([arg.slice(0, equals), arg.slice(equals + 1)]);
      else found.push([arg, takesValue(arg) ? args[++index] : undefined]);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = `-${arg[at]}`;
        found.push([name, takesValue(name) ? arg.slice(at + 1) || args[++index] : undefined]);
        if (takesValue(name)) break;
      }
    }
  }
  return {
    operands,
    afterDashes,
    has: (...names) => found.some(([name]) => names.includes(name)),
    hasStart: (...names) =>
      found.some(([name]) => names.some((full) => full === name || (/^--./.test(name) && full.startsWith(name)))),
    values: (...names) =>
      found.flatMap(([name, value]) => (names.includes(name) && value !== undefined ? [value] : [])),
  };
}

/** Whether a word is one of a list with spaces between. Such lists cost nothing until they are used. */
export function among(word: string | undefined, list: string): boolean {
  if (!word) return false;
  for (let at = list.indexOf(word); at !== -1; at = list.indexOf(word, at + 1)) {
    const end = at + word.length;
    if ((at === 0 || list[at - 1] === ' ') && (end === list.length || list[end] === ' ')) return !word.includes(' ');
  }
  return false;
}

/** Whether the arguments ask only for help or for a rehearsal. */
export const isRehearsal = (args: string[]): boolean =>
  args.some((arg) => /^(--?help|--?(dry-?run|what-?if)(=(true|client|server|1))?|--preview-only)$/i.test(arg));
