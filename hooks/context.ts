import type { Project } from '../gate/base/repo/project.ts';
import { recover } from '../gate/flows/apply/recover.ts';
import type { Caller, Context } from '../gate/record/model/context.ts';
import { policyFor } from '../gate/record/session/session-bounds.ts';
import { hostRules } from './host-rules.ts';

/** Everything that the hook and the CLI work with. An apply that was killed is cleared up before anything reads the tree. */
export function openContext<C extends Caller | null>(project: Project, caller: C): Context & { caller: C } {
  recover(project);
  return { project, policy: policyFor(project, caller), hosts: hostRules, caller };
}
