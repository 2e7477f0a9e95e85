import { posix } from 'node:path';
import { isKnown } from './words.ts';

const MODIFIER = String.raw`:(?:[ht]\d*|[reaAPluqQ]|g?s/[^/]*/[^/]*/?)`;

/** The modifiers that text starts with, as after `$file` in `$file:h/a`. `$host:tmp` and `$image:latest` have none. */
export const leadingModifiers = (text: string): string =>
  new RegExp(String.raw`^(${MODIFIER})+(?![\w-])`).exec(text)?.[0] ?? '';

function applied(value: string, modifier: string, cwd: string | undefined): string | undefined {
  const [, letter = '', count = ''] = /^:g?(\w)(\d*)/.exec(modifier) ?? [];
  const parts = value.replace(/(?<=.)\/+$/, '').split('/');
  const extension = /\.[^./]*$/.exec(value)?.[0] ?? '';
  if (letter === 'h') return Number(count) ? parts.slice(0, Number(count)).join('/') || '/' : posix.dirname(value);
  if (letter === 't') return parts.slice(-(Number(count) || 1)).join('/');
  if (letter === 'r') return value.slice(0, value.length - extension.length);
  if (letter === 'e') return extension.slice(1);
  if (letter === 'l' || letter === 'u') return letter === 'l' ? value.toLowerCase() : value.toUpperCase();
  if (letter === 'q' || letter === 'Q') return value;
  if (letter !== 's') return value.startsWith('/') || cwd !== undefined ? posix.resolve(cwd ?? '/', value) : undefined;
  const [, from = '', to = ''] = modifier.split('/');
  return modifier[1] === 'g' ? value.replaceAll(from, () => to) : value.replace(from, () => to);
}

/** A value after zsh's modifiers, such as `:h` for its folder, or undefined if that is not known. */
export function modified(value: string, modifiers: string, cwd: string | undefined): string | undefined {
  const each = modifiers.match(new RegExp(MODIFIER, 'g')) ?? [];
  if (!isKnown(value) || /[$`]/.test(modifiers) || each.length > 20 || value.length > 4096) return undefined;
  return each.reduce<string | undefined>(
    (text, modifier) =>
      text === undefined || text.length > 4096 || modifier.length > 200 ? undefined : applied(text, modifier, cwd),
    value,
  );
}
