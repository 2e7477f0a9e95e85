import { languageFrom } from '../grammar/language.ts';
import { readLayout } from './crates.ts';
import { supplies } from './impls.ts';
import { skim } from './imports.ts';
import { filesFor, keysFor, keysOf, means, reaches, vantage } from './keys.ts';
import { mend } from './mend.ts';
import { moduleOf } from './module.ts';
import { rules } from './uses.ts';

const COMMON =
  /^(len|is_(empty|some|none|ok|err)|(get|iter|as|last|first)(_mut)?|(as|to|into)_(str|ref|bytes|slice|string|vec|owned|iter|inner)|into|clone|fmt|next|push|pop|insert|remove|contains|extend|clear|map|find|take|count|min|max|cmp|eq|read|write|flush|join|split|parse|unwrap|start|end)$/;

const PRELUDE =
  /^(drop|(size|align)_of(_val)?|Option|Result|Box|Vec|String|Clone|Copy|Default|Drop|Send|Sync|Sized|Fn(Mut|Once)?|As(Ref|Mut)|(Try)?(From|Into)|(From|Into)?Iterator|Extend|To(Owned|String)|(Partial)?(Eq|Ord)|(Into)?Future)$/;

export const language = languageFrom({
  grammar: 'rust',
  extension: 'rs',
  moduleOf,
  rules,
  branches: new Set(['if', 'while', '&&', '||']),
  // A comma makes a tuple of one, and a macro may ask for its last.
  matters: ({ type, parent }) =>
    type === ',' &&
    (!!parent?.type.startsWith('token_') ||
      (/^tuple_(?!struct)/.test(parent?.type ?? '') && parent?.items.length === 1)),
  byWords: /./,
  mend,
  skim,
  layout: readLayout,
  keysFor,
  keysOf,
  filesFor,
  vantage,
  means,
  reaches,
  supplies,
  starPattern: /::\s*\*|[{,]\s*\*\s*[,}]|\b(macro_rules|include)!/,
  isBuiltIn: (name) => PRELUDE.test(name),
  isCommon: (member) => COMMON.test(member),
});
