import { isAbsolute } from 'node:path';
import type { Work } from '../../gate/record/model/transcript.ts';
import { diffCounts, type Fields, labelOf, markedLines, pathOf, recordsOf } from '../protocol/transcript-text.ts';
import { dialectOf, runsShell, WRITE_TOOLS, worktreeRemoval } from './tools.ts';

/** A transcript that was anonymised for sharing can have lost the start of its folder, and of every path with it. */
export function pathIn(line: Fields, value: unknown): string | undefined {
  const path = pathOf(value);
  return path && !isAbsolute(path) && !isAbsolute(pathOf(line.cwd) ?? '/') ? `/${path}` : path;
}

const linesOfEdit = ({ old_string, new_string, content, new_source }: Fields): string[] =>
  markedLines(old_string, new_string ?? content ?? new_source);

/** Null for a call that should do something and does not say what. */
export function workOf(line: Fields, name: string, input: Fields): Work | null {
  if (runsShell(name, input))
    return typeof input.command === 'string'
      ? { type: 'command', command: input.command, dialect: dialectOf(name) }
      : null;
  if (name.startsWith('mcp__') || name === 'WebFetch') return { type: 'tool', name, input };
  const removal = name === 'ExitWorktree' && worktreeRemoval(input, pathIn(line, line.cwd) ?? '.');
  if (removal) return { type: 'command', command: removal };
  if (!WRITE_TOOLS.includes(name)) return { type: 'other' };
  const path = pathIn(line, input.file_path ?? input.notebook_path);
  if (!path) return null;
  const lines = Array.isArray(input.edits) ? recordsOf(input.edits).flatMap(linesOfEdit) : linesOfEdit(input);
  const change = name === 'Write' || input.old_string === '' ? 'created' : 'modified';
  return { type: 'files', files: [{ path, change, ...diffCounts(lines), replaces: name === 'Write' || undefined }] };
}

/** What the host says that it wrote, which may not be what the call asked for. */
export function writtenWork(line: Fields, { filePath, structuredPatch, type, content }: Fields): Work | undefined {
  const path = pathIn(line, filePath);
  if (!path || !Array.isArray(structuredPatch)) return undefined;
  if (type === 'create')
    return { type: 'files', files: [{ path, change: 'created', ...diffCounts(linesOfEdit({ content })) }] };
  const lines = recordsOf(structuredPatch).flatMap((hunk) =>
    Array.isArray(hunk.lines) ? hunk.lines.map(labelOf) : [],
  );
  const replaces = type === 'update' || undefined;
  return { type: 'files', files: [{ path, change: 'modified', ...diffCounts(lines), replaces }] };
}
