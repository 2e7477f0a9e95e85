import { spawnSync } from 'node:child_process';
import { pagerOf } from '../../gate/base/repo/git/config.ts';

const NOT_FOUND = 127;

/** Shows text that is masked and printable already in the pager that git would use, with git's settings for `less`. */
export function page(text: string): void {
  const pager = process.stdout.isTTY ? pagerOf(process.cwd()) : undefined;
  const env = { LESS: 'FRX', LV: '-c', ...process.env };
  const shown = pager && spawnSync(pager, { shell: true, input: text, env, stdio: ['pipe', 'inherit', 'ignore'] });
  if (!shown || shown.status === NOT_FOUND) process.stdout.write(text);
}
