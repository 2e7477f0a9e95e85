import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { describeOldNode, installingNode, isOldNode, NODE_FIX } from '../../hooks/old-node.ts';
import { RUNTIME } from '../../hooks/protocol/installs.ts';
import { type Check, check } from '../protocol/check.ts';

function versionOnPath(): string | undefined {
  // Windows would look in the repository first if it started there.
  const cwd = process.platform === 'win32' ? homeFolder() : undefined;
  const { stdout } = spawnSync('node', ['--version'], { cwd, encoding: 'utf8', timeout: 10_000 });
  return /^v(\d\S*)/.exec(stdout ?? '')?.[1];
}

/** What is wrong with the Node that the hook of the install in `folder` would get from a host with this PATH. */
export function examineNode(folder: string, command: string): Check[] {
  const [version, spare] = [versionOnPath(), installingNode(join(folder, RUNTIME))];
  const found = (status: Check['status'], detail: string): Check[] => [check('node', status, detail)];
  if (version && !isOldNode(version))
    return spare
      ? []
      : found('warn', `gate has no Node to fall back on if a host's PATH has none. Run \`${command}\`.`);
  const cause = version ? describeOldNode(version, 'the node on PATH') : 'there is no node on PATH';
  // No command means "or else" to all the shells that a host may use on Windows.
  return spare && (version || process.platform !== 'win32')
    ? found('warn', `${cause}. The hook starts ${spare} instead.`)
    : found('fail', `${cause}, so the hook blocks every write and command. ${NODE_FIX}`);
}
