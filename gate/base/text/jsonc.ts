import type { ParseError } from 'jsonc-parser';
import { InputError } from '../errors/errors.ts';
import { requireNoNul } from './decode.ts';
import { nestsTooDeeply, TOO_DEEP, tryJson } from './json.ts';

interface JsonProblem {
  line: number;
  message: string;
}

/** As much of the value as can be read, and the first problem. `loose` allows comments and trailing commas. */
export function readJson(text: string, loose: boolean): { value: unknown; problem?: JsonProblem } {
  const strict = tryJson(text);
  if (strict !== undefined) return { value: strict };
  const { getNodeValue, parseTree, printParseErrorCode } = require('jsonc-parser') as typeof import('jsonc-parser');
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    // The library's `parse` would make a `__proto__` key the prototype. The clone has ordinary objects, as from JSON.parse.
    const tree = parseTree(text, errors, { allowTrailingComma: loose, disallowComments: !loose });
    value = tree && structuredClone(getNodeValue(tree));
  } catch {
    return { value, problem: { line: 1, message: TOO_DEEP } };
  }
  const [first] = errors;
  if (!first) return loose ? { value } : { value, problem: { line: 1, message: 'invalid character' } };
  const message = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  return { value, problem: { line: text.slice(0, first.offset).split('\n').length, message: message.toLowerCase() } };
}

/** JSON that a person wrote. `name` is how they know the file. */
export function parseJsonFile(text: string, name: string, loose = true): unknown {
  const { value, problem } = readJson(text, loose);
  if (problem?.message === TOO_DEEP || nestsTooDeeply(value))
    throw new InputError(`${name} ${TOO_DEEP}`, 'Flatten it, or close its brackets.');
  if (!problem) return value;
  requireNoNul(text, name);
  if (text.trim() === '') throw new InputError(`${name} is empty`, 'Put a JSON object in it, or delete it.');
  throw new InputError(`${name} is not valid JSON: ${problem.message} on line ${problem.line}`, 'Correct that line.');
}
