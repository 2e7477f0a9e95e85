import { join } from 'node:path';
import type { Project } from '../gate/base/repo/project.ts';
import { readText } from '../gate/base/state/disk.ts';
import { isRecord, tryJson } from '../gate/base/text/json.ts';
import { isNewer, VERSION } from '../gate/base/version.ts';
import { boundsNote } from '../gate/judge/scope/describe.ts';
import type { Caller, Context, SessionContext } from '../gate/record/model/context.ts';
import { finding } from '../gate/record/model/finding.ts';
import { addFindings, firstTime, type Session } from '../gate/record/session/session.ts';
import { noteBounds } from '../gate/record/session/session-bounds.ts';
import { openContext } from './context.ts';
import type { Host } from './protocol/host.ts';
import { ORIGIN, RUNTIME, userFolder } from './protocol/installs.ts';

/** Things about the policy that the person should hear once. */
export function policyWarnings({ policy }: Context): string[] {
  const unapproved = policy.unapproved.map(
    ({ path, ways }) =>
      `${path} was changed during an agent's call and ${ways.join('; ')}. That is not in force until it is approved: see \`gate pending\`.`,
  );
  return [...policy.warnings, ...unapproved].map((warning) => `gate: ${warning}`);
}

/** The bounds, for the agent, unless it has been told them. */
export const boundsNews = (context: SessionContext, session: Session): string[] =>
  noteBounds(context, session) && context.policy.mode !== 'observe' ? [boundsNote(context.policy.bounds)] : [];

/** The hook runs from a copy, which an upgrade of the package leaves as it was. */
export function upgradeNotice({ project }: Context): string[] {
  const manifests = [
    join(project.root, 'node_modules', 'gate-hook', 'package.json'),
    readText(join(__dirname, ORIGIN)),
  ];
  const flag = __dirname === join(userFolder(), RUNTIME) ? ' --user' : '';
  for (const path of manifests) {
    const manifest = path ? tryJson(readText(path) ?? '') : undefined;
    if (isRecord(manifest) && typeof manifest.version === 'string' && isNewer(manifest.version, VERSION)) {
      return [
        `gate: the hook is version ${VERSION}, older than the installed package (${manifest.version}). Run \`npx gate install${flag}\` to update it.`,
      ];
    }
  }
  return [];
}

/** A host may show no warning, so this one goes into the session's report too. */
export function caveatOnce(project: Project, { caveat }: Host, caller: Caller): string[] {
  if (!caveat) return [];
  const context = openContext(project, caller);
  if (context.policy.off || firstTime(context, [caveat]).length === 0) return [];
  addFindings(context, [finding('not checked', caveat)]);
  return [`gate: ${caveat}`];
}
