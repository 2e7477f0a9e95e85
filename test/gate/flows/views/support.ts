import { openProject } from '../../../../gate/base/repo/project.ts';
import { openSource } from '../../../../gate/flows/views/source.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';

/** What the views see of a repository now. */
export const sourceOf = (app) => openSource(openProject(app.root), hostRules);
