import type { ConfigChanges, ConfigEdit } from '../../../base/repo/git/config.ts';
import { realPath } from '../../../base/repo/paths.ts';
import { findCheckout } from '../../../base/repo/project.ts';
import { singleQuoted } from '../../../base/text/quote.ts';
import { spend } from '../core/budget.ts';
import type { Invocation } from '../core/invocation.ts';
import { among, type Options } from '../core/options.ts';
import { ShellScope } from '../core/scope.ts';
import { isKnown, plain } from '../core/words.ts';

const PARAMETERS = 'GIT_CONFIG_PARAMETERS';
const FILE_VARIABLES = 'HOME XDG_CONFIG_HOME GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM';

/** Puts `-c` and `--config-env` in the variable by which git itself hands them on, to an alias for one. */
export function withSettings(call: Invocation, global: Options): Invocation {
  const { variables } = call.setting;
  const fromVariables = global
    .values('--config-env')
    .map((setting) => setting.replace(/[^=]*$/, (name) => variables.get(name) ?? `$${name}`));
  const settings = [...global.values('-c'), ...fromVariables].filter((text) => isKnown(text.split('=')[0] ?? ''));
  if (settings.length === 0) return call;
  const value = [variables.get(PARAMETERS) || [], settings.map((text) => singleQuoted(plain(text)))].flat().join(' ');
  return call.with({ variables: new ShellScope(variables, [[PARAMETERS, value]]) });
}

/** The variables that bear on git's config, as far as the command line sets them. */
export function configVariables({ setting: { variables, remote }, classifier }: Invocation): Record<string, string> {
  const names = [...(remote ? [] : FILE_VARIABLES.split(' ')), PARAMETERS, 'GIT_CONFIG_COUNT'];
  for (let index = 0; variables.has(`GIT_CONFIG_KEY_${index}`); index++)
    names.push(`GIT_CONFIG_KEY_${index}`, `GIT_CONFIG_VALUE_${index}`);
  spend(classifier, names.length / 8);
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = variables.get(name);
      return value !== undefined && (isKnown(value) || name.includes('VALUE')) ? [[name, plain(value)]] : [];
    }),
  );
}

function repositoryOf(folder: string): string {
  try {
    return findCheckout(realPath(folder))?.commonDir ?? folder;
  } catch {
    return folder;
  }
}

/** How the config that this git command sees differs from the one that git reads now. */
export function configChanges(call: Invocation): ConfigChanges {
  const { cwd } = call.setting;
  const { gitSteps } = call.classifier;
  spend(call.classifier, gitSteps.length / 8);
  const applies = (edit: ConfigEdit, folder: string): boolean =>
    among(edit.scope, 'system global') ||
    folder === cwd ||
    (cwd !== null && repositoryOf(folder) === repositoryOf(cwd));
  const edits = gitSteps.flatMap(({ edit, cwd: folder }) => (edit && applies(edit, folder) ? edit : []));
  return { variables: configVariables(call), edits };
}

/** Remembers an edit for the git commands after it. One that may not run is counted only if it adds a setting. */
export function noteEdit(call: Invocation, edit: ConfigEdit, cwd = call.setting.cwd): void {
  if (cwd !== null && (!call.setting.link.conditional || among(edit.action, 'set add')))
    call.classifier.gitSteps.push({ kind: 'config', cwd, names: [], edit });
}

/** The edit that the arguments of `git config` make, in its old syntax or its new one. */
export function editOf({ operands, has, hasStart, values }: Options): ConfigEdit | undefined {
  const named = among(operands[0], 'set unset remove-section rename-section') ? operands[0] : undefined;
  const [key = '', value] = operands.slice(named ? 1 : 0).map(plain);
  const [file] = values('-f', '--file');
  const scope = (['system', 'global', 'worktree'] as const).find((name) => has(`--${name}`)) ?? 'local';
  if (file !== undefined && !/(^|\/)(\.git\/|\.git|git\/)config$/.test(file)) return undefined;
  const edit = (action: ConfigEdit['action']): ConfigEdit => ({ scope, action, key, value: value ?? '' });
  if (named?.endsWith('section') || hasStart('--remove-section', '--rename-section')) return edit('remove-section');
  if (named === 'unset' || hasStart('--unset', '--unset-all')) return edit('unset');
  return value === undefined ? undefined : edit(has('--add', '--append') ? 'add' : 'set');
}

/** `git remote add` and `git clone` write the config too. `folder` is where a clone goes. */
export function noteRemote(call: Invocation, verb: string, options: Options, folder: string | null): void {
  const { operands, has, values } = options;
  const set = (key: string, value = 'true'): void =>
    noteEdit(call, { scope: 'local', action: 'set', key: plain(key), value: plain(value) }, folder);
  if (verb === 'clone') {
    if (has('--mirror')) set('remote.origin.mirror');
    for (const setting of values('-c', '--config')) set(...(setting.split(/=(.*)/s, 2) as [string, string?]));
  } else if (among(operands[0], 'add set-url')) {
    const [, name, url] = operands;
    set(`remote.${name}.url`, url);
    if (has('--mirror') && !values('--mirror').includes('fetch')) set(`remote.${name}.mirror`);
  }
}
