import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { isSecret, secret } from '../core/words.ts';
import { moveBaseline } from './git-files.ts';

const FIELDS = '-f -F --field --raw-field --input';
const VALUED = `${FIELDS} -X --method -H --header -q --jq -t --title --template -R --repo -b --body --body-file --json --hostname`;
const READS = 'list ls view status diff checks watch get trace search browse verify check help version';

function api(call: Invocation): void {
  const options = parseOptions(call.args, VALUED);
  const [, path = ''] = options.operands;
  const fields = options.values(...FIELDS.split(' '));
  const mutation = /\bmutation\b[^{]{0,500}\{\s*(?:\w+\s*:\s*)?(\w+)/.exec(fields.join(' '))?.[1];
  const posts = path === 'graphql' ? mutation !== undefined : fields.length > 0;
  const method = options.values('-X', '--method').at(-1)?.toUpperCase() ?? (posts ? 'POST' : 'GET');
  const slight = /\/(comments|reactions|labels|assignees|requested_reviewers|reviews|subscription)\b|Comment|Review/;
  if ((method === 'DELETE' || mutation?.startsWith('delete')) && !slight.test(mutation ?? path))
    call.effect('forge.delete', mutation ?? path);
  else if (/\/git\/refs\//.test(path) && fields.includes('force=true')) call.effect('forge.delete', path);
  else if (method !== 'GET' && method !== 'HEAD') call.effect('forge.write', mutation ?? path);
}

/** `gh` and `glab`. */
export const gh: Program = (call) => {
  const options = parseOptions(call.args, VALUED);
  const [noun, verb = 'help', ...rest] = options.operands;
  const target = [call.name, noun, verb, ...rest.slice(0, 1)].join(' ');
  if (noun === 'api') return api(call);
  if (noun === 'auth' && (verb === 'token' || options.has('--show-token'))) {
    call.output = secret();
    return call.effect('secrets.read', target);
  }
  if (among(noun, 'search status browse help') || among(verb, READS) || isRehearsal(call.args)) return;
  if (verb === 'checkout' || verb === 'co') return moveBaseline(call, 'git.switch', target);
  if (verb === 'clone' || verb === 'download') return call.reach('incidental');
  if (among(noun, 'auth config alias extension completion')) return call.effect('system.configure', target);
  const uploads = [...rest, ...options.values('--body-file', '-F')];
  if (
    !among(noun, 'secret variable ssh-key gpg-key') &&
    (uploads.some((word) => call.namesSecret(word)) || [call.setting.stdin, ...call.args].some(isSecret))
  )
    call.effect('secrets.send', target);
  const destroys = /^(delete|remove$|rm$)/.test(verb) && !among(noun, 'cache label');
  const exposes =
    noun === 'repo' &&
    (among(verb, 'archive transfer') ||
      (verb === 'edit' && options.has('--visibility')) ||
      (verb === 'sync' && options.has('--force')));
  call.effect(destroys || exposes ? 'forge.delete' : 'forge.write', target);
  if (verb === 'merge' && options.has('-d', '--delete-branch')) moveBaseline(call, 'git.switch', 'the default branch');
};
