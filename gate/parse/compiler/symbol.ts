import { ts } from 'ts-morph';
import type { Side } from './side.ts';

/** How many names around an error are looked up before the nearest one has to do. */
const MOST_NAMES = 60;

/** The nodes that hold a position, the innermost first. */
function nodesAt(file: ts.SourceFile, position: number): ts.Node[] {
  const nodes: ts.Node[] = [];
  const enter = (node: ts.Node): boolean => {
    if (position < node.getStart(file) || position >= node.end) return false;
    nodes.unshift(node);
    ts.forEachChild(node, enter);
    return true;
  };
  ts.forEachChild(file, enter);
  return nodes;
}

/** The names in the statement around a position: what is called there first, then the rest from the inside out. */
function namesAround(file: ts.SourceFile, position: number): ts.Node[] {
  const names = new Set<ts.Node>();
  const collect = (node: ts.Node): void => {
    if (names.size >= MOST_NAMES || ts.isBlock(node)) return;
    if (ts.isIdentifier(node)) names.add(node);
    else if (ts.isPropertyAccessExpression(node)) [node.name, node.expression].forEach(collect);
    else ts.forEachChild(node, collect);
  };
  for (const node of nodesAt(file, position)) {
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) collect(node.expression);
    collect(node);
    if (ts.isStatement(node) && !ts.isReturnStatement(node)) break;
  }
  return [...names];
}

/** The name under which a changed file declares what this name stands for, or else declares its type. */
function declaredAs(checker: ts.TypeChecker, name: ts.Node, changed: string[], byType: boolean): string | undefined {
  let symbol = checker.getSymbolAtLocation(name);
  if (byType) {
    const type = checker.getTypeAtLocation(name);
    symbol = type.aliasSymbol ?? type.getSymbol();
  } else if (symbol && symbol.flags & ts.SymbolFlags.Alias) {
    symbol = checker.getAliasedSymbol(symbol);
  }
  const declaration = symbol?.declarations?.find((found) => changed.includes(found.getSourceFile().fileName));
  if (!symbol || !declaration || ts.isSourceFile(declaration) || symbol.name.startsWith('__')) return undefined;
  if (declaration.getSourceFile() === name.getSourceFile()) return undefined;
  const owner = ts.isTypeLiteralNode(declaration.parent) ? declaration.parent.parent : declaration.parent;
  const isType = ts.isClassLike(owner) || ts.isInterfaceDeclaration(owner) || ts.isTypeAliasDeclaration(owner);
  const own = symbol.name === 'default' ? (ts.getNameOfDeclaration(declaration) ?? name).getText() : symbol.name;
  return (isType || ts.isEnumDeclaration(owner)) && owner.name ? `${owner.name.text}.${own}` : own;
}

/**
 * The symbol of the changed files that an error is about, or else the name that it stands on. The side before is asked
 * first where the user's text is the same, since a removed symbol exists only there.
 */
export function symbolAtError(before: Side, after: Side, error: ts.Diagnostic, changed: string[]): string {
  const { file, start = 0 } = error;
  if (!file) return '';
  const path = file.fileName;
  const sides = before.tree.read(path) === file.text ? [before, after] : [after];
  const [innermost] = nodesAt(file, start);
  if (innermost && ts.isStringLiteralLike(innermost) && error.code === 2307) return innermost.text;
  for (const byType of [false, true]) {
    for (const { program } of sides.map((side) => side.compiled(path))) {
      for (const name of namesAround(program.getSourceFile(path) ?? file, start)) {
        const found = declaredAs(program.getTypeChecker(), name, changed, byType);
        if (found) return found;
      }
    }
  }
  return namesAround(file, start)[0]?.getText(file) ?? `TS${error.code}`;
}
