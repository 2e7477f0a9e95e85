import { languageFrom } from '../grammar/language.ts';
import { skim } from './imports.ts';
import { mend } from './mend.ts';
import { BUILT_IN, moduleOf } from './module.ts';
import { filesFor, inheritsOverload, keysFor, keysOf, means, reaches, readLayout, supplies } from './packages.ts';
import { rules } from './uses.ts';

const COMMON =
  /^(equals|hashCode|toString|clone|size|length|isEmpty|get(Name|Key|Value|Message|Type)?|set|add(All)?|put|remove|clear|contains|iterator|(hasN|n)ext|append|close|flush|read|write|name|value(s|Of)?|of|run|apply|accept|build)$/;

export const language = languageFrom({
  grammar: 'java',
  extension: 'java',
  crEndsLine: true,
  moduleOf,
  rules,
  branches: new Set(['if', 'for', 'while', 'case', 'catch', 'ternary_expression', '&&', '||']),
  byWords: /./,
  mend,
  skim,
  layout: readLayout,
  keysFor,
  keysOf,
  filesFor,
  means,
  reaches,
  supplies,
  inheritsOverload,
  // No file passes names on.
  starPattern: /(?!)/,
  isBuiltIn: (name) => BUILT_IN.test(name),
  isCommon: (member) => COMMON.test(member),
});
