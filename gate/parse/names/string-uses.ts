import type { Occurrence } from './occurrences.ts';

const LIST_CHARS = 4000;

/**
 * Whether a string looks a name up, which no index of the code shows. A string that only repeats the name, as a test's title does,
 * is not one.
 */
export function isLookup({ at, lead, trail }: Occurrence, family: string, text: string): boolean {
  // `println!("{NAME}")`
  if (family === 'rs' && /"[^"]*(?<!\{)\{$/.test(lead) && /^(\}|:[^\s}:]*\})/.test(trail)) return true;
  if (!/^['"]/.test(trail)) return false;
  // `patch("shop.cart.name")`, and `spyOn(cart, 'name')` or `getattr(cart, "name")`
  if (/['"](\w+(\.|::?))+$|(spyOn|stub|spy|attr|\.object)\([\w$.]+, ?['"]$/.test(lead)) return true;
  if (!/['"]$/.test(lead)) return false;
  // `#[serde(default = "name")]`
  if (family === 'rs') return /#\[.*= ?"$/.test(lead) && !/\b(rename|alias|name|feature|tag) ?= ?"$/.test(lead);
  return family === 'py' && /\b__all__\b[^=\n]*= ?[[(][^\])]*$/.test(text.slice(Math.max(0, at - LIST_CHARS), at));
}
