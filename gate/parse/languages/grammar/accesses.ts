import { lineCounter } from '../../../base/text/line-numbers.ts';
import { callReader } from '../calls.ts';
import { blank, codeOnly } from '../lexical.ts';
import type { Site } from '../outline.ts';

/** The arguments in code that starts just inside a call's parenthesis. What cannot be counted stands as a spread. */
function callIn(code: string, hasKeywords: boolean): Pick<Site, 'args' | 'keywords'> {
  const [args, keywords]: [string[], string[]] = [[], []];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of code.matchAll(
    /\w<|::<|\blambda\b|\bfor\b|\|(?<=(?:^|,)\s*(?:move )?\|)|[()[\]{},]/g,
  )) {
    if ('([{'.includes(token)) depth++;
    else if (depth > 0) depth -= Number(')]}'.includes(token));
    // The commas of type arguments, and those between a closure's parameters, separate no arguments.
    else if (token !== ',' && token !== ')') break;
    else {
      const argument = code.slice(start, index).trim();
      const keyword = hasKeywords ? /^(?:(\w+)\s*=(?!=)|\*\*)/.exec(argument) : null;
      if (keyword) keywords.push(keyword[1] ?? '...');
      else if (argument.endsWith('...') || (hasKeywords && argument.startsWith('*'))) args.push('...');
      else if (argument !== '') args.push(/^"[^"]*"$/.test(argument) ? 'string' : '');
      if (token === ')') return keywords.length > 0 ? { args, keywords } : { args };
      start = index + 1;
    }
  }
  return { args: [...args, '...'], keywords: hasKeywords ? ['...'] : undefined };
}

/** Every place that reads or calls a member of this name. It is found in the text, as parsing each user would take seconds. */
export function accesses(extension: string, text: string, member: string): Site[] {
  const name = member.replace(/\W/g, '\\$&');
  const pattern = new RegExp(`(?<!\\.)\\.(\\s*)${name}(?![\\w\\u0080-\\uffff])(\\()?`, 'g');
  if (text.search(pattern) === -1) return [];
  const code = codeOnly(`.${extension}`, text).replace(/^[ \t]*(from|import|package) [\w. ]+/gm, blank);
  const callAt = callReader(code, (inside) => callIn(inside, extension === 'py'));
  const lineAt = lineCounter(text);
  // A class that defines the member means its own by `self`.
  const isOwn = extension === 'py' && new RegExp(`\\bdef ${name}\\(|\\bself\\.${name}(: .*)? = `).test(code);
  const others = [...code.matchAll(pattern)].filter(
    ({ index }) => !isOwn || !/\bself$/.test(code.slice(Math.max(0, index - 5), index)),
  );
  return others.map(({ 0: found, 2: call, index }) => {
    const end = index + found.length;
    const how = call ? callAt(end) : {};
    return { line: lineAt(end), member, via: 'value', ...how };
  });
}
