import type { ts } from 'ts-morph';
import type { Side } from './side.ts';

/** `emit` with the argument by which `tsc --incremental` asks for declarations whatever the config says. */
type Emit = (
  file: ts.SourceFile,
  write: ts.WriteFileCallback,
  cancel: undefined,
  declarationsOnly: true,
  transformers: undefined,
  forced: true,
) => ts.EmitResult;

/** The file's declarations with every inferred type written out, or undefined where the compiler cannot write them. */
function surfaceOf(side: Side, file: string): string | undefined {
  const { program } = side.compiled(file);
  const source = program.getSourceFile(file);
  if (!source || source.isDeclarationFile) return undefined;
  let surface: string | undefined;
  const keep: ts.WriteFileCallback = (name, text) => {
    if (/\.d\.[cm]?ts$/.test(name)) surface = text;
  };
  const { diagnostics } = (program.emit as Emit)(source, keep, undefined, true, undefined, true);
  return diagnostics.length === 0 ? surface : undefined;
}

/** The test by which `tsc --incremental` spares a file's dependents. */
export function sameSurface(before: Side, after: Side, file: string): boolean {
  const now = surfaceOf(after, file);
  return now !== undefined && now === surfaceOf(before, file);
}
