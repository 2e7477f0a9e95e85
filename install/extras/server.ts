import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import { withSlashes } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { isRecord } from '../../gate/base/text/json.ts';
import { claudeHome } from '../../hooks/claude/settings.ts';
import { codexHome } from '../../hooks/codex/settings.ts';
import { canonical, type Level } from '../../hooks/protocol/hook-table.ts';
import type { HostName } from '../../hooks/protocol/host.ts';
import { mainRoot, RUNTIME } from '../../hooks/protocol/installs.ts';
import { type InstallTarget, installFolderOf } from '../files/targets.ts';
import { linkedRoots } from '../files/worktrees.ts';
import { type Extra, readExtra, UNCHANGED } from './extra.ts';
import { JSON_SERVERS } from './server-json.ts';
import { TOML_SERVERS } from './server-toml.ts';

export type Server = { command: string; args: string[] } & Record<string, unknown>;

/** How one host's files hold the server named `gate`. `file` is for errors. */
export interface ServerFile {
  /** What a new entry has besides its command. From then on these are the person's to change. */
  defaults: Record<string, unknown>;
  read(text: string, file: string): unknown;
  put(text: string, server: Server, file: string): string;
  take(text: string, file: string): string[];
}

const FORMATS: Record<HostName, ServerFile> = { claude: JSON_SERVERS, codex: TOML_SERVERS };

export const serverFile = (host: HostName): string => (host === 'claude' ? '.mcp.json' : '.codex/config.toml');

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
export type Author = Level | 'person' | 'other';

function authorOf(entry: unknown, at: Level): Author | undefined {
  if (entry === undefined) return undefined;
  const line = isRecord(entry) ? [entry.command, entry.args].flat().join(' ') : '';
  if (/^git -c alias\.gate-mcp=/.test(line)) return 'shared';
  if (/^node .*\/gate\/([^/]+\/)?runtime\/cli\.cjs mcp$/.test(line)) return at === 'user' ? 'user' : 'clone';
  return /(\bgate(-hook)?(@\S+|\.cmd)?|cli\.cjs) mcp\b/.test(line) ? 'person' : 'other';
}

/** Neither host looks in the main worktree for a linked one's servers, so a clone's entry goes into each. */
export function serverTargets(project: Project, host: HostName, level: Level): InstallTarget[] {
  if (level === 'user') {
    const claude = join(process.env.CLAUDE_CONFIG_DIR ? claudeHome() : homedir(), '.claude.json');
    const path = host === 'claude' ? claude : join(codexHome(), 'config.toml');
    return [{ host, level, path, file: path }];
  }
  return [...new Set([mainRoot(project), ...linkedRoots(project)])].map((root) => {
    const path = join(root, serverFile(host));
    return { host, level, path, file: nameOf(project, path) };
  });
}

export function serverIn(target: InstallTarget, text = readExtra(target).text): { entry: Server; author?: Author } {
  // Someone who never asked for the server must not be stopped by a fault in a file of their own.
  const entry = text.includes('gate') ? FORMATS[target.host].read(text, target.file) : undefined;
  return { entry: entry as Server, author: authorOf(entry, target.level) };
}

export const startsAs = (entry: Server, { command, args }: Server): boolean =>
  canonical([entry.command, entry.args]) === canonical([command, args]);

export function serverExtra(project: Project, target: InstallTarget): Extra {
  const { host, level, file } = target;
  const format = FORMATS[host];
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
