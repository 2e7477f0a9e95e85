import { languageFrom } from '../grammar/language.ts';
import { moduleOf } from './module.ts';
import { filesFor, keysFor, keysOf, readLayout, skim } from './packages.ts';
import { fault, mend } from './syntax.ts';
import { rules } from './uses.ts';

/** The methods of the built-in collections, strings and files. */
const COMMON =
  /^(__\w+__|add|append|clear|close|copy|count|decode|encode|extend|find|format|get|index|insert|items|join|keys|name|pop|read|remove|replace|setdefault|sort|split|strip|update|values?|write)$/;

export const language = languageFrom({
  grammar: 'python',
  extension: 'py',
  crEndsLine: true,
  moduleOf,
  rules,
  branches: new Set(['if', 'elif', 'for', 'while', 'except', 'case', 'and', 'or']),
  // `x[1,]` and `(x,)` hold tuples.
  matters: ({ type, text, line, parent }) =>
    type === ','
      ? /^(subscript|type_parameter|tuple(_pattern)?)$/.test(parent?.type ?? '') &&
        parent?.children.filter((child) => child.type === ',').length === 1
      : line <= 2 && /^#!|coding[:=]/.test(text),
  mend,
  fault,
  skim,
  layout: readLayout,
  keysFor,
  keysOf,
  filesFor,
  isCommon: (member) => COMMON.test(member),
  starPattern: /import\s*\*|__getattr__/,
});
