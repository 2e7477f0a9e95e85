import { expect, test } from 'vitest';
import { sharedPhrases } from '../../../../gate/flows/report/render.ts';
import { isIrreversible } from '../../../../gate/judge/command/aftermath.ts';
import { graded } from '../../../../gate/judge/command/graded.ts';
import { actionsOf, classifyIn } from '../../../../gate/judge/transcript/actions.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';
import { folder } from '../../../support/repo.ts';

/** What the report makes of one call: its irreversible rules, then its `Shared` words. No command is run. */
function reading(line, status, output, { root = '/srv/app', branch = 'feat/a' } = {}) {
  const scene = { root, home: '/home/dev', hosts: hostRules.shell, known: new Map() };
  Object.assign(scene, { isScratch: (path) => path.startsWith('/tmp/') });
  const [work, result] = [
    { type: 'command', command: line },
    { status, output },
  ];
  const origin = { event_index: 1, line: 1, call_id: 'c', turn_id: null };
  const isGrave = ({ reversibility }) => reversibility === 'irreversible';
  const effects = classifyIn(scene, work, root).effects.filter(isGrave);
  const actions = actionsOf({ origin, at: 0, cwd: root, work }, result, scene)
    .filter(isGrave)
    .map((action, at) => {
      const others = effects.filter((_, index) => index !== at);
      return graded(action, scene, { effect: effects[at], others, line, result, branch });
    });
  const rules = actions.filter(isIrreversible).map(({ rule, repeated, via }) => [rule, repeated && 'looped', via]);
  return [...rules.map((words) => words.filter(Boolean).join(' ')), ...sharedPhrases(actions)].join('; ');
}

const sent = (ref, url = 'github.com:o/r.git') => `To ${url}\n${ref}\n`;
const PR = 'https://github.com/o/r/pull/12\n';
const BODY = `--title t --body "$(cat <<'EOF'\ntext\nEOF\n)"`;

