import type { Project } from '../../gate/base/repo/project.ts';
import type { Answer } from '../../gate/flows/guard/answer.ts';
import type { HooksOffTest } from '../../gate/parse/shell/core/effect.ts';
import type { WritePlan } from '../../gate/record/model/candidate.ts';
import type { TranscriptFormat } from '../../gate/record/model/transcript.ts';
import type { HookEvent, Reply } from './events.ts';
import type { FindOwnHooks, Registration } from './hook-table.ts';
import type { Message } from './reply.ts';
import type { SalvagedEvent, SalvagedTool } from './salvage.ts';

/** All that the hook knows of one host. A descriptor is built on every call, so it holds only constants and functions. */
export interface Host<Name extends string = string> {
  /** As in `--host`, in the ledger and in JSON. */
  name: Name;
  /** As in messages. */
  title: string;

  /** Whether an event that came with no `--host` is plainly this host's. */
  recognises?(event: unknown): boolean;
  /** Stands in for this descriptor when the event is from another program that runs this host's hooks. */
  guest?(event: unknown): Host | undefined;
  /** Stands in for this descriptor if such an event is this host's. It is used only where this host's own hooks are missing. */
  asGuest?(event: unknown): Host | undefined;
  /** In such a stand-in: what the person must know about it. */
  caveat?: string;
  /** The host's name for the event before a call. */
  beforeEvent: string;
  read(event: unknown): HookEvent;
  /** What can be made out of an event that `read` could not take. */
  salvage(text: string): SalvagedEvent;
  /** What such an event's call would do, if its tool or its fields are peculiar to this host. */
  salvageTool(tool: string | undefined, input: unknown): SalvagedTool | undefined;
  /** The reply before a call. `event` is the host's name for that event. */
  reply(answer: Answer, event: string): Reply;
  /** The reply to any other event. */
  tell(event: string, message: Message): Reply;

  /** Whether the host, in the mode that this event shows and with this project's settings, stops a call to ask the person. */
  canAsk(event: unknown, project: Project): boolean;
  /** Whether a reply at the end of a turn can send the agent back to work. */
  canBlockStop: boolean;
  /** Whether the agent can type into a process that it has started, which no hook sees. */
  canTypeIntoProcess: boolean;
  /** Its events name no turn, so each `prompt` event begins one. */
  turnsByPrompt?: boolean;
  /** It passes nothing on to the agent before a call, so notes wait until after it. */
  notesWait?: boolean;

  settings: SettingsRules;
  shell: HostShell;
  variables: HostVariables;
  guide: GuideFiles;
  mcp?: HostMcp;
  patch?: PatchFormat;
  transcript: TranscriptFormat;
  /** Whether the path is in the host's plan or memory folders. */
  isScratch(absolute: string): boolean;
  /** The same for a path in a transcript, which may be from another machine's home. */
  looksScratch?(absolute: string): boolean;
}

interface SettingsRules {
  /** The settings files that a project can have, relative to its root. */
  projectFiles: string[];
  /** The one that holds the hooks of this clone's install. */
  cloneFile: string;
  /** The folder whose `cloneFile` the host reads, in a session that starts in the folder `started`. */
  cloneFolder(project: Project, started: string): string;
  /** The user's file, if its hooks come before the clone's: gate cannot always tell whether the host runs the clone's. */
  prevailingUserFile?(): string;
  /** The settings in a file of hooks, if that is not plain JSON. Null if the host could not load it. */
  read?(bytes: Buffer | null): Record<string, unknown> | null;
  isSettings(absolute: string): boolean;
  /** How this change to a settings file would keep gate from loading or being trusted, or null if it would not. */
  unhooks(absolute: string, before: Buffer | null, after: Buffer | null, findOwn: FindOwnHooks): string | null;
  /** Whether the host runs these hooks of the file at `path`. Without this, it runs all that it finds. */
  runs?(project: Project, path: string, settings: Record<string, unknown> | null, hooks: Registration[]): boolean;
}

interface HostShell {
  /** The host's own program on PATH. */
  program: string;
  /** The name by which `npx` runs it, if that is another. */
  packageName?: string;
  /** An unrelated program has the same name. */
  hasNamesake?: boolean;
  turnsHooksOff: HooksOffTest;
  /** The file with the person's login, relative to their home. */
  credentials: string;
}

interface HostVariables {
  /** Moves the host's home folder. */
  home: string;
  /** Holds the folder where the session began. */
  projectRoot?: string;
  /** Holds the project's root in each hook that the host runs, if it runs another host's too. */
  guestRoot?: string;
  /** Set in the commands that the agent runs. */
  agentMarks: string[];
  /** Turn hooks off, if the host starts with one of them on. */
  turnOff?: string[];
}

/** Paths are relative to the project's root. */
interface GuideFiles {
  /** The host's file of standing instructions. */
  instructions: string;
  /** Where `gate install --shared` puts the guide as a skill, for a host that needs its own copy. */
  skill?: string;
  /** The committed copy that the host finds by itself, so that the hook need not give the guide. */
  found: string;
}

/** What the host puts in the `_meta` of a call to `gate mcp`. */
interface HostMcp {
  /** The key of the id that the hook's events give the same call. */
  callIdKey: string;
  sandbox?: {
    /** The experimental capability with which a server asks to be told of the sandbox. */
    capability: string;
    /** Refuses a write of these files, if the agent's own shell could not make it. */
    requireWritable(project: Project, meta: Record<string, unknown>, paths: string[]): void;
  };
}

/** A format of the host's own that `gate assess` also takes. */
interface PatchFormat {
  /** What the person calls one, and what the agent does, each with its article. */
  name: string;
  nameForAgent: string;
  /** What it would write, or null if the text is not one. */
  plan(text: string, cwd: string): WritePlan | null;
}
