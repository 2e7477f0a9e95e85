import { join } from 'node:path';
import { readText } from '../gate/base/state/disk.ts';
import type { SessionContext } from '../gate/record/model/context.ts';
import type { Host } from './protocol/host.ts';

/** All that an agent needs to know. It is in every session's context, so it stays under 300 words. */
export const GUIDE = `gate checks your writes and commands in this repository. Work as usual: it is silent about ordinary work, and each hold names its way out. Run it as \`gate\` (or \`npx gate\`), or use its MCP tools of the same names.

Before you change shared code, \`gate explore QUERY\` takes a symbol, a path or a few words, and gives past lessons, definitions, callers and tests.

What each decision means:

- \`proceed\`: it lands. Update any broken uses that it lists before you finish.
- \`inspect_first\`: check the facts given. If the change is still right, send it again.
- \`test_first\`: run the named tests, then send it again.
- \`revise_safer\`: fix the syntax, or make a smaller, backward-compatible change.
- \`ask_human\`, or a confirmation: only the person can approve it. Tell them its id and go on with other work.
- \`reject\`: it is out of bounds, or the person said no. Take another route.

Submit a change across files, such as a rename, as one candidate, so that it is judged whole:

1. Give \`gate assess\` one unified diff, in a heredoc. It also takes \`{"files": [{"path": P, "content": TEXT}, {"path": P, "delete": true}]}\`.
2. On \`proceed\`, run \`gate apply ID\`. It writes all of the files or none.

In strict mode every write must be assessed first. A denied one is stored: run \`gate assess ID\`, then send the same call again.

A hold is the person's rule, so do not work round it or loosen it. Say that tests pass only if you ran them after your last edit; gate checks that when you finish.`;

/** It marks the copies that `gate install --shared` writes. */
export const GUIDE_MARK = '<!-- gate:begin (`gate install --shared` rewrites this block) -->';

/** The guide for SessionStart, unless nothing would be held or the host finds it in the repository. */
export function guideFor({ project, policy }: SessionContext, host: Host): string[] {
  if (policy.off || policy.mode === 'observe') return [];
  try {
    return readText(join(project.root, host.guide.found))?.includes(GUIDE_MARK) ? [] : [GUIDE];
  } catch {
    return [GUIDE];
  }
}
