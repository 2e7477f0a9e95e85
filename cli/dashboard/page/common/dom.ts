import { printable } from '../../../../gate/base/text/printable.ts';

export type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    element.setAttribute(name, value === true ? '' : printable(String(value)));
  }
  const add = (child: Child): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(printable(String(child)));
  };
  add(children);
  return element;
}

const isAttributes = (value: Attributes | Child): value is Attributes =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

function builder<E extends Element>(create: (tag: string) => E) {
  return (name: string, first?: Attributes | Child, ...rest: Child[]): E => {
    const [tag = '', ...classes] = name.split('.').filter(Boolean);
    const [attributes, children] = isAttributes(first) ? [first, rest] : [{}, [first, ...rest]];
    return fill(
      create(tag),
      { ...attributes, class: [...classes, attributes.class].filter(Boolean).join(' ') || null },
      children,
    );
  };
}

/**
 * `h('a.quiet', { href }, text)`. Everything on the page is made here, and a string only ever becomes a text node, with its
 * control and direction-changing characters spelled out.
 */
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));

const keyOf = (node: Node): string =>
  `${node.nodeName} ${(node instanceof Element && node.getAttribute('data-key')) || ''}`;

function update(old: Node, next: Node): void {
  if (!(old instanceof Element && next instanceof Element)) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return;
  }
  // A library draws in there.
  if (old.hasAttribute('data-foreign')) return;
  // Whether a section is open is the reader's choice.
  const names = [...old.getAttributeNames(), ...next.getAttributeNames()].filter((name) => name !== 'open');
  for (const name of new Set(names)) {
    const value = next.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && old !== document.activeElement) old.value = old.defaultValue;
  morph(old, [...next.childNodes]);
}

/**
 * Makes an element's children like these, and keeps every node that it can where it is. So a live update leaves focus, scroll
 * and selected text alone. Nodes are paired by tag and `data-key`, in order, and carry no listeners.
 */
export function morph(parent: Element, children: Node[]): void {
  const unused = new Map<string, Node[]>();
  for (const node of parent.childNodes) unused.get(keyOf(node))?.push(node) ?? unused.set(keyOf(node), [node]);
  const nodes = children.map((next) => {
    const old = unused.get(keyOf(next))?.shift();
    if (old) update(old, next);
    return old ?? next;
  });
  for (const node of [...unused.values()].flat()) parent.removeChild(node);
  // Moving a node blurs it, so the others are placed around the one that has the focus.
  const focused = nodes.findIndex((node) => node.contains(document.activeElement));
  const pivot = Math.max(focused, 0);
  let previous = focused === -1 ? undefined : nodes[pivot];
  for (const node of nodes.slice(focused + 1)) {
    const place = previous ? previous.nextSibling : parent.firstChild;
    if (node !== place) parent.insertBefore(node, place);
    previous = node;
  }
  for (let index = pivot - 1; index >= 0; index--) {
    const [node, following] = [nodes[index], nodes[index + 1] ?? null];
    if (node && node.nextSibling !== following) parent.insertBefore(node, following);
  }
}
