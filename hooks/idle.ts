import { existsSync, realpathSync } from 'node:fs';

/** The ids that are their own file names. */
const PLAIN = /^\w[\w-]{0,99}$/;

/** The state folder of the ordinary clone that holds a folder. Null for a linked worktree, or wherever gate has no state. */
function plainState(folder: string): string | null {
  for (let dir = realpathSync.native(folder); dir.includes('/'); dir = dir.slice(0, dir.lastIndexOf('/'))) {
    if (existsSync(`${dir}/.git`)) return existsSync(`${dir}/.git/gate`) ? `${dir}/.git/gate` : null;
  }
  return null;
}

/**
 * Whether this is a PostToolUse of a call that gate is not following, which about half of them are. The launcher asks before it
 * loads anything. In any doubt the answer is no, and the hook finds out properly.
 */
export function isIdle(text: string): boolean {
  if (!text.includes('"PostToolUse"')) return false;
  try {
    const {
      hook_event_name: name,
      session_id: session,
      tool_use_id: id,
      cwd,
      parent_tool_use_id: parent,
    } = JSON.parse(text);
    if (
      name !== 'PostToolUse' ||
      parent ||
      ![session, id].every((part) => typeof part === 'string' && PLAIN.test(part))
    )
      return false;
    // A session whose `cwd` has left its project is known only there, and is not idle by this test.
    return [...new Set([cwd, process.cwd()])].every((folder) => {
      const state = plainState(folder);
      return (
        state !== null &&
        existsSync(`${state}/sessions/${session}/session.json`) &&
        !existsSync(`${state}/calls/${session}.${id}.json`)
      );
    });
  } catch {
    return false;
  }
}
