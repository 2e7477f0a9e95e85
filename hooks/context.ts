import { recover } from '../gate/candidate/recover.ts';
import type { Caller, Context } from '../gate/context.ts';
import { loadPolicy } from '../gate/policy/policy.ts';
import type { Project } from '../gate/project/project.ts';
import { hostRules } from './host-rules.ts';

/** Everything that the hook and the CLI work with. An apply that was killed is cleared up before anything reads the tree. */
export function openContext<C extends Caller | null>(project: Project, caller: C): Context & { caller: C } {
  recover(project);
  return { project, policy: loadPolicy(project), hosts: hostRules, caller };
}
