import { isAbsolute, join } from 'node:path';
import { recordOf } from '../../gate/base/text/json.ts';
import { shellWord } from '../../gate/base/text/quote.ts';
import type { FileEdit, ScriptStep, Work } from '../../gate/record/model/transcript.ts';
import { type Operation, PatchError, parsePatch } from '../edits/patch-syntax.ts';
import { diffCounts, labelOf, linesIn, pathOf, stringOf } from '../protocol/transcript-text.ts';
import { cellCalls } from './cell.ts';
import { interceptedPatch } from './tools.ts';

/** An argv is usually a shell and its script. */
function scriptOf(argv: string[]): string {
  const [program = '', ...rest] = argv;
  const shell = /(sh|powershell|cmd)(\.exe)?$/i.test(program) && /^(-l?c|-Command|\/c)$/i.test(rest.at(-2) ?? '');
  return shell ? (rest.at(-1) ?? '') : argv.map(shellWord).join(' ');
}

/** A move is reported at both of its ends. */
function updated(path: string, moveTo: string | null | undefined, lines: string[]): FileEdit[] {
  if (!moveTo) return [{ path, change: 'modified', ...diffCounts(lines) }];
  return [
    { path, change: 'deleted', added: 0, removed: 0 },
    { path: moveTo, change: 'created', ...diffCounts(lines), cosmetic: false },
  ];
}

function editsOf(operation: Operation): FileEdit[] {
  const { path } = operation;
  if (operation.type === 'add')
    return [{ path, change: 'created', added: linesIn(operation.content).length, removed: 0, replaces: true }];
  if (operation.type === 'delete') return [{ path, change: 'deleted', added: 0, removed: 0 }];
  const lines = operation.chunks.flatMap((chunk) => chunk.lines.map(({ mark, text }) => mark + text));
  return updated(path, operation.moveTo, lines);
}

function patchWork(patch: string, folder = '.'): Work {
  try {
    const files = parsePatch(patch).flatMap(editsOf);
    const placed = (path: string): string => (isAbsolute(path) ? path : join(folder, path));
    return { type: 'files', files: files.map((file) => ({ ...file, path: placed(pathOf(file.path) ?? '') })) };
  } catch (error) {
    if (error instanceof PatchError) return { type: 'other' };
    throw error;
  }
}

export function commandWork(given: unknown): Work | null {
  const argv = Array.isArray(given) ? given.map(labelOf) : null;
  if (argv?.[0] === 'apply_patch') return patchWork(argv[1] ?? '');
  const command = argv ? scriptOf(argv) : stringOf(given);
  if (command === undefined) return null;
  const inner = interceptedPatch(command);
  const dialect = /(powershell|pwsh)(\.exe)?$/i.test(argv?.[0] ?? '') ? 'powershell' : undefined;
  return inner ? patchWork(inner.patch, inner.folder) : { type: 'command', command, dialect };
}

/** What a call of a tool does. Null for one that should do something and does not say what. */
export function stepOf(name: string, input: unknown): ScriptStep | null {
  const args = recordOf(input);
  const text = stringOf(input) ?? stringOf(args.input);
  let work: Work | null = { type: 'other' };
  if (/^(exec_command|(local_)?shell|shell_command|container\.exec)$/.test(name)) {
    work = commandWork(args.cmd ?? args.command);
  } else if (name === 'apply_patch') {
    work = text === undefined ? null : patchWork(text);
  } else if (name === 'write_stdin') {
    work = { type: 'typing', process: labelOf(args.session_id), text: stringOf(args.chars) ?? '' };
  } else if (name === 'exec' && text !== undefined) {
    const steps = cellCalls(text).map((call) => stepOf(call.name, call.argument));
    work = { type: 'script', steps: steps.map((step) => step ?? { work: { type: 'other' } }) };
  } else if (name.startsWith('mcp__')) {
    work = { type: 'tool', name, input };
  }
  return work && { work, cwd: pathOf(args.workdir ?? args.working_directory) };
}

/** The files of a FileChange item or a `patch_apply_end` event. */
export function changedFiles(changes: unknown): FileEdit[] {
  return Object.entries(recordOf(changes))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, change]): FileEdit[] => {
      const { type, content, unified_diff, move_path } = recordOf(change);
      const path = pathOf(name) ?? '';
      if (type === 'add')
        return [{ path, change: 'created', added: linesIn(content).length, removed: 0, replaces: true }];
      if (type === 'delete') return [{ path, change: 'deleted', added: 0, removed: linesIn(content).length }];
      return updated(path, pathOf(move_path), linesIn(stringOf(unified_diff)?.replace(/^--- .*\n\+\+\+ .*\n/, '')));
    });
}
