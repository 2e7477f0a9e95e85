import type { Project } from '../../gate/base/repo/project.ts';
import type { HostName } from '../../hooks/hosts.ts';
import type { EntryKind, Level, Registration } from '../../hooks/protocol/hook-table.ts';
import type { Host } from '../../hooks/protocol/host.ts';
import type { Check } from './check.ts';

/** A host's descriptor, with what `gate install`, `gate uninstall` and `gate doctor` need besides. */
export interface HostInstaller extends Host<HostName> {
  /** It is installed for by default even where it is not on PATH, as with an editor's own copy. */
  always?: boolean;
  hooks: HookSetup;
  /** Absent if gate does not register its MCP server with this host. */
  server?: ServerSetup;
  doctor: HostChecks;
  /** What the person is told after the hooks are installed, after the server is, and after the hooks are removed. */
  notices: { installed?: string; serverInstalled?: string; uninstalled?: string };
}

interface HookSetup {
  /** The file that a team commits, relative to the root. It may be the clone's own file. */
  sharedFile: string;
  /** The absolute path of the file for all of this user's repositories. */
  userFile(): string;
  /** gate's group of hooks for each event. */
  groups(project: Project, level: Level): Record<string, Group>;
  /** The entry that runs a command for an event, if it is not in the usual form. */
  handler?(event: string, command: string, kind: EntryKind): Record<string, unknown>;
  /** How the files are read and written, if they are not plain JSON. */
  format?: SettingsFormat;
  /** A new linked worktree has no hooks until `gate install` is run again. */
  inEachWorktree?: boolean;
  /** Throws if the host would not load hooks that were added to these settings. */
  requireLoadable?(settings: Record<string, unknown>, file: string): void;
  /** How long to give a running session to load hooks that were just written. Absent if it reads them only at its start. */
  reloadMs?: number;
  /** Folders that linked worktrees lack, and need before the host runs hooks in them. */
  missingWorktreeFolders?(project: Project): string[];
}

export interface ServerSetup {
  /** The file with a project's MCP servers, relative to the root. */
  projectFile: string;
  userFile(): string;
  format: ServerFile;
  /** Whether the person has turned the project's server off, somewhere other than in its entry. */
  isDeclined?(project: Project): boolean;
}

interface HostChecks {
  /** The host's tool for commands, and whether a reply denies a call, if those are not the usual ones. */
  canary?: { tool?: string; denies?(reply: Record<string, unknown>): boolean };
  /** The versions that brought something that gate relies on, oldest first, and what goes wrong before each. */
  needs: { version: string; before: string }[];
  /** Faults in one file that has gate's hooks. */
  examineFile?(project: Project, level: Level, file: string, settings: Record<string, unknown>): Check[];
  /** Faults in the host's other settings. */
  examineSettings?(project: Project): Check[];
  /** For a host that runs only the hooks that the person has reviewed. */
  examineTrust?(project: Project, path: string, hooks: Registration[]): TrustCheck;
}

export type TrustCheck = Omit<Check, 'name'> & {
  /** The host's own word for it, which `gate doctor --json` gives. */
  state: string;
  /** Other entries of gate's were trusted. */
  lapsed?: boolean;
  /** A session can start here without these hooks, and the host says nothing of it. */
  skipsSilently?: boolean;
};

export type HostSettings = Record<string, unknown> & { hooks?: Record<string, unknown[]> };

/** `file` is for errors, and `like` is the file as it was. */
export interface SettingsFormat {
  parse(bytes: Buffer | null, file: string): HostSettings;
  print(settings: HostSettings, like: Buffer | null): string;
}

export interface Group {
  matcher?: string;
  hooks: Record<string, unknown>[];
}

export type Server = { command: string; args: string[] } & Record<string, unknown>;

/** How one host's files hold the server named `gate`. `file` is for errors. */
export interface ServerFile {
  /** What a new entry has besides its command. From then on these are the person's to change. */
  defaults: Record<string, unknown>;
  read(text: string, file: string): unknown;
  put(text: string, server: Server, file: string): string;
  take(text: string, file: string): string[];
}
