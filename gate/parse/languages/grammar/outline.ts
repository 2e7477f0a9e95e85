import { lazy, remembered } from '../../../base/memo.ts';
import { codeOnly } from '../lexical.ts';
import {
  ALL,
  type Declaration,
  type Import,
  importedDeclaration,
  type Outline,
  type Receiver,
  type Reference,
  TOP_LEVEL,
} from '../outline.ts';
import { type Shape, shape } from '../shape.ts';
import type { GrammarModule, GrammarRules, ImportedUse } from './dialect.ts';
import { Node } from './node.ts';
import { differingNodes, sameNodes } from './tokens.ts';
import { Walk } from './walk.ts';

const MAX_SITES = 400;
const MAX_FEEDS = 40;

const headsOf = ({ mentions }: Walk): Set<string> =>
  new Set(mentions.flatMap(({ chain: [head], binding }) => (head && !binding ? head.text : [])));

function wordsIn({ extension }: GrammarRules, parts: Node[]): Set<string> {
  const code = codeOnly(`.${extension}`, parts.map(({ text }) => text).join('\n'));
  return new Set(code.match(/(?<![\w$\u0080-\uffff]|[^.]\.)[\w$\u0080-\uffff]+/g));
}

function importsOf(module: GrammarModule, walks: Map<string, () => Walk>): Import[] {
  const imports = new Map<string, { made: Import; users: Set<string> }>();
  const note = ({ site, as, ...taken }: ImportedUse, user?: string): void => {
    const key = `${taken.specifier}\0${taken.name}`;
    const entry = imports.get(key) ?? { made: { ...taken, sites: [] } as Import, users: new Set<string>() };
    imports.set(key, entry);
    const { made } = entry;
    if (taken.line !== undefined) made.line ??= taken.line;
    if (!taken.loose) made.loose = undefined;
    if (as) Object.assign(made, { as: [...new Set([...(made.as ?? []), ...as])], implied: taken.implied });
    if (site && made.sites.length < MAX_SITES) made.sites.push(site);
    if (user !== undefined) entry.users.add(user);
  };
  const usedBy = new Map<string, string[]>();
  for (const [user, walked] of walks) {
    const walk = walked();
    for (const taken of walk.taken) note(taken, user);
    for (const mention of walk.mentions) for (const taken of module.resolve(mention)) note(taken, user);
    for (const name of headsOf(walk)) usedBy.get(name)?.push(user) ?? usedBy.set(name, [user]);
  }
  for (const taken of module.imports()) note(taken);
  return [...imports.values()].map(({ made, users }) => {
    for (const name of users) for (const user of usedBy.get(name) ?? []) users.add(user);
    const feeds = [...module.exports].flatMap(([name, { local }]) =>
      local !== undefined && module.parts.has(local) && users.has(local) ? name : [],
    );
    if (feeds.length > 0) made.feeds = feeds.length > MAX_FEEDS ? [ALL] : feeds;
    if ([...(module.tests ?? [])].some((name) => users.has(name))) made.test = true;
    return made;
  });
}

function refer(module: GrammarModule, names: string[], binding: Receiver['binding']): Reference[] {
  const [name = ''] = names;
  if (!binding && module.parts.has(name) && !module.exports.get(name)?.adds) return [{ index: 0, name }];
  if (module.refer) return module.refer(names);
  // Each name's line is its place in the chain, so the site of a use tells which of them it is.
  const chain = names.map((text, index) => Node.word(text, index));
  return module
    .resolve({ chain, how: {}, binding })
    .flatMap(({ site, ...taken }) => (site ? { ...taken, index: site.line } : []));
}

export function outlineOf(dialect: GrammarRules, module: GrammarModule): Outline {
  const walks = new Map<string, () => Walk>();
  const declarations = new Map<string, Declaration>();
  function walkOf(nodes: Node[]): Walk {
    const walk = new Walk(dialect, module);
    for (const node of nodes) walk.visit(node);
    return walk;
  }
  for (const [local, binding] of module.bindings) declarations.set(local, importedDeclaration(binding));
  for (const [name, parts] of module.parts) {
    const walked = lazy(() => walkOf(parts));
    walks.set(name, walked);
    const [words, heads] = [lazy(() => wordsIn(dialect, parts)), lazy(() => headsOf(walked()))];
    declarations.set(name, {
      source: parts.map(({ text }) => text).join('\n'),
      tree: parts,
      sameAs: ({ tree }) => Array.isArray(tree) && sameNodes(parts, tree as Node[], dialect.matters),
      refersTo: (other) => (dialect.byWords?.test(other) ? words() : heads()).has(other),
      leavesUnbound: (other) => heads().has(other),
      complexity: () => walked().branches,
      complexityOver({ tree }) {
        const [old, now] = differingNodes(Array.isArray(tree) ? (tree as Node[]) : [], parts);
        return walkOf(now).branches - walkOf(old).branches;
      },
      shape: lazy(() => (name === TOP_LEVEL ? shape() : module.shape(name, parts))),
      innerShape: module.innerShape && lazy(() => module.innerShape?.(name, parts) as Shape),
    });
  }
  function search(word: string, walk: Walk): Walk {
    for (const part of new Set([...module.parts.values()].flat())) if (part.text.includes(word)) walk.visit(part);
    return walk;
  }
  return {
    declarations,
    exports: module.exports,
    stars: module.stars ?? [],
    open: module.open ?? false,
    bundled: false,
    ambient: false,
    tested: (module.tests?.size ?? 0) > 0,
    extended: module.extended,
    receivers: remembered((member) => search(member, new Walk(dialect, module, member)).receivers),
    ownUses(name) {
      const { own, assignsWatched } = search(name, new Walk(dialect, module, undefined, name));
      return assignsWatched && !module.parts.has(name) ? [] : own;
    },
    refer: (chain, binding) => refer(module, chain, binding),
    imports: lazy(() => importsOf(module, walks)),
  };
}
