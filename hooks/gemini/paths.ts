import { isAbsolute, resolve } from 'node:path';
import { statOf } from '../../gate/base/state/disk.ts';

// Gemini CLI mends a path before it writes: it drops NULs and a leading `@`, decodes `%20` and the like, and searches the
// workspace for a file to edit that is not where the call says.

function isEncoded(path: string): boolean {
  try {
    return decodeURIComponent(path) !== path;
  } catch {
    return false;
  }
}

/** The file that a call names. In plan mode a relative path is taken from the folder of plans, which only its file shows. */
export function targetOf(cwd: string, path: string, mustExist: boolean): string {
  const plain = path.replaceAll('\0', '');
  const plan = resolve(process.env.GEMINI_PLANS_DIR || cwd, plain);
  return mustExist && !statOf(resolve(cwd, plain)) && statOf(plan) ? plan : resolve(cwd, plain);
}

/** Why the host may write another file than that one. */
export function unclearPath(cwd: string, path: string, mustExist: boolean): string | undefined {
  if (path.includes('\0') || path.startsWith('file://') || isEncoded(path)) return 'Gemini CLI decodes its path first';
  const [first = ''] = path.split(/[\\/]/);
  if (first === '@' || (first.startsWith('@') && !statOf(resolve(cwd, first))))
    return 'Gemini CLI drops the @ that its path starts with';
  return mustExist && !isAbsolute(path) && !statOf(targetOf(cwd, path, true))
    ? 'there is no such file here, and Gemini CLI would search for one of that name'
    : undefined;
}
