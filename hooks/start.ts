import { explainError } from '../gate/base/errors/errors.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { checkpointStart } from '../gate/record/checkpoint/start.ts';
import type { SessionContext } from '../gate/record/model/context.ts';
import { describeOff } from '../gate/record/policy/local.ts';
import { ensureSession, firstTime } from '../gate/record/session/session.ts';
import { openContext } from './context.ts';
import { guideFor } from './guide.ts';
import { caveatOnce, policyWarnings, upgradeNotice } from './notices.ts';
import type { HookEvent, Reply } from './protocol/events.ts';
import type { Host } from './protocol/host.ts';

function tryCheckpoint(context: SessionContext): string[] {
  try {
    checkpointStart(context);
    return [];
  } catch (error) {
    return [`gate could not take the starting checkpoint: ${explainError(error)}`];
  }
}

export function start(project: Project, host: Host, { name, caller }: HookEvent): Reply {
  const context = openContext(project, caller);
  const { policy } = context;
  ensureSession(context);
  const aboutPolicy = policyWarnings(context);
  firstTime(context, aboutPolicy);
  const off = policy.off ? [`${describeOff(policy.local)}, so nothing is checked. \`gate on\` turns it back on.`] : [];
  const broken = policy.broken.map(({ message }) => `gate: ${message}`);
  return host.tell(name, {
    notes: guideFor(context, host),
    warnings: [
      ...off,
      ...caveatOnce(project, host, caller),
      ...upgradeNotice(context),
      ...broken,
      ...aboutPolicy,
      ...(policy.off ? [] : tryCheckpoint(context)),
    ],
  });
}
