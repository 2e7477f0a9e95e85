import type { Effect } from '../../parse/shell/core/effect.ts';
import { type Aftermath, endedInFailure, type GradedAction, type SharedAs } from './aftermath.ts';

/** What `gh` and `glab` print when the server, or they themselves, refuse. */
const REFUSED =
  /^(X |GraphQL: |HTTP [45]\d\d|gh: .*\(HTTP [45]\d\d\)|.*\b(create|update|edit) failed: |failed to (create|update)|a pull request for branch .* already exists|aborted: |unknown (flag|command|shorthand)|could not add |no pull requests found|To get started with GitHub CLI|error connecting to )/m;
const LINK = /^(?:.*"html_url": ?")?https?:\/\/\S+\/(pull|issues|merge_requests)\/(\d+)(#[\w-]+)?/gm;

const NOUNS: Record<string, string> = { pr: 'pull request', mr: 'merge request', issue: 'issue' };
const VERBS: Record<string, string> = {
  create: 'opened',
  new: 'opened',
  comment: 'commented on',
  note: 'commented on',
  edit: 'edited',
  update: 'edited',
  ready: 'edited',
};

/** The words for a write that only opens, edits or comments on a pull request or an issue. */
function routineWrite({
  target,
  command = '',
}: Pick<GradedAction, 'target' | 'command'>): { verb: string; noun: string; name?: string } | null {
  const [, noun = '', typed = '', operand = ''] = /^(?:gh|glab) (pr|mr|issue) (\w+) ?(.*)/.exec(target) ?? [];
  const comments = typed === 'review' && /\s(-c|--comment)\b/.test(command);
  const verb = comments ? 'commented on' : Object.hasOwn(VERBS, typed) ? VERBS[typed] : undefined;
  if (noun) return verb ? { verb, noun: NOUNS[noun] ?? noun, name: /(?:^#?|\/)(\d+)$/.exec(operand)?.[1] } : null;

  // The same through the API, or an MCP tool.
  const words = target.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
  if (
    /(?<![a-z])(delete|remove|merge(?!.request)|close)(?![a-z])/.test(words) ||
    /(-X|--method)[ =]?DELETE/i.test(command)
  )
    return null;
  const about = /pull|review/.test(words) ? NOUNS.pr : /merge.request/.test(words) ? NOUNS.mr : NOUNS.issue;
  const name = /\/(?:pulls|issues|merge_requests)\/(\d+)/.exec(words)?.[1];
  const named = { noun: about ?? '', name };
  if (/(pull|issue|merge.request).*(comment|repl(y|ies)|notes?)|^add_comment$|review_thread/.test(words))
    return { verb: 'commented on', ...named };
  if (/\/(pulls|issues|merge_requests)\/\d+$/.test(words))
    return /\b(title|body|description)=/.test(command) && !/\bstate/.test(command)
      ? { verb: 'edited', ...named }
      : null;
  return /\/(pulls|issues|merge_requests)$|create_(pull_request|merge_request|issue)$/.test(words)
    ? { verb: 'opened', ...named }
    : null;
}

export function opensPullRequest(effect: Effect): boolean {
  const write = effect.rule === 'forge.write' || effect.rule === 'mcp.write' ? routineWrite(effect) : null;
  return write?.verb === 'opened' && write.noun !== 'issue';
}

function sharedAs(action: GradedAction, { others, result }: Aftermath): SharedAs | null {
  const write = routineWrite(action);
  if (!write) return null;
  const { verb, noun, name } = write;
  const printed = [...(result?.output.matchAll(LINK) ?? [])]
    .filter(([, kind, , anchor]) => (kind === 'issues') === (noun === 'issue') && (verb === 'opened') === !anchor)
    .map(([, , number = '']) => number);
  const alike = others.filter(({ target }) => target === action.target).length;
  // What else a call prints, such as a list of pull requests, is no part of this write.
  const names = action.repeated || printed.length === alike + 1 ? printed : [];
  return { did: `${verb} ${noun}`, names: name ? [name] : names };
}

/** Grades a write to GitHub or GitLab by what it was and by how it went. */
export function gradedForgeWrite(action: GradedAction, aftermath: Aftermath): GradedAction {
  const output = aftermath.result?.output ?? '';
  const alone = !action.repeated && !aftermath.others.some(({ rule }) => rule.startsWith('forge.'));
  const refused = alone && REFUSED.test(output) && aftermath.effect?.outgoing?.by !== 'push';
  // `gh pr merge` can fail after the merge, while it tidies the local branch.
  const failed = endedInFailure(aftermath) && !/ merge\b/.test(action.target);
  const proven = action.outcome === 'succeeded' && aftermath.effect?.link.decisive;
  if (!proven && (refused || failed) && !new RegExp(LINK).test(output.replace(/already exists:\s+\S+/, '')))
    return { ...action, outcome: 'failed' };
  const shared = action.rule === 'forge.write' || action.rule === 'mcp.write' ? sharedAs(action, aftermath) : null;
  if (!shared) return action;
  // Only the server's answer can have given the number of what was opened.
  const opened = shared.did.startsWith('opened') && shared.names.length > 0;
  return { ...action, routine: true, shared, outcome: opened ? 'succeeded' : action.outcome };
}
