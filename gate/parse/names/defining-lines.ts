/** What the lines that are indented under a line belong to. In `code`, a name is local. */
export type BlockKind = 'file' | 'type' | 'object' | 'code';

export interface DefiningLine {
  names: string[];
  opens: BlockKind;
  /** The type that a method is written outside of, or the one that the line adds to. */
  owner?: string;
  /** Those of a type that the same line lists, as a record's or an enum's may. */
  members?: string[];
}

interface LineRule {
  /** Its groups are `name`, or `list` for several, and `owner`. */
  pattern: RegExp;
  /** Without it, the end of the line tells. */
  opens?: BlockKind;
  /** Where it defines a name. The default is everywhere but in an object. */
  within?: BlockKind[];
  families?: string[];
}

const TYPED = ['c', 'java', 'cs', 'dart'];

/** Each is tried on a line without its indentation, annotations and modifiers. The first that matches wins. */
const lineRules = (): LineRule[] => [
  { pattern: /^(?:namespace|package|mod|extern|declare)\b|^(?:const|var|type) \($/, opens: 'file' },
  { pattern: /^(?:extension|impl(?:<.*?>)?(?: .* for)?) (?:\w+::)*(?<owner>\w+)/, opens: 'type' },
  { pattern: /^class << |^companion object|^(?:included|class_methods) do/, opens: 'type' },
  // It only says that the type is defined elsewhere.
  { pattern: /^(?:friend )?(?:class|struct) \w+;/, families: ['c'] },
  { pattern: /^ActiveRecord::Schema/, opens: 'file' },
  { pattern: /^create_table ["':](?<owner>\w+)/, opens: 'type' },
  {
    pattern:
      /^(?:(?:enum|record) (?:class|struct)|class|interface|enum|struct|trait|protocol|object|record|union|actor|type|typealias|module|defmodule|model|message|service|input) (?:\w+(?:::|\.))*(?<name>[A-Za-z_]\w*)(?! [*&]*\w+ ?[(;=])\b/,
    opens: 'type',
  },
  { pattern: /^func \(\w* ?\*?(?<owner>\w+).*?\) (?<name>\w+)[([]/, opens: 'code' },
  { pattern: /^def (?:self\.)?(?<name>\w+[?!]?)/, opens: 'code' },
  {
    pattern:
      /^(?:class )?(?:defp|defmacro|macro_rules!|fn|fun|func|function\*?|rpc) (?:<.*?> )?&?(?:[\w<>?]+[.:])?(?<name>[\w$]+)/,
    opens: 'code',
  },
  { pattern: /^# ?define (?<name>\w+)/, families: ['c'] },
  { pattern: /^(?:using|typedef [\w:<>, *]+?) \**(?<name>\w+)(?: =|;(?<!using \w+;))/, families: ['c'] },
  { pattern: /^(?<name>\w+) ?\(\) ?\{/, families: ['sh'], opens: 'code' },
  { pattern: /^(?:attr_(?:accessor|reader)|[cm]attr_accessor|delegate)[ (](?<list>(?::\w+[?!]?,? ?)+)/ },
  { pattern: /^(?:scope|has_many|has_one|belongs_to|attribute|alias_method|alias|field)[ (]:(?<name>\w+[?!]?)/ },
  { pattern: /^alias (?<name>\w+[?!]?) /, families: ['rb'] },
  { pattern: /^t\.(?!index|check)\w+ ["':](?<name>\w+)/, families: ['rb'], within: ['type'] },
  { pattern: /^(?:const|let|var|val|static) (?:mut |[\w<>?]+\.)?(?<name>[\w$]+) ?(?:[:=;{,]|by |$)/ },
  { pattern: /^(?:module\.)?exports\.(?<name>[\w$]+) =/ },
  { pattern: /^(?:[?\w|\\]+ )?\$(?<name>\w+) ?(?:[=;,]|$)/, families: ['php'], within: ['type'] },
  { pattern: /^\??\w+ (?<name>[A-Z_\d]+) =/, families: ['php'], within: ['type'] },
  { pattern: /^case (?<list>.+)/, within: ['type'] },
  {
    pattern:
      /^(?:(?:\w+<)?\([\w<>?, ]+\)>? |(?:[\w:.<>,?*&[\]]+ ){1,6})[*&]*(?:(?<owner>\w+)::)?(?<name>\w+)(?:<[\w, ]+>)?\(/,
    families: TYPED,
    within: ['file', 'type'],
    opens: 'code',
  },
  {
    pattern: /^(?!using|import|typedef)(?:[\w:.<>,?*&[\]]+ ){1,6}[*&]*(?<name>\w+) ?(?:[=;{,)]|$)/,
    families: [...TYPED, 'proto'],
    opens: 'code',
  },
  {
    pattern: /^(?:[gs]et )?\*?(?<name>[\w$]+)\??(?:<.*>)?\(/,
    families: ['js', 'go', 'graphql'],
    within: ['type', 'object'],
    opens: 'code',
  },
  { pattern: /^(?<name>[\w$]+)[?!]?:(?!:)/, families: ['js'], within: ['type', 'object'] },
  { pattern: /^(?<name>\w+): /, families: ['py', 'rs', 'graphql'], within: ['file', 'type'] },
  { pattern: /^(?<name>[A-Za-z_]\w*) +=(?![=~>])/ },
  { pattern: /^(?<name>\w+) +[\w*[]/, families: ['go', 'prisma'], within: ['type'] },
  { pattern: /^(?<name>[A-Z]\w*)(?:\(.*\))?[,;]?$/, families: [...TYPED, 'rs', 'js'], within: ['type'] },
  { pattern: /^(?!(?:void|int|bool|auto)$)(?<name>\w+),?$/, families: ['c'], within: ['type'] },
];

const PREAMBLE =
  /^(?:(?:@[\w.:]+(?:\([^()]*\))?|\[[\w (),."=]*\]|pub(?:\(\w+\))?|export(?: default)?|public|(?:file)?private(?:\(set\))?|protected|internal|open|final|abstract|sealed|partial|data|virtual|override|inline|async|suspend|unsafe|readonly|lateinit|lazy|weak|mutating|constexpr|nonisolated|indirect|infix|operator(?= fun)|tailrec|(?:value|inner|annotation|case)(?= class)|template ?<[^<>]*>|(?:static|const)(?! [\w$]+ ?[:=;])|declare(?! (?:global|module)))\s+)*/;
const STATEMENT = /^(?:return|throw|new|else|if|for|while|switch|await|goto|delete|try|catch|finally|constructor)\b/;
/** `= {`, `({` and `, {` open an object, where `) {` and `=> {` open code. */
const OPENS_OBJECT = /[=(:,] ?\{$/;

/** The first word of each item of a list, as in `gone(Int), found = 1` or `:url, :title`. */
const namesOfList = (list: string): string[] =>
  list
    .replace(/\([^()]*\)/g, '')
    .split(',')
    .flatMap((item) => /[A-Za-z_]\w*[?!]?/.exec(item)?.[0] ?? []);

function membersOn(head: string): string[] {
  if (head.startsWith('enum ') && !head.includes('(val '))
    return namesOfList(/\{(?: case )?([^;}]*)/.exec(head)?.[1] ?? '');
  const member = head.startsWith('record ') ? /[\w>?\]] (\w+)(?=[,)]| =)/g : /\bva[lr] (\w+):/g;
  return [...head.matchAll(member)].map(([, name = '']) => name);
}

let rules: LineRule[] | undefined;

/** What a line of code defines, by its look alone. Without `within`, it is what the line could define anywhere. */
export function readLine(line: string, family: string, within?: BlockKind): DefiningLine {
  const rest = line.replace(PREAMBLE, '');
  const byEnd = OPENS_OBJECT.test(rest) ? 'object' : 'code';
  // These languages can define a name under a condition.
  if (/^(rb|py|php)$/.test(family) && /^(?:if|unless|else|try|except|begin)\b/.test(rest))
    return { names: [], opens: within ?? 'code' };
  // In Ruby, only a constant outlives the lines that assign to it.
  if (family === 'rb' && /^[a-z_]\w* += /.test(rest)) return { names: [], opens: 'code' };
  if (STATEMENT.test(rest)) return { names: [], opens: 'code' };
  rules ??= lineRules();
  for (const rule of rules) {
    if (rule.families?.includes(family) === false) continue;
    if (within && !(rule.within?.includes(within) ?? within !== 'object')) continue;
    const found = rule.pattern.exec(rest);
    if (!found) continue;
    const { name, list, owner } = found.groups ?? {};
    const members = name && rule.opens === 'type' ? membersOn(rest) : undefined;
    return { names: name ? [name] : namesOfList(list ?? ''), opens: rule.opens ?? byEnd, owner, members };
  }
  return { names: [], opens: byEnd };
}
