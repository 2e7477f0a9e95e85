import { ALL, type Receiver, type Reference } from '../languages/outline.ts';
import type { Shape } from '../languages/shape.ts';
import type { Definition, SourceView } from './view.ts';

// Whose member does `a.b.c()` use? Declared types say, from file to file. That parses each file on the way, so it is done
// only where a compiler would be asked.

interface Type extends Definition {
  name: string;
}
/** `foreign`: it comes from outside the repository. Undefined: nothing declares it. */
type Value = Type | 'foreign' | undefined;

const MAX_DEPTH = 12;
/** Names from outside that may stand for, or give back, a value of any type. */
const UNTELLING = /^(any|Any|object|Object|Self|self|this|cast|copy|deepcopy|next|getattr|super|type|var|Box|A?[Rr]c)$/;

function declared(view: SourceView, from: string, { specifier, name, loose }: Reference): Value {
  const outline = view.reading(from)?.outline;
  const own = specifier === undefined ? outline?.declarations.get(name) : undefined;
  if (specifier === undefined) return outline && own && { path: from, outline, declaration: own, name };
  const keys = view.keysFor(from, specifier);
  if (view.resolve({ from, keys, loose }).length === 0) return 'foreign';
  const found = view.reached({ from, keys, loose }, name);
  if (typeof found !== 'object') return undefined;
  const [local = name] = [...found.outline.declarations].find(([, other]) => other === found.declaration) ?? [];
  return { ...found, name: local };
}

/** The type of what a chain of names in a file stands for, or gives when it is called. */
function typeOf(
  view: SourceView,
  path: string,
  { chain, steps, binding }: Omit<Receiver, 'line'>,
  depth: number,
): Value {
  if (depth > MAX_DEPTH) return undefined;
  const references = view.reading(path)?.outline?.refer?.(chain, binding) ?? [];
  const found = references.map((reference) => declared(view, path, reference));
  const at = found.findIndex((value) => typeof value === 'object');
  if (at === -1) {
    const isForeign = found.every((value) => value === 'foreign') && !UNTELLING.test(chain.at(-1) ?? '');
    return isForeign && steps.length === 0 ? 'foreign' : undefined;
  }
  const start = found[at] as Type;
  let value = typeFrom(view, start, start.declaration.shape(), depth);
  for (const step of [...chain.slice((references[at]?.index ?? 0) + 1), ...steps]) {
    const holder = typeof value === 'object' ? holdersOf(view, value, step, depth).at(-1) : undefined;
    const member = holder?.declaration.shape().members.get(step);
    value = holder && member && typeFrom(view, holder, member, depth);
  }
  return value;
}

function typeFrom(view: SourceView, holder: Type, shape: Shape, depth: number): Value {
  if (shape === holder.declaration.shape() && (shape.members.size > 0 || shape.bases)) return holder;
  const { type, named } = shape.signatures[0]?.returns ?? shape;
  const chain = type ?? (named === undefined ? undefined : [named]);
  return chain && typeOf(view, holder.path, { chain, steps: [] }, depth + 1);
}

const has = ({ declaration }: Type, member: string): boolean => {
  const found = declaration.shape().members.get(member);
  return !!found && !found.inherited;
};

/** The other files' parts of a type, as far as they may have this member. */
function partsOf(view: SourceView, { path, name, declaration }: Type, member: string): Type[] {
  const files = declaration.shape().partial ? view.resolve({ from: path, keys: view.keysOf(path), loose: true }) : [];
  return files.flatMap((file) => {
    const found =
      file !== path && [name, member].every((word) => view.text(file)?.includes(word)) && view.lookup(file, name);
    return typeof found === 'object' ? { ...found, name } : [];
  });
}

/** The types in which a member is looked for, in order. The last has it, unless none does. */
function holdersOf(view: SourceView, type: Type, member: string, depth: number): Type[] {
  const searched = [type];
  if (has(type, member)) return searched;
  for (const part of partsOf(view, type, member)) if (has(part, member)) return [...searched, part];
  for (const chain of type.declaration.shape().bases ?? []) {
    const base = typeOf(view, type.path, { chain, steps: [] }, depth + 1);
    if (typeof base === 'object') searched.push(...holdersOf(view, base, member, depth + 1));
    if (has(searched.at(-1) as Type, member)) break;
  }
  return searched;
}

/**
 * Whether each of these lines uses the member of the type that has this name in one of `owner.paths`. A line is given once for
 * each time that it has the member's name, and gets no verdict if the declared types do not say.
 */
export function usesMemberOf(
  view: SourceView,
  path: string,
  lines: number[],
  owner: { paths: string[]; name: string },
  member: string,
): Map<number, boolean> {
  const verdicts = new Map<number, boolean>();
  const outline = lines.length > 0 ? view.reading(path)?.outline : undefined;
  const keys = owner.paths.map((file) => view.keysOf(file)[0]);
  const known = new Map<string, boolean | undefined>();
  function judge(receiver: Receiver): boolean | undefined {
    const { chain, steps, binding } = receiver;
    const imported = binding ?? outline?.declarations.get(chain[0] ?? '')?.imported;
    if (chain.length + steps.length === 1 && imported?.name === ALL) return false;
    const type = typeOf(view, path, receiver, 0);
    if (typeof type !== 'object') return type && false;
    const holders = holdersOf(view, type, member, 0);
    if (holders.some((holder) => holder.name === owner.name && keys.includes(view.keysOf(holder.path)[0]))) return true;
    return has(holders.at(-1) as Type, member) ? false : undefined;
  }
  const others: number[] = [];
  for (const receiver of outline?.receivers?.(member) ?? []) {
    const key = JSON.stringify({ ...receiver, line: 0 });
    if (!known.has(key)) known.set(key, judge(receiver));
    if (known.get(key)) verdicts.set(receiver.line, true);
    else if (known.get(key) === false) others.push(receiver.line);
  }
  const times = (among: number[], line: number): number => among.filter((other) => other === line).length;
  for (const line of others)
    if (!verdicts.has(line) && times(others, line) >= times(lines, line)) verdicts.set(line, false);
  return verdicts;
}
