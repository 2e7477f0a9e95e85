import { isLocal } from '../core/places.ts';
import { knownStart, unknown } from '../core/words.ts';
import { argumentsAt, type Code, evaluate } from './code.ts';
import { request } from './curl.ts';

const LIBRARIES =
  /\b(requests|httpx|aiohttp|urllib3?|http\.client|pycurl|fetch|axios|got|ky|superagent|undici|Net::HTTP|HTTP|HTTParty|Faraday|RestClient|Excon|Guzzle\w*|Http|curl_init|stream_context_create|LWP|XMLHttpRequest)\b/;
const CLIENT = /^\$?(\w*(client|session|api|conn|connection|http)|s|c|ua)$/i;

const isUrl = (text: string): boolean => /^https?:\/\//i.test(text);

/** Whether `receiver.delete(…)` is a request, and not a removal from a map or a database, or a server's route. */
function isRequest(code: Code, receiver: string, [first = '', second = '']: string[]): boolean {
  const target = evaluate(code, first.replace(/^url\s*=\s*/, ''));
  if (/=>|^(async|function)\b/.test(second)) return false;
  const imported = new RegExp(String.raw`\bimport\s+([\w.]+)\s+as\s+${receiver.replace(/\W/g, '')}\b`).exec(
    code.text,
  )?.[1];
  if (LIBRARIES.test(imported ?? receiver)) return true;
  const made = (code.assignments.get(receiver) ?? []).map((start) => argumentsAt(code, start)[0] ?? '');
  const opened = new RegExp(String.raw`\bwith\s+([\w.]+)\(.*\sas\s+${receiver.replace(/\W/g, '')}\b`).exec(
    code.text,
  )?.[1];
  if ([...made, opened ?? ''].some((maker) => LIBRARIES.test(maker.split('(')[0] ?? ''))) return true;
  return CLIENT.test(receiver) && (isUrl(target) || (made.length === 0 && target.startsWith('/')));
}

/** The arguments of the calls that send a DELETE. */
function deletingCalls(code: Code): string[][] {
  const { text, strings } = code;
  const named = [
    ...text.matchAll(
      /(?<![\w$])(\$?\w+)(?:(?:::UserAgent)?(?:\.|->)(?:new|Session|Client))?(?:\([^()]*\)\)?)?(?:\.|->|::)delete\b\s*\(?\s*/g,
    ),
  ].flatMap((match) => {
    const args = argumentsAt(code, match.index + match[0].length);
    const required = /^require\(§(\d+)/.exec(match[0])?.[1];
    return isRequest(code, strings[Number(required)] ?? match[1] ?? '', args) ? [args] : [];
  });
  const imports = /\bfrom\s+(requests|httpx)\s+import\b/.test(text);
  const built = [...text.matchAll(imports ? /(?<![\w.]|def )delete\(/g : /\bHTTP::Delete\.new\s*\(?/g)].map((match) =>
    argumentsAt(code, match.index + match[0].length),
  );
  const spelled = [...text.matchAll(/§(\d+)|:delete\b/g)].flatMap(({ 0: whole, 1: number, index }) => {
    if (number !== undefined && !/^delete$/i.test(strings[Number(number)] ?? '')) return [];
    const before = text.slice(Math.max(0, index - 300), index);
    const key = strings[Number(/§(\d+)\s*(:|=>)\s*$/.exec(before)?.[1] ?? -1)];
    const isMethod =
      /(\bmethod\s*(:|=>?)|get_method\s*=\s*lambda\s*:|CUSTOMREQUEST\s*(,|=>)|\b(request|open|Request\.new)\s*\()\s*$/i.test(
        before,
      ) || key === 'method';
    // A helper of the script's own, as in `api("DELETE", path)`.
    const isArgument =
      strings[Number(number)] === 'DELETE' &&
      /(?<![.\w])\w+\(([^()[\]]*,\s*)?$/.test(before) &&
      !/\b(print|log|echo)\(.*$/.test(before);
    if (!isMethod && !isArgument) return [];
    const start = /\b(?:fetch|Request|request|axios|got)\s*\((?![\s\S]*[;\n]\S)[^;]*$/.exec(before);
    const from = start ? index - before.length + start.index + start[0].indexOf('(') + 1 : index + whole.length + 1;
    return [argumentsAt(code, from)];
  });
  return [...named, ...built, ...spelled];
}

/** Finds the HTTP deletes in a script. A request whose address cannot be worked out goes to any server that the script names. */
export function followHttpDeletes(code: Code): void {
  const { call, text, strings } = code;
  const usesHttp =
    LIBRARIES.test(text) || strings.some((name) => /^(node:)?https?$|^(axios|got|ky|superagent|net\/http)$/.test(name));
  if (!usesHttp || !/delete/i.test(text + strings.join())) return;
  const urls = strings.filter((word) => isUrl(word) && !word.includes(' '));
  const servers = urls.length > 0 ? urls : strings.filter((word) => word !== '' && isLocal(word));
  const targets = deletingCalls(code).flatMap((args) => {
    const own = args
      .map((arg) => evaluate(code, arg.replace(/^url\s*=\s*/, '')))
      .find((word) => isUrl(word) && knownStart(word).length > 8);
    return own ?? (servers.length > 0 ? servers : unknown('an address that the script works out'));
  });
  for (const url of new Set(targets)) request(call.with({}), 'DELETE', url, { texts: [], files: [] });
}

const SDKS = /\b(boto3|google\.cloud|azure\.(mgmt|storage)|from (kubernetes|github) import|import (stripe|gitlab))\b/;
const SDK_PACKAGES = /^(@(aws-sdk|google-cloud|azure|octokit|kubernetes)\/|(aws-sdk|octokit|stripe)$)/;
/** A bare `delete` with an argument is as likely a map's. */
const SDK_DELETE =
  /\.((?:delete|terminate|purge)(?:_\w+|[A-Z]\w*|(?=\(\))))\(|\bnew ((?:Delete|Terminate|Purge)\w+)Command\(/g;

/** Finds the deletes that a service's own library sends, unless the script points it at a stand-in on this machine. */
export function followSdkDeletes({ call, text, strings }: Code): void {
  if (!SDKS.test(text) && !strings.some((name) => SDK_PACKAGES.test(name))) return;
  if (/\bmoto\b/.test(text) || strings.some((word) => isUrl(word) && isLocal(word))) return;
  const names = [...text.matchAll(SDK_DELETE)].map(([, method, command = '']) => method ?? command);
  for (const name of new Set(names))
    if (!/tag|label|message|comment|reaction/i.test(name)) call.effect('cloud.delete', `a script's call of ${name}`);
}
