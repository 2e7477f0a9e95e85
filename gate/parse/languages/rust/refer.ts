import type { Node } from '../grammar/node.ts';
import type { How, LocalName, Walk } from '../grammar/walk.ts';
import { plainName } from './imports.ts';
import type { RustModule } from './module.ts';
import { fromTop, type Names, takenAt, takenByMacro, targetsOf, type Usage } from './names.ts';

export const namesAt = (walk: Walk): Names => (walk.module as RustModule).names;
const pathOf = (chain: Node[]): string[] => chain.map(({ text }) => plainName(text));

function noteOwn(walk: Walk, chain: Node[], { line, how, through }: Usage): void {
  const [name, member = through?.member, inner, further] = fromTop(namesAt(walk), pathOf(chain)) ?? [];
  if (name !== walk.watched || (through && chain.length > 1)) return;
  // Among a macro's tokens, a bare word may be a variable that the macro declares.
  const approximate = (!how && member === undefined && chain[0]?.parent?.type.startsWith('token_')) || undefined;
  walk.own.push({ line, member, inner, via: through?.via, approximate, ...(further ? {} : how) });
}

function note(walk: Walk, given: Node[], usage: Usage): void {
  const own = given[0]?.text === 'Self' ? walk.local('Self')?.type?.chain : undefined;
  const chain = own ? [...own, ...given.slice(1)] : given;
  const head = chain.find(({ text }) => text !== 'self' && text !== 'super');
  // A variable hides only a path of one name, and a type parameter any that starts with it.
  if (!head || (head === chain[0] && walk.local(head.text) && (chain.length === 1 || /^[A-Z]/.test(head.text)))) return;
  walk.mentions.push({ chain: [head], how: {} });
  if (walk.watched !== undefined) noteOwn(walk, chain, usage);
  for (const target of targetsOf(namesAt(walk), pathOf(chain))) walk.taken.push(...takenAt(target, usage));
}

/** Notes the use of a path. */
export function refer(walk: Walk, chain: Node[] | undefined, how?: How): void {
  const last = chain?.at(-1);
  if (chain && last) note(walk, chain, { line: last.line, how });
}

/** Notes the use of a field or method on a value of this type. */
export function referThrough(walk: Walk, type: LocalName['type'], { line, text }: Node, how?: How): void {
  if (!type) return;
  if (!type.steps) note(walk, type.chain, { line, how, through: { member: plainName(text), via: type.via } });
  if (text !== walk.wanted) return;
  // A receiver is read from the top of the file, where the imports of this scope are not known.
  const [written, names] = [pathOf(type.chain), namesAt(walk)];
  const [target] = names.outer ? targetsOf(names, written) : [];
  const chain = target && !target.loose ? target.path : written.filter((name) => name !== 'super' || !names.outer);
  walk.receivers.push({ line, chain, steps: pathOf(type.steps ?? []) });
}

export function referToMacro(walk: Walk, chain: Node[] | undefined): void {
  const last = chain?.at(-1);
  if (!chain || !last) return;
  walk.mentions.push({ chain: [last], how: {} });
  if (chain.length === 1 && last.text === walk.watched) walk.own.push({ line: last.line, approximate: true });
  walk.taken.push(...takenByMacro(namesAt(walk), pathOf(chain), last.line));
}
