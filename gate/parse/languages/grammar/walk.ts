import type { OwnSite, Receiver, Site } from '../outline.ts';
import type { GrammarModule, GrammarRules, ImportedUse } from './dialect.ts';
import type { Node } from './node.ts';

/** How the last name of a chain is used. */
export type How = Omit<Site, 'line' | 'member' | 'via'>;

/** A chain of names, as in `a.b.c` or `a::b::c`, whose first is no local variable. */
export interface NameMention {
  chain: Node[];
  how: How;
  /** The chain is where a variable got its type, and this is a use of that variable. */
  through?: Pick<Site, 'line' | 'member' | 'via'>;
  /** The import inside a function that its first name stands for. */
  binding?: LocalName['binding'];
}

/** What is known of a local name. */
export interface LocalName {
  /** The chain that names its type (`value`), or the function or class whose call gave it (`result`). */
  type?: {
    chain: Node[];
    via: 'value' | 'result';
    /** The members that lead on from there, as in `a.b().c`. With them, only the files on the way can say what it is. */
    steps?: Node[];
  };
  binding?: { specifier: string; name: string };
}

/** The type of a member, or of what calling it gives. */
export const onward = (type: LocalName['type'], member: Node | undefined): LocalName['type'] =>
  type && member && { ...type, steps: [...(type.steps ?? []), member] };

/** The site of the symbol at one place in a mention's chain. None if a variable is used, and that is not its type. */
export function siteOf({ chain, how, through }: NameMention, index: number): Site | undefined {
  const [own, member, further] = chain.slice(index);
  if (!own || (through && member)) return undefined;
  if (through) return { ...through, ...how };
  return member ? { line: own.line, member: member.text, ...(further ? {} : how) } : { line: own.line, ...how };
}

/** Collects what one declaration mentions, and keeps track of the local names that hide those of the file. */
export class Walk {
  readonly mentions: NameMention[] = [];
  /** What imports inside functions take. */
  readonly taken: ImportedUse[] = [];
  /** The uses of the member that was asked for. */
  readonly receivers: Receiver[] = [];
  /** The uses of the top-level name that is watched. */
  readonly own: OwnSite[] = [];
  /** Some code gives that name a value outside every scope, as a loop at the top of a Python file does. */
  assignsWatched = false;
  branches = 0;
  /** The innermost is the last. A language whose scopes do not simply nest may swap them. */
  scopes: Map<string, LocalName>[] = [];

  constructor(
    private readonly dialect: Pick<GrammarRules, 'rules' | 'branches'>,
    readonly module: GrammarModule,
    readonly wanted?: string,
    readonly watched?: string,
  ) {}

  visit(node: Node | undefined): void {
    if (!node) return;
    const { rules, branches } = this.dialect;
    if (branches.has(node.type)) this.branches++;
    if (!node.named) return;
    const rule = rules[node.type];
    if (rule) rule(node, this);
    else for (const child of node.children) this.visit(child);
  }

  /** Visits the children of a node, but for those with these roles. */
  inside(node: Node, ...except: string[]): void {
    for (const child of node.children) if (!except.includes(child.field)) this.visit(child);
  }

  scoped(action: () => void): void {
    this.scopes.push(new Map());
    action();
    this.scopes.pop();
  }

  /** Outside every scope it does nothing, since the name is then one of the file's. */
  declare(name: string, local: LocalName = {}): void {
    const type = this.rooted(local.type);
    this.assignsWatched ||= name === this.watched && this.scopes.length === 0;
    this.scopes.at(-1)?.set(name, type === local.type ? local : { type });
  }

  /** A type whose chain may start at a local variable, as one whose chain does not. */
  rooted(type: LocalName['type']): LocalName['type'] {
    const local = type?.chain[0] && this.local(type.chain[0].text);
    if (!type || !local || local.binding) return type;
    const steps = [...type.chain.slice(1), ...(type.steps ?? [])];
    if (!local.type || (type.via === 'result' && type.chain.length === 1)) return undefined;
    return { ...local.type, steps: [...(local.type.steps ?? []), ...steps] };
  }

  local(name: string): LocalName | undefined {
    for (let at = this.scopes.length; at-- > 0; ) {
      const found = this.scopes[at]?.get(name);
      if (found) return found;
    }
    return undefined;
  }

  /** Notes a chain of names. One that starts at a variable of a known type is a use of that type's member. */
  use(chain: Node[], how: How = {}): void {
    const [head, member, further] = chain;
    if (!head) return;
    const local = this.local(head.text);
    if (!local || local.binding) this.mention({ chain, how, binding: local?.binding });
    else if (member) this.member(local.type, member, further ? {} : how);
    for (let at = local && !local.binding ? 2 : 1; this.wanted !== undefined && at < chain.length; at++)
      this.member(this.rooted({ chain: chain.slice(0, at), via: 'value', steps: [] }), chain[at] as Node);
  }

  /** Notes the use of a member on a value of this type. */
  member(type: LocalName['type'], member: Node, how: How = {}): void {
    if (type && !type.steps) this.through(type, { line: member.line, member: member.text }, how);
    // The type of `self` or `this` is given as a value with no steps.
    else if (type?.steps?.length === 0 && type.chain.length === 1 && type.chain[0]?.text === this.watched)
      this.own.push({ line: member.line, member: member.text, via: type.via, ...how });
    if (!type || member.text !== this.wanted) return;
    const [chain = [], steps = []] = [type.chain, type.steps].map((nodes) => nodes?.map(({ text }) => text));
    this.receivers.push({ line: member.line, chain, steps, binding: this.local(chain[0] ?? '')?.binding });
  }

  /** Notes a use of a type in a place that does not spell its name. */
  through({ chain, via }: NonNullable<LocalName['type']>, place: Pick<Site, 'line' | 'member'>, how: How): void {
    const binding = this.local(chain[0]?.text ?? '')?.binding;
    this.mention({ chain, how, through: { ...place, via }, binding });
  }

  private mention(mention: NameMention): void {
    this.mentions.push(mention);
    const site = mention.chain[0]?.text === this.watched && !mention.binding && siteOf(mention, 0);
    if (site) this.own.push(site);
  }
}
