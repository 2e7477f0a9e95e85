import type { Invocation } from '../core/invocation.ts';
import type { EffectRuleId } from '../core/rules.ts';
import { textToRun } from '../core/script-file.ts';
import { plain } from '../core/words.ts';

/** The text of a request: its fields, and the files or the input that it sends. */
export const bodyText = (call: Invocation, texts: string[], files: string[]): string =>
  plain(
    [...texts, ...files.map((file) => (file === '-' ? call.setting.stdin : textToRun(call, file)) ?? '')].join(' '),
  );

/** Whether a body sets a field, as `name=value`, in JSON or in GraphQL. */
const sets = (body: string, name: string, value: string): boolean =>
  new RegExp(String.raw`\b(${name})\\?["'\]]?\s*:?[:=]\s*\\?["']?(${value})\b`, 'i').test(body);

function bypasses(method: string, path: string, body: string): boolean {
  if (
    /\b((delete|update)(BranchProtectionRule|RepositoryRuleset)|dismissPullRequestReview|branchRule(Delete|Update))\s*\(/.test(
      body,
    )
  )
    return true;
  const protection =
    /\/(branches\/.+\/(protection|unprotect)|rulesets|protected_(branches|tags|environments)|approval_rules|push_rule|external_status_checks)(\/|$)/;
  // A POST adds a rule or a check. Any other write replaces what was there, and gate cannot see what that was.
  if (protection.test(path)) return method !== 'POST' || /\/restrictions\//.test(path);
  if (/\/(statuses\/|check-runs|status_check_responses)/.test(path))
    return sets(body, 'state|conclusion|status', 'success|neutral|skipped|passed');
  if (path.endsWith('/actions/permissions')) return sets(body, 'enabled', 'false');
  return (
    /\/(dismissals|workflows\/[^/]+\/disable)$/.test(path) ||
    sets(body, String.raw`only_allow_merge_if_\w+`, 'false') ||
    sets(body, 'approvals_required|approvals_before_merge', '0')
  );
}

function makesPublic(method: string, path: string, body: string): boolean {
  const creates = method === 'POST' && /\/(user\/repos|orgs\/[^/]+\/repos|repos\/[^/]+\/[^/]+\/generate)$/.test(path);
  // GitHub makes a new repository public unless it is told otherwise.
  if (creates) return !sets(body, 'private', 'true') && !sets(body, 'visibility', 'private|internal');
  if (
    path.endsWith('/graphql') &&
    !/\b(createRepository|cloneTemplateRepository|createSnippet|updateSnippet)\b/.test(body)
  )
    return false;
  const owns =
    /\/(graphql|gists|repos\/[^/]+\/[^/]+|(projects|groups|snippets)(\/[^/]+)?|projects\/[^/]+\/(fork|snippets(\/\d+)?))$/;
  return (
    owns.test(path) &&
    (sets(body, 'visibility(Level)?', 'public') || sets(body, 'private', 'false') || sets(body, 'public', 'true'))
  );
}

/** The rule for a request to GitHub's or GitLab's API, if it lifts a branch's protection or makes something public. */
export function forgeRule(method: string, url: string, body: string): EffectRuleId | undefined {
  const [address = '', query = ''] = plain(url).split('?');
  const path = `/${address}`.replace(/\/$/, '');
  if (/^(GET|HEAD|OPTIONS)$/.test(method)) return undefined;
  if (bypasses(method, path, `${body} ${query}`)) return 'forge.bypass';
  return makesPublic(method, path, `${body} ${query}`) ? 'access.public' : undefined;
}

export const isForgeApi = (url: string): boolean =>
  /\bapi\.github\.com\b|\/api\/(v[34]\/(repos|user|orgs|gists|projects|groups|snippets)\b|graphql)|(GITHUB_API|CI_API_V4)_URL/.test(
    url,
  );
