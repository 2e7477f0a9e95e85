import { Refusal } from '../../gate/base/errors/errors.ts';
import { tempFolder } from '../../gate/base/repo/home.ts';
import { inside, realPath } from '../../gate/base/repo/paths.ts';
import { absoluteOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { isRecord } from '../../gate/base/text/json.ts';
import { listed } from '../../gate/base/text/printable.ts';

// Codex starts MCP servers outside its sandbox, and describes the sandbox with each call to a server that asks.
// `apply` keeps to it, so that the tool writes nothing that the agent's own shell could not.

export const SANDBOX_META = 'codex/sandbox-state-meta';

const at = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);

/** Undefined for a kind of entry that gate does not know. */
function folderOf(entry: unknown): string | undefined {
  const special: Record<string, string> = { root: '/', slash_tmp: '/tmp', tmpdir: tempFolder() };
  const path = at(entry, 'path', 'path') ?? special[String(at(entry, 'path', 'value', 'kind'))];
  return typeof path === 'string' ? realPath(path) : undefined;
}

function mayWrite(entries: unknown[], absolute: string): boolean {
  const rules = entries.map((entry) => ({ folder: folderOf(entry), access: at(entry, 'access') }));
  const unknown = rules.some(({ folder, access }) => folder === undefined && access !== 'write' && access !== 'read');
  // The nearest folder decides, and of two entries for one folder the sterner.
  const [nearest] = rules
    .flatMap(({ folder, access }) =>
      folder && inside(folder, absolute) !== null ? { folder, writes: access === 'write' } : [],
    )
    .sort((a, b) => b.folder.length - a.folder.length || Number(a.writes) - Number(b.writes));
  return !unknown && nearest?.writes === true;
}

export function requireSandboxAllows(project: Project, meta: Record<string, unknown>, paths: string[]): void {
  const files = at(meta, SANDBOX_META, 'permissionProfile', 'file_system');
  if (!isRecord(files) || files.type === 'unrestricted') return;
  const entries = Array.isArray(files.entries) ? files.entries : [];
  const closed = paths.filter((path) => !mayWrite(entries, absoluteOf(project, path)));
  if (closed.length > 0)
    throw new Refusal(
      `Codex's sandbox does not let this session write ${listed(closed)}`,
      'Make the same change with apply_patch, for which Codex can ask the person.',
    );
}
