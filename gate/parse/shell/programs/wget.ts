import type { Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { remoteName, request } from './curl.ts';

const VALUED =
  '--post-data --post-file --body-data --body-file --method -O --output-document -o -P --header -T -t -U --user --password';

export const wget: Program = (call) => {
  const options = parseOptions(call.args, VALUED);
  const body = {
    texts: options.values('--post-data', '--body-data'),
    files: options.values('--post-file', '--body-file'),
    headers: options.values('--header'),
    logins: options.values('--password'),
  };
  const method = options.values('--method').at(-1) ?? (body.texts.length + body.files.length > 0 ? 'POST' : 'GET');
  const [output] = options.values('-O', '--output-document');
  const there = call.within(output === undefined ? options.values('-P')[0] : undefined);
  for (const url of options.operands) {
    request(call, method, url, body);
    if (output !== '-' && !options.has('--spider'))
      there.writesText(output ?? remoteName(url), call.output, false, false);
  }
  if (options.has('-r', '-m', '-i')) call.reach('anywhere');
};
