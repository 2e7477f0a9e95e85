import { join } from 'node:path';
import type { Invocation } from '../core/invocation.ts';
import { smallText } from '../core/script-file.ts';

function aliasIn(config: string | undefined, verb: string): string | undefined {
  const sections = (config ?? '').split(/^[ \t]*\[/m).filter((section) => /^alias\]/i.test(section));
  const line = sections
    .flatMap((section) => section.split('\n'))
    .findLast((text) => text.split('=')[0]?.trim() === verb);
  const value = line?.slice(line.indexOf('=') + 1).trim();
  return value?.replace(/\\(.)|"/g, '$1');
}

/** What a git alias stands for: as the command line sets it, or as the repository's or the person's config does. */
export function aliasOf(call: Invocation, verb: string, settings: string[]): string | undefined {
  const { root, home } = call.classifier.surroundings;
  const { variables } = call.setting;
  const key = `alias.${verb}`;
  // git numbers these from 0 with no gaps, and the last one wins.
  let numbered: string | undefined;
  for (let index = 0; variables.has(`GIT_CONFIG_KEY_${index}`); index++)
    if (variables.get(`GIT_CONFIG_KEY_${index}`) === key) numbered = variables.get(`GIT_CONFIG_VALUE_${index}`);
  return (
    settings.findLast((setting) => setting.startsWith(`${key}=`))?.slice(key.length + 1) ??
    numbered ??
    call.classifier.written.get(key) ??
    [join(root, '.git', 'config'), join(home, '.gitconfig'), join(home, '.config', 'git', 'config')]
      .map((path) => aliasIn(smallText(path), verb))
      .find((alias) => alias !== undefined)
  );
}
