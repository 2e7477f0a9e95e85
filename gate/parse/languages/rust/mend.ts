import { respell } from '../grammar/respell.ts';
import { blank } from '../lexical.ts';

/** `macro name(..) { .. }` becomes a call of a macro. */
function asCall(found: string): string {
  const [, name = ''] = /\bmacro (\w+)/.exec(found) ?? [];
  return `${name}!${blank(found).slice(name.length + 1)}`;
}

/** Valid Rust that the grammar does not know, nightly's among it. */
export const mend = respell('rs', [
  [/\bunsafe(?=\s+extern\s*("[^"]*"\s*)?\{|\s+static\b)|\bsafe(?=\s+(fn|static)\b)/g],
  // Names that the grammar takes for keywords.
  [/&(?=raw\b(?!\s+(const|mut)\b))/g],
  [/\b(try|str|char|bool|[iuf](8|16|32|64|128|size))(?=!\s*[([{])/g, (name) => `_${name.slice(1)}`],
  // Types and bounds.
  [/&(mut )?(?=_\s*[,)])|(?<=\bdyn )'\w+ \+|(?<=[\w)>] ?)[:+](?=\s*>)|\bfor<[^<>]*>(?=\s*\|)/g],
  [/\(\)(?=:[^:])/g, 'T '],
  [/(?<=\w<|, )-(?=\d+\s*[,>])/g],
  // Patterns and expressions.
  [/\.\.(?=\s*\}\s*=[^=>])/g],
  [/(?<=[{,]\s{0,40})\d(?=\d*:[^:])/g, 'f'],
  [/<[\w:]+ as [\w:]+>::(?=[A-Z]\w*\s*\{)/g],
  [/(?<=[(,=|{]\s{0,80})#\[(cfg|allow|expect|rustfmt)\b[^\]]*\](?!\s*(#|(pub|fn|mod|use|impl|struct|enum|const)\b))/g],
  // Nightly.
  [
    /(?<=\bimpl(<[^{};]{0,200}>)? )const\b|\b(const|auto)(?= (unsafe )?trait\b)|\[const\]|~const\b|\b(box|become)(?= \w)/g,
  ],
  [/\btrait(?= \w+(<[^{};=]*>)? =)/g, 'type '],
  [/\b(pub(\([^()]*\))? )?macro \w+(\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?(?=\s*\{)/g, asCall],
  // Tokens that only a macro takes. Anywhere else their stand-ins are errors too.
  [/~|\$(?![\w(])/g, '@'],
]);
