import { Composer, type CST, type Document, isScalar, Lexer, Parser, visit, type YAMLError } from 'yaml';
import { lineAt } from '../../../base/text/line-numbers.ts';
import type { DataProblems, SyntaxProblem } from '../language.ts';

const MAX_DEPTH = 200;
const MAX_RETRIES = 30;
/** How much text all the retries together may read. */
const RETRY_CHARS = 200_000;
const DEEP_INDENT = 80;
/** What a tag means, and whether a comment needs a space before it, is for the file's own reader to say. */
const isReadersChoice = (code: string, message: string): boolean =>
  code === 'TAG_RESOLVE_FAILED' || message.startsWith('Comments must be separated');

/** The library recurses, and Node aborts if it has to compile a regular expression at the end of its stack. */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH) throw new RangeError('nested too deeply');
  }
  yield* parser.end();
}

export function isYamlTooDeep(text: string): boolean {
  try {
    for (const _ of tokensOf(text));
    return false;
  } catch (error) {
    if (error instanceof RangeError) return true;
    throw error;
  }
}

/** Every document of a text. The library's own check for repeated keys compares each with all the others, so it is off. */
export const parseYaml = (text: string): Document.Parsed[] => [
  ...new Composer({ uniqueKeys: false, logLevel: 'silent' }).compose(tokensOf(text)),
];

/** The first repeated key, or alias of no anchor. */
function doubtIn(text: string, documents: Document.Parsed[]): SyntaxProblem | undefined {
  let doubt: SyntaxProblem | undefined;
  const add = (offset: number | undefined, message: string): void => {
    doubt ??= { line: lineAt(text, offset ?? 0), message };
  };
  const anchors = new Set<string | undefined>();
  for (const document of documents)
    visit(document, {
      Alias(_, { source, range }) {
        if (!anchors.has(source)) add(range?.[0], `no anchor is named ${source}`);
      },
      Value: (_, { anchor }) => void anchors.add(anchor),
      Map(_, { anchor, items }) {
        anchors.add(anchor);
        const seen = new Set<unknown>();
        for (const { key } of items)
          if (isScalar(key) && key.source !== '<<' && seen.size === seen.add(key.value).size)
            add(key.range?.[0], `the key ${key.source} is repeated`);
      },
    });
  return doubt;
}

const firstError = (documents: Document.Parsed[]): YAMLError | undefined =>
  documents.flatMap(({ errors }) => errors).find(({ code, message }) => !isReadersChoice(code, message));

/** libyaml and its ports let a line inside brackets or quotes start in any column, so such lines are indented and read again. */
function parsesOnceIndented(original: string, first: YAMLError): boolean {
  let [text, error]: [string, YAMLError | undefined] = [original, first];
  for (let left = Math.min(MAX_RETRIES, RETRY_CHARS / text.length); error && left >= 1; left--) {
    if (!/sufficiently indented|^Missing closing .quote/.test(error.message)) return false;
    const [at] = error.pos;
    const start = text.lastIndexOf('\n', at - 1) + 1;
    const next = text.slice(start, at).trim() === '' ? start : text.indexOf('\n', at) + 1;
    if (next === 0) return false;
    text = text.slice(0, next) + text.slice(next).replace(/\S/, `${' '.repeat(DEEP_INDENT)}$&`);
    error = firstError(parseYaml(text));
  }
  return !error;
}

export function yamlProblems(text: string): DataProblems {
  const documents = parseYaml(text);
  const error = firstError(documents);
  if (!error) return { doubt: doubtIn(text, documents) };
  if (parsesOnceIndented(text, error)) return {};
  const message = error.message.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
  return { error: { line: lineAt(text, error.pos[0]), message } };
}
