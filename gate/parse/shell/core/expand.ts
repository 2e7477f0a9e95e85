import type { DoubleQuotedChild, ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { namesIn } from '../../../base/text/byte-names.ts';
import { asGlob, BREAK, derived, GLOB, isExact, isKnown, plain, unknown } from './words.ts';
import { leadingModifiers, modified } from './zsh-modifiers.ts';

const MAX_WORDS = 256;

export interface Expander {
  variable(name: string): string | undefined;
  /** Follows a substitution's commands, and gives their output if anything is known of it. */
  substitute(script: ParsedScript | undefined): string | undefined;
  /** Follows the substitutions anywhere inside a part that has no value of its own. */
  scan(part: WordPart): void;
}

/** `${name%pattern}` and its kin, for patterns with no wildcard but `*`. */
function trimmed(value: string, operator: string, pattern: string): string | undefined {
  if (!isExact(value) || /[$`[?\\'"]/.test(pattern) || pattern.split('*').length > 3) return undefined;
  const whole = new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 's');
  const lengths = Array.from({ length: Math.min(value.length, 1024) + 1 }, (_, length) => length);
  const cut = (length: number): number => (operator[0] === '#' ? length : value.length - length);
  const fits = (length: number): boolean =>
    whole.test(operator[0] === '#' ? value.slice(0, length) : value.slice(cut(length)));
  const length = (operator.length === 2 ? lengths.findLast(fits) : lengths.find(fits)) ?? 0;
  return operator[0] === '#' ? value.slice(length) : value.slice(0, cut(length));
}

/** zsh applies a modifier to each element of a list. */
function withModifiers(name: string, modifiers: string, source: string, expander: Expander): string {
  const value = expander.variable(name);
  const results = value?.split(BREAK).map((element) => modified(element, modifiers, expander.variable('PWD')));
  return results?.every((result) => result !== undefined) ? results.join(BREAK) : derived(source, value);
}

/** zsh's `${name:h}`, and its `${=name}` and `${~name}`, which split and expand a value even inside quotes. */
function zshValue({ text }: ParameterExpansionPart, expander: Expander): string | undefined {
  const [, flag, name = '', rest = ''] = /^\$\{([=~]*)(\w+)(:[a-zA-Z].*)?\}$/.exec(text) ?? [];
  // In bash `${text:a}` is a slice from a variable's value.
  const slices = /^:\w+$/.test(rest) && expander.variable(rest.slice(1)) !== undefined;
  if ((!flag && !rest) || slices || (rest && leadingModifiers(rest) !== rest)) return undefined;
  const value = withModifiers(name, rest, text, expander);
  if (!flag || !isKnown(value)) return value;
  return flag.includes('~')
    ? asGlob(value.startsWith('~') ? withTilde(plain(value), expander) : plain(value))
    : value.replace(/\s+/g, BREAK);
}

/** bash reads `$file:h` as a variable and some text. This makes it the one part that zsh reads. */
function withZshModifiers(parts: readonly WordPart[]): readonly WordPart[] {
  const modifiersAt = (index: number): string => {
    const [before, part] = [parts[index - 1], parts[index]];
    return before?.type === 'SimpleExpansion' && part?.type === 'Literal' && part.value[0] === ':'
      ? leadingModifiers(part.value)
      : '';
  };
  if (parts.length < 2) return parts;
  return parts.map((part, index) => {
    if (part.type === 'SimpleExpansion' && modifiersAt(index + 1))
      return { ...part, text: part.text + modifiersAt(index + 1) };
    return part.type === 'Literal' && modifiersAt(index)
      ? { ...part, value: part.value.slice(modifiersAt(index).length) }
      : part;
  });
}

function parameterValue(part: ParameterExpansionPart, expander: Expander): string {
  const { operation, index, prefix } = part;
  let value = expander.variable(part.parameter);
  if (index && !/^[@*]$/.test(index.text)) value = value?.split(BREAK)[Number(index.text)];
  if (operation?.type === 'Default' && !prefix && !operation.operator.endsWith('+')) {
    const fallback = expandWord(operation.operand, expander, false).join(' ');
    if (value) return value;
    // The environment may set it. An absolute default at least shows the kind of place that is meant.
    const usable = !operation.operator.endsWith('?') && (value === '' || fallback.startsWith('/'));
    return usable ? fallback : unknown(part.text);
  }
  expander.scan(part);
  if (value === undefined || prefix) return unknown(part.text);
  if (!operation) return value;
  const rest = operation.type === 'Remove' ? trimmed(value, operation.operator, operation.operand.text) : undefined;
  return rest ?? derived(part.text, value);
}

/** The value of a `$'...'` that spells bytes which are not UTF-8. The parser loses those. */
function rawBytes(text: string): string {
  const bytes = Buffer.from(text.slice(2, -1))
    .toString('latin1')
    .replace(/\\x([89a-f][\da-f])|\\([23][0-7]{2})/gi, (_, hex?: string, octal = '') =>
      String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8)),
    );
  return bytes.includes('\\') ? unknown(text) : namesIn(Buffer.from(bytes, 'latin1'));
}

function partValue(part: WordPart | DoubleQuotedChild, expander: Expander): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandText(part.parts, expander);
    case 'Glob':
    case 'ExtendedGlob':
      return GLOB + part.text;
    case 'AnsiCQuoted':
      return part.value.includes('\ufffd') ? rawBytes(part.text) : part.value;
    case 'SimpleExpansion': {
      const colon = part.text.indexOf(':');
      if (colon !== -1) return withModifiers(part.text.slice(1, colon), part.text.slice(colon), part.text, expander);
      return expander.variable(part.text.slice(1)) ?? unknown(part.text);
    }
    case 'ParameterExpansion':
      return zshValue(part, expander) ?? parameterValue(part, expander);
    case 'CommandExpansion': {
      const output = expander.substitute(part.script);
      return output !== undefined && isKnown(output) ? output : derived(part.text, output);
    }
    case 'ProcessSubstitution': {
      const output = expander.substitute(part.script);
      return derived(part.operator === '<' && output && isKnown(output) ? `<(${output})` : part.text, output);
    }
    default:
      expander.scan(part);
      return unknown(part.text);
  }
}

export function expandText(parts: readonly WordPart[], expander: Expander): string {
  return withZshModifiers(parts)
    .map((part) => partValue(part, expander))
    .join('');
}

/** The text that `<(command)` would give, or undefined if the word is something else. */
export function substitutedInput(word: string): string | undefined {
  const start = word.indexOf('<(');
  if (isKnown(word) || start === -1 || start > 3) return undefined;
  return start === 1 ? word.slice(3, -1) : derived('$INPUT', word);
}

/** `{1..3}` and `{a..c}`. Braces around anything else stay as they are. */
function rangeChoices(text: string): string[] {
  const [, from = '', to = ''] = /^\{(\d{1,6}|[a-z])\.\.(\d{1,6}|[a-z])\}$/.exec(text) ?? [];
  const [lettered, alike] = [from >= 'a', from >= 'a' === to >= 'a'];
  if (!from || !alike) return [/\.\.|.\{/.test(text) ? unknown(text) : asGlob(text)];
  const [first = 0, last = 0] = [from, to].map((end) => Number.parseInt(end, lettered ? 36 : 10));
  const length = Math.abs(last - first) + 1;
  if (!lettered && (length > 16 || /\b0\d/.test(text))) return [asGlob('[0-9]*')];
  return Array.from({ length }, (_, step) => (first + step * Math.sign(last - first)).toString(lettered ? 36 : 10));
}

/** In the shell's order: the outermost braces first, from the left. */
function braceChoices(text: string): string[] {
  const start = text.indexOf('{');
  if (start === -1) return [asGlob(text)];
  const cuts = [start];
  let end = start;
  for (let depth = 1; depth > 0; ) {
    const char = text[++end];
    if (char === undefined) return [unknown(text)];
    if (char === ',' && depth === 1) cuts.push(end);
    depth += char === '{' ? 1 : char === '}' ? -1 : 0;
  }
  const middles =
    cuts.length > 1
      ? cuts.flatMap((cut, index) => braceChoices(text.slice(cut + 1, cuts[index + 1] ?? end)))
      : rangeChoices(text.slice(start, end + 1));
  const [head, tails] = [asGlob(text.slice(0, start)), braceChoices(text.slice(end + 1))];
  if (middles.length * tails.length > MAX_WORDS) return [unknown(text)];
  return middles.flatMap((middle) => tails.map((tail) => head + middle + tail));
}

function choices(part: WordPart, expander: Expander, split: boolean): string[] {
  if (part.type === 'BraceExpansion' && !/[$`'"\\]/.test(part.text) && part.text.split('{').length < 5)
    return part.text.length < 2000 ? braceChoices(part.text) : [unknown(part.text)];
  const value = partValue(part, expander);
  const splits = split && part.type.endsWith('Expansion') && isKnown(value);
  return [splits ? asGlob(value).replace(/\s+/g, BREAK) : value];
}

function withTilde(text: string, expander: Expander): string {
  const [, user = '', rest = ''] = /^~([\w.+-]*)(.*)/s.exec(text) ?? [];
  if (rest !== '' && !rest.startsWith('/') && !rest.startsWith(GLOB)) return text;
  const variable = { '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user];
  if (typeof variable === 'string') return (expander.variable(variable) ?? unknown(`$${variable}`)) + rest;
  return (user === 'root' ? '/root' : `/home/${user}`) + rest;
}

/** The arguments that a word becomes: several with braces or a list, or where an unquoted variable holds spaces. */
export function expandWord(word: Word, expander: Expander, split = true): string[] {
  if (!word.parts && word.text[0] !== '~' && word.text[0] !== '{') return [word.value];
  let words = word.parts ? [''] : [word.value];
  for (const part of withZshModifiers(word.parts ?? [])) {
    const endings = choices(part, expander, split);
    if (words.length * endings.length > MAX_WORDS) return [unknown(word.text)];
    const ended = (start: string): string[] => endings.map((ending) => start + ending);
    words = words.length === 1 ? ended(words[0] ?? '') : words.flatMap(ended);
  }
  // Braces can bring a tilde to the front. One that was quoted, or came from a variable, stays as it is.
  if (word.text[0] === '~' || (word.text[0] === '{' && /^[^'"\\$`]*~/.test(word.text)))
    words = words.map((text) => (text.startsWith('~') ? withTilde(text, expander) : text));
  if (!split || !word.parts) return words;
  const keepsEmpty = /["']/.test(word.text) && !/^"\$\{?(@|\w+\[@\])\}?"$/.test(word.text);
  return words.flatMap((text) => text.split(BREAK)).filter((text) => keepsEmpty || text !== '');
}
