import { isatty } from 'node:tty';
import type { Project } from '../gate/base/repo/project.ts';
import { openCalls } from '../gate/record/authorship/open-calls.ts';
import { ALL_HOSTS } from './hosts.ts';

/** A variable that is set here, and that a host sets in the commands that it runs. */
export const hostMark = (): string | undefined =>
  ALL_HOSTS.flatMap(({ variables }) => variables.agentMarks).find((name) => process.env[name]);

/**
 * Why this process is taken for an agent's, or null if it is the person's. An agent can clear its environment, but the hook has
 * then still seen the command begin. At a terminal, only a command that names `verb` counts: the person may work beside the agent.
 */
export function signOfAgent(project: Project, verb: string): string | null {
  const mark = hostMark();
  if (mark) return `${mark} is set`;
  const running = openCalls(project).some(
    (call) => call.kind === 'command' && (!isatty(0) || call.label.includes(verb)),
  );
  return running ? "an agent's command is running" : null;
}
