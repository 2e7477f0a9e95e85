import { isRecord } from '../../base/text/json.ts';
import { parseJsonFile } from '../../base/text/jsonc.ts';
import { parseBounds } from '../../record/policy/bounds.ts';
import type { Derived } from './derive.ts';

/**
 * New bounds on top of an existing file, which must be readable. Its forbidden areas stay, unless they came from a document
 * that was just read again. So do its budget and other keys, and its task when the new bounds name no editable path.
 */
export function updatedBounds(text: string, name: string, derived: Derived): Derived {
  parseBounds(text, name);
  const old = parseJsonFile(text, name) as Partial<Derived>;
  const reread = new Set(derived.sources.map(({ file }) => file));
  const oldSources = Array.isArray(old.sources) ? old.sources.filter(isRecord) : [];
  const stale = oldSources
    .filter(({ file, bound }) => reread.has(file) && bound === 'forbidden')
    .map(({ path }) => path);
  const newTask = derived.editable_paths.length > 0;
  const { branch, task_files, editable_paths } = newTask ? derived : old;
  const kept = (old.forbidden_areas ?? []).filter((path) => !stale.includes(path));
  return {
    ...old,
    branch,
    editable_paths: editable_paths ?? [],
    forbidden_areas: [...new Set([...kept, ...derived.forbidden_areas])],
    task_files,
    sources: [
      ...oldSources.filter(({ file, bound }) => (bound === 'forbidden' ? !reread.has(file) : !newTask)),
      ...derived.sources,
    ],
  };
}
