import { parse, TomlError } from 'smol-toml';
import type { DataProblems } from '../language.ts';

export function tomlProblems(text: string): DataProblems {
  try {
    parse(text, { integersAsBigInt: 'asNeeded' });
    return {};
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    if (error.message.includes('excessively nested')) throw new RangeError('nested too deeply');
    const message = error.message.replace(/^Invalid TOML document: |\n[\s\S]*/g, '');
    return { error: { line: error.line, message } };
  }
}
