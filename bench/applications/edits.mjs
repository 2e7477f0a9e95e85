import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const SUFFIX = 'Renamed';
const GENERATED = ['.nuxt/imports.d.ts', '.nuxt/types/imports.d.ts', '.nuxt/types/nitro-imports.d.ts'];

/** A component's scripts, at the offsets where they stand. */
const scriptsOf = (text) =>
  text.replace(/(<script\b(?:"[^"]*"|[^>"])*>)([\s\S]*?)(?=<\/script>)|[^\n]/g, (all, tag, code) =>
    tag === undefined ? ' ' : ' '.repeat(all.length - code.length) + code,
  );

/** The members of a class, an interface, an enum, or an object or its type, also where one call wraps the object. */
function membersOf(ts, node) {
  let value = node.initializer ?? node.type;
  while (value && (ts.isAsExpression(value) || ts.isSatisfiesExpression(value))) value = value.expression;
  if (value && ts.isCallExpression(value)) [value] = value.arguments;
  const members = node.members ?? (ts.isFunctionDeclaration(node) ? [] : (value?.members ?? value?.properties)) ?? [];
  return members.filter((member) => !ts.isShorthandPropertyAssignment(member));
}

/** Each edit is one insertion, in the declaration alone: a suffix to its name, or a required parameter. */
function editsOf(ts, node, owner) {
  if (!node.name || !(ts.isIdentifier(node.name) || ts.isPrivateIdentifier(node.name))) return [];
  const name = node.name.text;
  const symbol = owner ? `${owner}.${name}` : name;
  const { parameters } = node.initializer ?? node;
  const canTakeMore =
    parameters &&
    /[(\s]/.test(node.getSourceFile().text[parameters.pos - 1]) &&
    !parameters.some((one) => one.questionToken || one.initializer || one.dotDotDotToken) &&
    !(ts.isAccessor(node) || (parameters.length === 1 && node.getSourceFile().text[parameters.pos - 1] !== '('));
  const comma = parameters?.length > 0 && !parameters.hasTrailingComma ? ', ' : '';
  const parameter = `addedTo${name.replace('#', '')}`;
  const common = { name, symbol, key: ts.isObjectLiteralExpression(node.parent) ? node.name.getStart() : undefined };
  return [
    { ...common, kind: 'rename', at: node.name.end, insert: SUFFIX },
    ...(canTakeMore
      ? [{ ...common, kind: 're-sign', at: parameters.end, parameter, insert: `${comma}${parameter}: number` }]
      : []),
    ...(owner ? [] : membersOf(ts, node).flatMap((member) => editsOf(ts, member, name))),
  ];
}

/** Every edit to a top-level declaration of these files or to a member of one, exported or not, in a seeded order. */
export function seededEdits(ts, root, paths, seed) {
  const edits = paths.flatMap((path) => {
    const text = readFileSync(join(root, path), 'utf8');
    const source = ts.createSourceFile(
      path,
      path.endsWith('.vue') ? scriptsOf(text) : text,
      ts.ScriptTarget.Latest,
      true,
    );
    return source.statements
      .flatMap((statement) => statement.declarationList?.declarations ?? statement)
      .flatMap((node) => editsOf(ts, node))
      .map((edit) => ({ ...edit, path, id: `${edit.kind} ${path}#${edit.symbol}` }));
  });
  const rank = ({ id }) => createHash('sha256').update(`${seed} ${id}`).digest('hex');
  const ranked = new Map(edits.map((edit) => [rank(edit), edit]));
  return [...ranked.keys()].sort().map((key) => ranked.get(key));
}

export const applied = (text, { at, insert }) => text.slice(0, at) + insert + text.slice(at);

/** The declarations of auto-imports after a rename, as `nuxt prepare` would write them before a type check. */
function regenerated(text, { path, name }) {
  const module = `/${path.replace(/(\/index)?\.\w+$/, '')}`;
  const renamed = (line) =>
    [`${module}'`, `${module}/index'`].some((end) => line.includes(end))
      ? line.replace(/(?<![\w$/-])[\w$]+(?![\w$/-])/g, (word) => (word === name ? word + SUFFIX : word))
      : line;
  return text.split('\n').map(renamed).join('\n');
}

/** The new text of each file that these edits change. */
export function textsAfter(root, edits) {
  const generated = GENERATED.filter((file) => existsSync(join(root, file)));
  const texts = new Map();
  const textOf = (path) => texts.get(path) ?? readFileSync(join(root, path), 'utf8');
  for (const edit of edits.toSorted((a, b) => b.at - a.at)) {
    texts.set(edit.path, applied(textOf(edit.path), edit));
    if (edit.kind === 'rename' && edit.symbol === edit.name)
      for (const file of generated) texts.set(file, regenerated(textOf(file), edit));
  }
  return texts;
}
