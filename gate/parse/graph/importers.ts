import { languageOf } from '../languages/index.ts';
import { ALL, TOP_LEVEL } from '../languages/outline.ts';
import { linksTo } from './buckets.ts';
import { type ImportLink, ungrouped } from './links.ts';
import type { SourceView } from './view.ts';

// The index has the links of the files on disk. Those of a view's overlay replace them.

const storedLinks = ({ store, overlay }: SourceView, key: string, names: string[]): ImportLink[] =>
  store ? linksTo(store, key, names).filter(({ from }) => !overlay.has(from)) : [];

const changedLinks = (view: SourceView): ImportLink[] =>
  [...view.overlay.keys()].flatMap((from) => view.linksFrom(from));

/** Every link to the top level under a key. */
export const linksUnder = (view: SourceView, key: string): ImportLink[] =>
  [...storedLinks(view, key, [TOP_LEVEL]), ...changedLinks(view)]
    .filter(({ keys }) => keys.includes(key))
    .map(ungrouped);

/** The imports of a file, of these names or of the whole. `former` is the view in which a file that is gone from this one still exists. */
export function importersOf(view: SourceView, path: string, names: string[], former: SourceView): ImportLink[] {
  const holder = view.overlay.get(path) === null ? former : view;
  // A key may depend on the text, and the users were written against the old one.
  const own = [...new Set([...holder.keysOf(path), ...(former === holder ? [] : former.keysOf(path))])];
  const wanted = new Set(names);
  const [means, files] = [languageOf(path)?.load()?.means, holder.files(path)];
  const stored = own.flatMap((key) =>
    storedLinks(view, key, names).filter(({ keys }) => keys.find((other) => own.includes(other)) === key),
  );
  // The imports of a file that changes alone matter only to a cycle through itself.
  const changed = view.overlay.size > 1 ? changedLinks(view) : [];
  return [...stored, ...changed.filter(({ keys }) => keys.some((key) => own.includes(key)))]
    .filter(
      (link) =>
        link.from !== path &&
        (link.name === ALL || wanted.has(ALL) || wanted.has(link.name)) &&
        (means ? means(link, path, files) : link.keys[0] === own[0] || holder.resolve(link).includes(path)),
    )
    .map(ungrouped);
}
