import { posix } from 'node:path';
import { languageFrom } from '../grammar/language.ts';
import { isBuiltIn } from './built-in.ts';
import { implementers } from './implementers.ts';
import { moduleOf } from './module.ts';
import { filesFor, gap, keysFor, keysOf, readLayout, skim, supplies } from './packages.ts';
import { matters, mend } from './syntax.ts';
import { rules } from './uses.ts';

export const language = languageFrom({
  grammar: 'go',
  extension: 'go',
  moduleOf,
  rules,
  branches: new Set(['if', 'for', 'case', '&&', '||']),
  byWords: /^[A-Z]/,
  matters,
  mend,
  skim,
  layout: readLayout,
  keysFor,
  keysOf,
  filesFor,
  reaches: (_, path, user) => posix.dirname(path) === posix.dirname(user),
  implementers,
  supplies,
  gap,
  isBuiltIn,
  isCommon: (member) => /^(String|Error|Len|Name|Close|Read|Write|Get|Set|Add|Done|Err|Lock|Unlock)$/.test(member),
});
