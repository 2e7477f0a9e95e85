import type { Occurrence } from './occurrences.ts';
import { wordsOf } from './words.ts';

const NEAR_CHARS = 600;
const BINDING_CHARS = 6000;
const BINDING_LINE = 200;
/** Methods of collections and ORMs that give back the kind of value that they are called on, by their first word. */
const PASSES_ON =
  /^(all|any|as|build|count|create|each|eager|exclude|exist|filter|find|first|flat|for|get|group|include|join|last|limit|load|lock|make|map|new|not|object|order|pluck|preload|query|reject|reload|select|single|sort|sum|take|to|try|unscoped|update|where|with)$/;
const ACCESS = String.raw`\s*(?:[?&!]?\.|\??->|::)\s*`;
const CHAIN = String.raw`[@$]?\w+[?!]?(?:${ACCESS}\w+[?!]?){0,12}`;

/** The text without what its closed brackets hold, so that `a.b(c).d` reads as `a.b.d`. A factory's call becomes its type. */
function flattened(text: string): string {
  let flat = text
    .replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '))
    .replace(/\b(?:create|build)\w{0,9}\(:(\w+)/g, '$1(');
  for (let depth = 0; depth < 4; depth++) flat = flat.replace(/\([^()]*\)|(?<=\w)\[[^[\]]*\]/g, '');
  return flat;
}

/** The names of the chain of accesses with which a flattened text ends, the last first. */
function chainAtEnd(flat: string): string[] {
  const names: string[] = [];
  for (const part of flat.split(/[?&!]?\.|\??->|::/).reverse()) {
    const text = part.trimEnd().replace(/[?!]$/, '');
    const name = /(?<!\w)\w+$/.exec(text)?.[0];
    if (name) names.push(name);
    if (name !== text) break;
  }
  return names;
}

/** The name in a chain that says most about its value: `stories` in `user.stories.where.first`. */
const tellingName = (chain: string[]): string | undefined =>
  chain.find((name) => {
    const words = wordsOf(name);
    return !(
      PASSES_ON.test(words[0] ?? '') &&
      (words.length === 1 || /^(by|or|each|list|async|map|many|one|all|first|unique)$/.test(words[1] ?? ''))
    );
  }) ?? chain.at(-1);

/** The ways to give a variable a type or a value. In each, the one group is what it is given. */
const bindingsOf = (name: string): RegExp =>
  new RegExp(
    [
      String.raw`\b${name}\??: (?:\w+[<[]|\[)?([A-Z]\w*)`,
      String.raw`\b([A-Z]\w*)[>?]?[ *&]+\$?${name}\b`,
      String.raw`\b${name}(?: :?=| \|\|=| in| of| :|\) \{) (?:new |await |try |range )?(.*)`,
      String.raw`^(.*)(?:(?: do| \{) \||\(\(?| \{ )${name}(?:[|,]|\)? (?:=>|->|in\b))(?<=\|.{0,40}|=>|->|in)`,
      String.raw`\((.*) as \$${name}\b`,
    ].join('|'),
    'g',
  );

/** What the nearest line above `at` that binds a variable gives it. */
function originOf(variable: string, text: string, at: number): string | undefined {
  const bindings = bindingsOf(variable);
  for (const whole of text
    .slice(Math.max(0, at - BINDING_CHARS), at)
    .split('\n')
    .reverse()) {
    const line = whole.trim().slice(-BINDING_LINE);
    const [found] = line.includes(variable) ? line.matchAll(bindings) : [];
    if (!found) continue;
    const [, annotated, declared, assigned, iterated, listed] = found;
    const value = assigned && new RegExp(`^${CHAIN}`).exec(flattened(assigned))?.[0];
    return annotated ?? declared ?? tellingName(chainAtEnd(value ?? flattened(iterated ?? listed ?? '')));
  }
  return undefined;
}

/** The flattened text up to the call that an occurrence is an argument of, with or without brackets. */
function callBefore(flat: string): string {
  const open = flat.lastIndexOf('(');
  if (open !== -1) return flat.slice(0, open);
  const line = flat.slice(flat.lastIndexOf('\n') + 1);
  return (
    /\bnew (\w+)\s*\{[^{}]*$/.exec(flat)?.[1] ?? /(?<!\w)(\w+\.\w+[?!]?) [\w:]*(?:[:,] .*)?$/.exec(line)?.[1] ?? ''
  );
}

/** A key, a keyword argument, a symbol or a whole string, by which a call can name a member. */
export const isArgument = ({ lead, trail, receiver }: Occurrence): boolean =>
  receiver === undefined &&
  (/^(:(?!:)|(__\w+)?=(?!=))/.test(trail) ||
    lead.endsWith(':') ||
    (/['"]$/.test(lead) && /^['"]/.test(trail)) ||
    (/^ = /.test(trail) && /[{,] $/.test(lead)));

/**
 * The names that hint at the type whose member an occurrence is, the most direct first. For `s.title` after
 * `stories.each do |s|` they are `s` and `stories`, and for `Story.where(title: 1)` it is `Story`.
 */
export function typeHints(text: string, found: Occurrence): string[] {
  const { at, lead, trail, receiver } = found;
  const flat = flattened(text.slice(Math.max(0, at - NEAR_CHARS), at));
  // An association names one of another model: `includes(votes: :user)` or `has_many :votes, inverse_of: :user`.
  const [, key] = /(\w+): \[?:$/.exec(lead) ?? [];
  if (key && /^(source|inverse_of)$/.test(key))
    return (/through: :(\w+)/.exec(lead + trail) ?? /:(\w+)/.exec(lead))?.slice(1) ?? [];
  const subject = receiver === undefined ? callBefore(flat) : flat.replace(/(?:[?&!]?\.|\??->|::)$/, '');
  const chain = chainAtEnd(subject.replace(/\s+(?=[?&]?\.|->)|\s+$/g, ''));
  const name = tellingName(chain);
  if (!name) return [];
  const origin = /^[A-Z]/.test(name) ? undefined : originOf(name, text, at);
  // A class's scopes give back that class, until one record is taken.
  const [root = ''] = chain.slice(-1);
  const isQuery = /^[A-Z]/.test(root) && !chain.some((part) => /^(find|first|last|new|create|get)/i.test(part));
  // A long name there is a scope's, which may mention any other type.
  const isScope = isQuery && /^[a-z]/.test(name) && wordsOf(name).length > 2;
  return [key, isScope ? root : name, origin, isQuery ? root : undefined].filter((hint) => hint !== undefined);
}
