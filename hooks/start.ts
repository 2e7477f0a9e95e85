import { explainError } from '../gate/base/errors/errors.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { boundsNote } from '../gate/judge/scope/describe.ts';
import { checkpointStart } from '../gate/record/checkpoint/start.ts';
import type { SessionContext } from '../gate/record/model/context.ts';
import { describeOff } from '../gate/record/policy/local.ts';
import { endLeftScope } from '../gate/record/policy/task-scope.ts';
import { ensureSession, firstTime } from '../gate/record/session/session.ts';
import { noteBounds } from '../gate/record/session/session-bounds.ts';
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
  noteBounds(context, ensureSession(context));
  const aboutPolicy = policyWarnings(context);
  firstTime(context, aboutPolicy);
  const off = policy.off ? [`${describeOff(policy.local)}, so nothing is checked. \`gate on\` turns it back on.`] : [];
  const broken = policy.broken.map(({ message }) => `gate: ${message}`);
  return host.tell(name, {
    // A session that is resumed or compacted may have lost what it was told.
    notes: [
      ...guideFor(context, host),
      ...(policy.bounds && !policy.off && policy.mode !== 'observe' ? [boundsNote(policy.bounds)] : []),
    ],
    warnings: [
      ...off,
      ...endLeftScope(context),
      ...caveatOnce(project, host, caller),
      ...upgradeNotice(context),
      ...broken,
      ...aboutPolicy,
      ...(policy.off ? [] : tryCheckpoint(context)),
    ],
  });
}
