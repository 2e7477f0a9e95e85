import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { isKnown, isSecret, secret, unknown } from '../core/words.ts';
import { holdsSecret } from './curl.ts';
import { bodyText, forgeRule } from './forge-api.ts';
import { moveBaseline } from './git-files.ts';
import { forgeCarries } from './git-outgoing.ts';
import { logsIn } from './tokens.ts';

const FIELDS = '-f -F --field --raw-field --input';
const VALUED = `${FIELDS} -X --method -H --header -q --jq -t --title --template -R --repo -b --body --body-file --json --hostname`;
const READS = 'list ls view status diff checks watch get trace search browse verify check help version';

function api(call: Invocation): void {
  const options = parseOptions(call.args, VALUED);
  const [, path = ''] = options.operands;
  const fields = options.values(...FIELDS.split(' '));
  const files = [...options.values('--input'), ...fields.flatMap((field) => /^[\w[\]]+=@(.+)/.exec(field)?.[1] ?? [])];
  const body = bodyText(call, fields, files);
  const mutation = /\bmutation\b[^{]{0,500}\{\s*(?:\w+\s*:\s*)?(\w+)/.exec(body)?.[1];
  const posts = path === 'graphql' ? mutation !== undefined : fields.length > 0;
  const method = options.values('-X', '--method').at(-1)?.toUpperCase() ?? (posts ? 'POST' : 'GET');
  const slight = /\/(comments|reactions|labels|assignees|requested_reviewers|reviews|subscription)\b|Comment|Review/;
  // The answer does not hold a token that the request logged in with.
  call.output = unknown('$INPUT');
  if (path.includes('://')) logsIn(call, path, options.values('-H', '--header'));
  const rule = forgeRule(method, path, body);
  if (rule) call.effect(rule, mutation ?? path);
  else if ((method === 'DELETE' || mutation?.startsWith('delete')) && !slight.test(mutation ?? path))
    call.effect('forge.delete', mutation ?? path);
  else if (/\/git\/refs\//.test(path) && fields.includes('force=true')) call.effect('forge.delete', path);
  else if (method !== 'GET' && method !== 'HEAD') call.effect('forge.write', mutation ?? path);
}

const isOn = (call: Invocation, flag: string): boolean =>
  call.args.some((arg) => arg === flag || arg === `${flag}=true`);

function makesPublic(call: Invocation, noun = '', verb = ''): boolean {
  const options = parseOptions(call.args, `${VALUED} --visibility -v -d --desc --description`);
  if (among(noun, 'codespace cs')) return call.args.some((arg) => /^\d+:public$/.test(arg));
  if (!among(noun, 'repo project gist snippet') || !among(verb, 'create new edit update')) return false;
  const short = call.name === 'glab' ? options.has('-P') : noun === 'gist' && options.has('-p');
  const wanted = options.values('--visibility', '-v');
  return short || isOn(call, '--public') || wanted.some((value) => /^public$/i.test(value) || !isKnown(value));
}

/** `gh` and `glab`. */
export const gh: Program = (call) => {
  const options = parseOptions(call.args, VALUED);
  const [noun, verb = 'help', ...rest] = options.operands;
  const target = [call.name, noun, verb, ...rest.slice(0, 1)].join(' ');
  if (noun === 'api') return api(call);
  if (noun === 'auth' && (verb === 'token' || options.has('--show-token'))) {
    call.output = secret(`$(${target})`);
    return call.effect('secrets.read', target);
  }
  if (among(noun, 'search status browse help') || among(verb, READS) || isRehearsal(call.args)) return;
  if (verb === 'checkout' || verb === 'co') return moveBaseline(call, 'git.switch', target);
  if (verb === 'clone' || verb === 'download') return call.reach('incidental');
  if (among(noun, 'auth config alias extension completion')) return call.effect('system.configure', target);
  const uploads = [...rest, ...options.values('--body-file', '-F')];
  if (
    !among(noun, 'secret variable ssh-key gpg-key') &&
    (uploads.some((word) => holdsSecret(call, word)) || [call.setting.stdin, ...call.args].some(isSecret))
  )
    call.effect('secrets.send', target);
  const destroys = /^(delete|remove$|rm$)/.test(verb) && !among(noun, 'cache label');
  const withdraws =
    noun === 'repo' &&
    (among(verb, 'archive transfer') ||
      (verb === 'edit' && options.has('--visibility')) ||
      (verb === 'sync' && options.has('--force')));
  if (verb === 'merge' && isOn(call, '--admin')) call.effect('forge.bypass', `${target} --admin`);
  else if (noun === 'workflow' && verb === 'disable') call.effect('forge.bypass', target);
  else if (makesPublic(call, noun, verb)) call.effect('access.public', target);
  else call.effect(destroys || withdraws ? 'forge.delete' : 'forge.write', target);
  forgeCarries(call, noun, verb, uploads);
  if (verb === 'merge' && options.has('-d', '--delete-branch')) moveBaseline(call, 'git.switch', 'the default branch');
};
