import { type Command, Option } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { openProject } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { isMarked, userFolder } from '../../hooks/protocol/installs.ts';
import { installFolderOf } from '../../install/files/targets.ts';
import { hostsWithGate } from '../../install/in-use.ts';
import type { SettingsChange } from '../../install/plan.ts';
import type { HostInstaller } from '../../install/protocol/installer.ts';
import { hasSentinel } from '../../install/sentinel.ts';
import { uninstall as removeHooks, removeSentinel } from '../../install/uninstall.ts';
import { hostsOf, hostsOption, jsonOption, type LevelOptions, levelFrom } from '../common/options.ts';
import { print } from '../common/output.ts';

interface Options extends LevelOptions {
  purge?: boolean;
  sentinel?: boolean;
}

const sentinelLines = (settings: SettingsChange[]): string[] =>
  settings.filter(({ kind }) => kind === 'sentinel').map(({ file }) => `The sentinel is removed from ${file}.`);

const hostNotices = (hosts: HostInstaller[], removed: SettingsChange[]): string[] =>
  hosts
    .filter(({ name }) => removed.some(({ host }) => host === name))
    .flatMap(({ notices }) => notices.uninstalled ?? []);

function sentinelOnly(options: Options): void {
  const project = openProject(process.cwd());
  const hosts = hostsOf(options.host, () => hostsWithGate(project));
  const settings = removeSentinel(project, hosts);
  print(options, { settings }, () =>
    settings.length > 0 ? [...sentinelLines(settings), ...hostNotices(hosts, settings)] : ['There was no sentinel.'],
  );
}

export function uninstall(program: Command): void {
  program
    .command('uninstall')
    .description("remove gate's hooks and MCP server, and no others")
    .addOption(hostsOption())
    .option('--shared', 'also remove them from the files that the team commits')
    .addOption(new Option('--user', 'remove the install for every repository instead').conflicts('shared'))
    .addOption(
      new Option('--sentinel', 'remove only the sentinel from your home folder').conflicts(['shared', 'user', 'purge']),
    )
    .option('--purge', "also delete gate's state: the ledger, approvals and saved files")
    .addOption(jsonOption())
    .action((options: Options) => {
      if (options.sentinel) return sentinelOnly(options);
      if (options.purge && options.host !== 'all')
        throw new InputError('--purge would delete the runtime that the other host uses', 'Leave out --host.');
      const project = openProject(process.cwd());
      const [hosts, level] = [hostsOf(options.host, () => hostsWithGate(project)), levelFrom(options)];
      const settings = removeHooks(project, hosts, level, options.purge === true);
      const removed = settings.filter(({ changed, kind }) => changed && !kind);
      const extras = settings.filter(({ kind }) => kind && kind !== 'sentinel').map(({ file }) => file);
      const kept = statOf(installFolderOf(project, level)) ? installFolderOf(project, level) : null;
      const what = options.user ? 'the runtime' : 'the ledger, approvals, saved files and runtime';
      print(options, { settings, kept }, () => [
        removed.length > 0
          ? `gate no longer runs from ${removed.map(({ file }) => file).join(' and ')}.`
          : 'gate had no hooks here.',
        ...(extras.length > 0 ? [`Its part of ${extras.join(', ')} is removed.`] : []),
        ...sentinelLines(settings),
        ...hostNotices(hosts, removed),
        kept
          ? `Kept ${what} in ${kept}. Add --purge to delete that.`
          : `No data is kept${options.user ? ' for this install' : ''}.`,
        ...(options.user
          ? ['Each repository keeps its own state in .git/gate, which `gate uninstall --purge` deletes there.']
          : []),
        ...(hosts.some(({ name }) => isMarked(userFolder(), name))
          ? ['Your install for every repository still applies here. `gate uninstall --user` removes it.']
          : []),
        ...(hosts.some((host) => hasSentinel(project, host))
          ? [
              'The sentinel stays for your other clones, and puts nothing back here. `gate uninstall --sentinel` removes it.',
            ]
          : []),
        ...(removed.length + extras.length > 0 ? ['Restart any open session.'] : []),
      ]);
    });
}
