import type { NameDefinition } from './definitions.ts';
import type { Occurrence } from './occurrences.ts';

/** A file in which a name stands. */
export interface Mentioner {
  path: string;
  family: string;
  /** Without comments. */
  text: string;
  occurrences: Occurrence[];
  /** Its own definitions of that name. */
  definitions: NameDefinition[];
  /** The lines on which its definitions of any name start. */
  starts: number[];
  /** In C and C++, the lines of the prototype or the body that goes with what is sought. */
  counterparts: number[];
}

/** What an occurrence means: the definition that is sought, something else, or either. */
export type Meaning = 'sought' | 'other' | 'unknown';

/** A variable, a parameter or a key of the same name, which the bare name then means. */
export function binds({ lead, trail, receiver, inString }: Occurrence, name: string): boolean {
  if (receiver !== undefined || inString) return false;
  return (
    /\b(const|let|var|val|for|as|function|def) $|(\bdo|\{) \|[\w, ]*$/.test(lead) ||
    /(\b(def|function|func?|fn) [\w.?!]+ ?|\binit|->)\(([^()]*, ?)?(_ )?$/.test(lead) ||
    (/(^\s*|[(,] ?)([A-Z][\w<>?[\]]*|int|bool|string|auto)[ *&]+$/.test(lead) && /^( =|[,);])/.test(trail)) ||
    (/^\s*$/.test(lead) && /^ :?= /.test(trail) && !/^[A-Z]/.test(name))
  );
}

/** Words before and after make it part of a sentence. */
export const isInSentence = ({ lead, trail }: Occurrence): boolean =>
  /(^\s*|>|[a-z] )$/.test(lead) &&
  /^( [a-zA-Z]+\b(?! ?[=(:;,)])|<\/|[.!?]?\s*$)/.test(trail) &&
  !/\b(new|extends|implements) $/.test(lead);

const HEIR =
  /^(?:[ \t]*(?:\w+ ){0,4}(?:class|struct|interface) (?:\w+::)*(\w+)|[ \t]+(?:include|extend|prepend|use))\b(.*)/gm;

/** Whether a class of the file, or the one that is named, has this one as its base or mixes it in. An interface has no code to give. */
export const inherits = (text: string, base: string, heir?: string): boolean =>
  [...text.matchAll(HEIR)].some(
    ([, named = heir, rest = '']) =>
      (!heir || named === heir) &&
      rest
        .replace(/ implements .*/, '')
        .split(/\W+/)
        .includes(base),
  );

/** In these languages a member is never reached by its bare name, nor a top-level name through a value. */
export const hasExplicitSelf = (family: string): boolean => /^(js|py|php|go|rs)$/.test(family);
