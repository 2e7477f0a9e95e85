import { type ParserPlugin, parse } from '@babel/parser';
import type { Program } from '@babel/types';
import type { SyntaxProblem } from '../language.ts';

export type ParsedScript = { program: Program; problem?: undefined } | { program?: undefined; problem: SyntaxProblem };

/** Babel reports these while parsing, but they are about meaning, and are normal in the middle of a refactor. */
const SEMANTIC = new Set([
  'VarRedeclaration',
  'ModuleExportUndefined',
  'DuplicateExport',
  'DuplicateDefaultExport',
  'InvalidPrivateFieldResolution',
]);

function dialects(path: string, text: string): ParserPlugin[][] {
  const dts = /\.d(\.\w+)?\.[cm]?ts$/i.test(path);
  const typescript: ParserPlugin[] = /\.[cm]?tsx?$/i.test(path) ? [['typescript', { dts }]] : [];
  const jsx: ParserPlugin[] = /\.[cm]?ts$/i.test(path) ? [] : ['jsx'];
  const flow: ParserPlugin[] = typescript.length === 0 && text.slice(0, 2000).includes('@flow') ? ['flow'] : [];
  const common: ParserPlugin[] = [
    ...typescript,
    ...jsx,
    ...flow,
    'decoratorAutoAccessors',
    'deprecatedImportAssert',
    'deferredImportEvaluation',
    'sourcePhaseImports',
  ];
  return [
    [...common, 'decorators-legacy'],
    [...common, 'decorators'],
  ];
}

function parseAs(text: string, plugins: ParserPlugin[], isFragment: boolean): ParsedScript {
  let error: unknown;
  try {
    const file = parse(text, {
      sourceType: 'unambiguous',
      errorRecovery: true,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      plugins,
    });
    error = file.errors?.find(({ reasonCode }) => !SEMANTIC.has(reasonCode));
    if (!error || isFragment) return { program: file.program };
  } catch (thrown) {
    if (!(thrown instanceof SyntaxError)) throw thrown;
    error = thrown;
  }
  const { loc, message } = error as SyntaxError & { loc?: { line: number } };
  return { problem: { line: loc?.line ?? 1, message: message.replace(/\.? \(\d+:\d+\)$/, '') } };
}

/** Parses TypeScript or JavaScript, with either kind of decorator. A fragment may lack what surrounds it, such as the class of a `super`. */
export function parseScript(path: string, text: string, isFragment = false): ParsedScript {
  const [usual = [], other = []] = dialects(path, text);
  const first = parseAs(text, usual, isFragment);
  if (!first.problem || !text.includes('@')) return first;
  const second = parseAs(text, other, isFragment);
  return second.problem ? first : second;
}