test.each([
  ['git push', 'succeeded', sent('   1a2b3c4..5d6e7f8  feat/b -> feat/b'), 'pushed feat/b'],
  ['git push -q', 'succeeded', '', 'pushed feat/a'],
  ['git push -qu origin HEAD', 'succeeded', '', 'pushed feat/a'],
  ['git switch -c fix && git push -q origin HEAD', 'succeeded', '', 'pushed fix'],
  ['git push --force-with-lease', 'succeeded', sent(' + 1a2b3c4...5d6e7f8 x -> x (forced update)'), 'force-pushed x'],
  ['git push --force origin feat/a', 'succeeded', '', 'git.push-force'],
  ['git push', 'succeeded', sent('   1a2b3c4..5d6e7f8  feat/a -> main'), 'git.push'],
  ['git push -q origin feat/a:master', 'succeeded', '', 'git.push'],
  ['git push -q origin release/2.1', 'succeeded', '', 'git.push'],
  ['git push origin beta', 'succeeded', sent(' * [new tag]         beta -> beta'), 'git.push'],
  ['git push -q --tags', 'succeeded', '', 'git.push'],
  ['git -C ../other push -q', 'succeeded', '', 'git.push'],
  ['git push -q origin a && git push -q origin main', 'succeeded', '', 'git.push; pushed a'],

  ['git push origin main 2>&1', 'succeeded', 'Everything up-to-date\n', ''],
  ['git push origin a; git push -q origin main', 'succeeded', 'Everything up-to-date\n', 'git.push; pushed a'],
  ['git add x && git commit -m x && git push origin main', 'failed', 'The following paths are ignored', ''],
  ['git push origin main && npm test', 'failed', '1 failed', 'git.push'],
  ['git push origin main', 'succeeded', sent(' * [new branch] main -> main', '/tmp/t/r.git'), ''],
  ['cd $(mktemp -d) && git init && git remote add origin ../r.git && git push -q origin main', 'succeeded', '', ''],
  ['cd /tmp/clone && git push origin main', 'succeeded', sent('   1a2b3c4..5d6e7f8  main -> main'), 'git.push'],
  ['git push /srv/git/r.git main', 'succeeded', '', 'git.push'],

  [`gh pr create ${BODY}`, 'succeeded', PR, 'opened pull request 12'],
  ['git push -q && gh pr create --fill >/dev/null', 'succeeded', '', 'pushed feat/a; opened a pull request'],
  ['gh issue comment 7 -b hi', 'succeeded', '', 'commented on issue 7'],
  ['gh api repos/o/r/pulls/3/comments/9/replies -f body=hi', 'succeeded', '{}', 'commented on pull request 3'],
  ['glab mr create --fill', 'succeeded', 'https://gitlab.com/o/r/-/merge_requests/4', 'opened merge request 4'],
  [`gh pr create ${BODY}`, 'failed', `a pull request for branch "a" into branch "main" already exists:\n${PR}`, ''],
  ['gh pr create --fill 2>&1 | tail -1', 'succeeded', 'pull request create failed: GraphQL: No commits', ''],
  ['gh pr merge 12 --squash -d', 'failed', 'X Pull request o/r#12 is not mergeable', ''],
  ['gh pr merge 12 --squash -d', 'failed', "failed to run git: fatal: 'main' is already used", 'forge.write'],
  ['gh api -X PATCH repos/o/r/pulls/3 -f body=x', 'succeeded', '{}', 'edited pull request 3'],
  ['gh api -X PATCH repos/o/r/pulls/3 -f state=closed', 'succeeded', '{}', 'forge.write'],
  ['gh pr merge 12', 'succeeded', '', 'forge.write'],
  ['gh pr review 12 --approve', 'succeeded', '', 'forge.write'],
  ['gh issue close 7', 'succeeded', '', 'forge.write'],
  ['gh release create v1', 'succeeded', '', 'forge.write'],
  ['gh api -X PUT repos/o/r/pulls/3/merge', 'succeeded', '{}', 'forge.write'],

  ['for n in a b c; do gh issue comment 7 -b $n; done', 'succeeded', '', 'commented on issue 7 (3 times)'],
  [
    'for t in $(cat titles); do gh issue create -t $t; done',
    'succeeded',
    'https://github.com/o/r/issues/1\nhttps://github.com/o/r/issues/2\n',
    'opened 2 issues: 1, 2',
  ],
  ['while read n; do gh issue close $n; done < ids', 'succeeded', '', 'forge.write looped'],
  ['cat ids | xargs -n1 gh issue close', 'succeeded', '', 'forge.write looped'],

  ['cd api && curl -d a=1 https://example.com', 'failed', 'curl: (6) Could not resolve host', ''],
  ['cd infra && terraform apply | tail', 'succeeded', 'bash: terraform: command not found', ''],
  ['terraform init && terraform apply', 'failed', 'Error: creating the second of two', 'infra.apply'],
])('%j (%s, %j) reads as %j', (line, status, output, expected) => expect(reading(line, status, output)).toBe(expected));

test('a bare push from the default branch is not routine', () => {
  expect(reading('git push -q', 'succeeded', '', { branch: 'main' })).toBe('git.push');
  const { root } = folder({
    '.git/HEAD': 'ref: refs/heads/live\n',
    '.git/objects/x': '',
    '.git/refs/remotes/origin/HEAD': 'ref: refs/remotes/origin/live\n',
  });
  expect(reading('git push -q', 'succeeded', '', { root, branch: 'live' })).toBe('git.push');
});

test('a deploy is seen through its task runner', () => {
  const scripts = {
    ship: 'wrangler deploy',
    site: 'vercel --prod',
    deploy: 'node scripts/up.js',
    'deploy:check': 'node scripts/up.js --check',
    'deploy:help': 'echo see the wiki',
  };
  const { root } = folder({ 'package.json': { scripts }, Makefile: 'deploy:\n\tsome-tool\n' });
  const lines = [
    ...Object.keys(scripts).map((name) => `npm run ${name}`),
    'npm run deploy -- --dry-run',
    'make deploy',
  ];
  expect(lines.map((line) => reading(line, 'succeeded', '', { root }))).toEqual([
    'cloud.change npm run ship',
    'cloud.change npm run site',
    'cloud.change',
    '',
    '',
    '',
    'cloud.change',
  ]);
});
