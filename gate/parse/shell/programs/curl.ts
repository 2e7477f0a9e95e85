import type { Invocation, Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { isLocal } from '../core/places.ts';
import { downloaded, isKnown, isSecret } from '../core/words.ts';
import { bodyText, forgeRule, isForgeApi } from './forge-api.ts';
import { carries } from './git-outgoing.ts';
import { carriedBy, leakedToken } from './tokens.ts';

const BODY =
  '-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string -T --upload-file';
const VALUED = `${BODY} -X --request -o --output -H --header -u --user -A --user-agent -e -b --cookie -c -m --max-time -w --write-out \
-x --proxy -D -K -r -E --url --retry --retry-delay --connect-timeout --cacert --cert --key --resolve --proto --output-dir --unix-socket --oauth2-bearer`;

/** Whether sending this file would send a secret, under its own name or as a copy that the command line made. */
export const holdsSecret = (call: Invocation, file: string): boolean =>
  file === '-'
    ? isSecret(call.setting.stdin)
    : call.namesSecret(file) || isSecret(call.classifier.written.get(call.path(file) ?? ''));

interface Body {
  texts: string[];
  files: string[];
  headers?: string[];
  /** The values of options such as `--user`. */
  logins?: string[];
}

/** Grades a request by its method. A server on this machine is the person's own, so nothing has left it. */
export function request(
  call: Invocation,
  method: string,
  url: string,
  { texts, files, headers = [], logins = [] }: Body,
): void {
  const deletes = /^DELETE$/i.test(method);
  const store = /:(9200|5984|6333|8123)\b/.test(url);
  const wipesStore = store && ((deletes && !/\/_(doc|search)\b/.test(url)) || /_delete_by_query/.test(url));
  const sent =
    files.find((file) => holdsSecret(call, file)) ?? leakedToken(call, url, carriedBy(headers, logins, texts));
  const forge = isForgeApi(url) ? forgeRule(method.toUpperCase(), url, bodyText(call, texts, files)) : undefined;
  if (sent !== undefined && !isLocal(url)) call.effect('secrets.send', `${sent === '-' ? 'a secret' : sent} to ${url}`);
  if (wipesStore) call.effect('db.destroy', url);
  else if (isLocal(url) || /^(GET|HEAD|OPTIONS)$/i.test(method)) call.effect('http.read', url);
  else if (forge) call.effect(forge, url);
  else if (deletes || /\bmutation\b[^{]{0,500}\{\s*\w*(delete|destroy)/i.test(texts.join(' ')))
    call.effect('http.delete', url);
  else call.effect('http.send', url);
  const names = files.filter((file) => file !== '-' && isKnown(file));
  if (names.length > 0 && sent === undefined && !isLocal(url)) carries(call, { by: 'upload', names, flags: [] });
  call.output = isLocal(url) ? undefined : downloaded();
}

export const remoteName = (url: string): string => url.replace(/[?#].*/, '').replace(/^.*\//s, '');

export const curl: Program = (call) => {
  const options = parseOptions(call.args, VALUED);
  const texts = options.values(...BODY.split(' '));
  const sends = texts.length > 0 && !options.has('-G', '--get');
  const method = options.values('-X', '--request').at(-1) ?? (sends ? 'POST' : 'GET');
  const named = texts.flatMap((text) => /^(?:[\w.[\]-]*=?)[@<]([^;]+)/.exec(text)?.[1] ?? []);
  const files = [...named, ...options.values('-T', '--upload-file')];
  const urls = [...options.operands, ...options.values('--url')];
  const headers = options
    .values('-H', '--header', '-A', '--user-agent')
    .map((header) => (header === '@-' ? (call.setting.stdin ?? '') : header));
  const logins = options.values('-u', '--user', '--oauth2-bearer', '-b', '--cookie');
  for (const url of urls) request(call, method, url, { texts, files, headers, logins });
  const saved = [
    ...options.values('-o', '--output'),
    ...(options.has('-O', '--remote-name') ? urls.map(remoteName) : []),
  ];
  const there = call.within(options.values('--output-dir')[0]);
  for (const file of saved) if (file !== '-') there.writesText(file, call.output, false, false);
};

/** HTTPie and xh. */
export const httpie: Program = (call) => {
  const options = parseOptions(call.args, '-a --auth -A --auth-type -o --output --session');
  const { operands } = options;
  const named = /^(GET|HEAD|POST|PUT|PATCH|DELETE)$/i.test(operands[0] ?? '');
  const [url = '', ...items] = operands.slice(named ? 1 : 0);
  const headers = items.filter((item) => /^[\w-]+:(?!=)/.test(item));
  const texts = items.filter((item) => !headers.includes(item));
  const files = [...texts.flatMap((text) => /@(.+)/.exec(text)?.[1] ?? []), '-'];
  const posts = texts.some((text) => /^[^:=]*(:?=(?!=)|@)/.test(text)) || call.setting.stdin !== null;
  request(call, named ? (operands[0] ?? '') : posts ? 'POST' : 'GET', url, {
    texts,
    files,
    headers,
    logins: options.values('-a', '--auth'),
  });
};
