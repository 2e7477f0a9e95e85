import { join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { withSlashes } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { linkedRoots } from '../../gate/base/repo/project.ts';
import { isRecord } from '../../gate/base/text/json.ts';
import { canonical, type Level } from '../../hooks/protocol/hook-table.ts';
import { mainRoot, RUNTIME } from '../../hooks/protocol/installs.ts';
import { type InstallTarget, installFolderOf } from '../files/targets.ts';
import type { HostInstaller, Server, ServerSetup } from '../protocol/installer.ts';
import { type Extra, readExtra, UNCHANGED } from './extra.ts';

export type ServerTarget = InstallTarget & { server: ServerSetup };

/** A committed entry names no machine. git finds the clone's runtime, and has an sh to do it with on Windows too. */
export function serverFor(project: Project, level: Level): Server {
  if (level !== 'shared')
    return { command: 'node', args: [withSlashes(join(installFolderOf(project, level), RUNTIME, 'cli.cjs')), 'mcp'] };
  const steps = [
    `cli="$(git rev-parse --git-common-dir)/gate/${RUNTIME}/cli.cjs"`,
    'test -f "$cli" && exec node "$cli" mcp',
    'echo gate is not installed in this clone: run gate install >&2',
    'exit 1',
  ];
  return { command: 'git', args: ['-c', `alias.gate-mcp=!${steps.join('; ')}`, 'gate-mcp'] };
}

/** `person`: it starts `gate mcp`, in a way that they wrote. `other`: it is some other program. */
type Author = Level | 'person' | 'other';

function authorOf(entry: unknown, at: Level): Author | undefined {
  if (entry === undefined) return undefined;
  const line = isRecord(entry) ? [entry.command, entry.args].flat().join(' ') : '';
  if (/^git -c alias\.gate-mcp=/.test(line)) return 'shared';
  if (/^node .*\/gate\/([^/]+\/)?runtime\/cli\.cjs mcp$/.test(line)) return at === 'user' ? 'user' : 'clone';
  return /(\bgate(-hook)?(@\S+|\.cmd)?|cli\.cjs) mcp\b/.test(line) ? 'person' : 'other';
}

/** No host looks in the main worktree for a linked one's servers, so a clone's entry goes into each. */
export function serverTargets(project: Project, host: HostInstaller, level: Level): ServerTarget[] {
  const { server } = host;
  if (!server) return [];
  if (level === 'user') {
    const path = server.userFile();
    return [{ host, server, level, path, file: path }];
  }
  return [...new Set([mainRoot(project), ...linkedRoots(project)])].map((root) => {
    const path = join(root, server.projectFile);
    return { host, server, level, path, file: nameOf(project, path) };
  });
}

export function serverIn(target: ServerTarget, text = readExtra(target).text): { entry: Server; author?: Author } {
  // Someone who never asked for the server must not be stopped by a fault in a file of their own.
  const entry = text.includes('gate') ? target.server.format.read(text, target.file) : undefined;
  return { entry: entry as Server, author: authorOf(entry, target.level) };
}

export const startsAs = (entry: Server, { command, args }: Server): boolean =>
  canonical([entry.command, entry.args]) === canonical([command, args]);

export function serverExtra(project: Project, target: ServerTarget): Extra {
  const { level, file } = target;
  const { format } = target.server;
  return {
    ...target,
    kind: 'mcp',
    add(text) {
      const entry = format.read(text, file) as Server | undefined;
      const author = authorOf(entry, level);
      if (author === 'other')
        throw new InputError(`${file} has another MCP server named gate`, `Rename it and try again. ${UNCHANGED}`);
      // The team's entry runs this clone's runtime, so a teammate's install leaves the committed file alone.
      if (author === 'person' || (author === 'shared' && level !== 'shared')) return text;
      const wanted = serverFor(project, level);
      if (entry && startsAs(entry, wanted)) return text;
      return format.put(text, { ...wanted, ...(entry ?? format.defaults), ...wanted }, file);
    },
    remove(text) {
      if (!/runtime\/cli\.cjs/.test(text)) return [];
      const { author } = serverIn(target, text);
      return author === level || author === 'clone' ? format.take(text, file) : [];
    },
  };
}
