import { languageFrom } from '../grammar/language.ts';
import { moduleOf } from './module.ts';
import { filesFor, keysFor, keysOf, readLayout, skim } from './packages.ts';
import { fault, mend } from './syntax.ts';
import { rules } from './uses.ts';

/** The methods of the built-in collections, strings and files. */
const COMMON =
  /^(__\w+__|add|append|clear|close|copy|count|decode|encode|extend|find|format|get|index|insert|items|join|keys|name|pop|read|remove|replace|setdefault|sort|split|strip|update|values?|write)$/;

const BUILT_IN =
  /^(abs|a?iter|all|a?next|any|ascii|bin|bool|breakpoint|byte(s|array)|callable|chr|(class|static)method|compile|complex|(del|get|has|set)attr|dict|dir|divmod|enumerate|eval|exec|exit|filter|float|format|(frozen)?set|globals|hash|help|hex|id|input|int|isinstance|issubclass|len|list|locals|map|max|memoryview|min|object|oct|open|ord|pow|print|property|range|repr|reversed|round|slice|sorted|str|sum|super|tuple|type|vars|zip|__(doc|file|name|package|path|spec)__|(Base)?ExceptionGroup|Stop(Async)?Iteration|(Encoding|Resource)Warning|(BlockingIO|BrokenPipe|ChildProcess|Connection(Aborted|Refused|Reset)?|File(Exists|NotFound)|Interrupted|(Is|Not)ADirectory|ModuleNotFound|Permission|ProcessLookup|Recursion|Timeout)Error)$/;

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
  isBuiltIn: (name) => BUILT_IN.test(name),
  isCommon: (member) => COMMON.test(member),
  starPattern: /import\s*\*|__getattr__/,
});
