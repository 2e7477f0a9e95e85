import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { explainError } from '../../gate/base/errors/errors.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { HOLD_ROUTES, MODES } from '../../gate/record/model/policy.ts';
import { CONFIG_PATH } from '../../gate/record/policy/config.ts';
import { describeOff } from '../../gate/record/policy/local.ts';
import { loadPolicy } from '../../gate/record/policy/policy.ts';
import { ALL_HOSTS, HOSTS } from '../../hooks/hosts.ts';
import { isMarked, userFolder } from '../../hooks/protocol/installs.ts';
import { type Choices, unmetChoices } from '../../install/choices.ts';
import { examineNode } from '../../install/doctor/node.ts';
import { reachWarnings } from '../../install/doctor/reach.ts';
import { isExcluded } from '../../install/files/exclude.ts';
import { installCommand, installFolderOf } from '../../install/files/targets.ts';
import { INSTALLERS } from '../../install/hosts.ts';
import { hostsInUse } from '../../install/in-use.ts';
import {
  type Additions,
  checkInstall,
  install as installHooks,
  lapsedTrust,
  trackedSettings,
} from '../../install/install.ts';
import type { SettingsChange } from '../../install/plan.ts';
import type { HostInstaller } from '../../install/protocol/installer.ts';
import { hasSentinel } from '../../install/sentinel.ts';
import { readingContext, writingContext } from '../common/context.ts';
import { hostsOf, hostsOption, jsonOption, type LevelOptions, levelFrom } from '../common/options.ts';
import { failIf, print, warn } from '../common/output.ts';
import { offerSentinel } from '../common/sentinel-offer.ts';
import { indexWithProgress } from './index.ts';

interface Options extends LevelOptions, Choices, Additions {
  check?: boolean;
}

const chosenHosts = (project: Project, { host }: Options): HostInstaller[] => hostsOf(host, () => hostsInUse(project));

const serverNotice = ({ title, server, notices }: HostInstaller): string | [] =>
  server
    ? (notices.serverInstalled ?? [])
    : `gate does not register its MCP server with ${title}. The agent runs \`gate\` in its shell.`;

function checkOnly(options: Options): void {
  const { project, policy } = readingContext();
  const level = levelFrom(options);
  const { settings, runtime } = checkInstall(project, chosenHosts(project, options), level, options);
  const stale = [
    ...settings.filter(({ changed }) => changed).map(({ file }) => file),
    ...(runtime ? ['the runtime'] : []),
    ...unmetChoices(policy, options, level === 'shared').map((key) => `the ${key}`),
  ];
  print(options, { current: stale.length === 0, settings }, () => [
    stale.length > 0
      ? `\`${installCommand(level)}${options.mcp ? ' --mcp' : ''}${options.sentinel ? ' --sentinel' : ''}\` would change ${stale.join(', ')}.`
      : 'The install is up to date.',
  ]);
  failIf(stale.length > 0);
}

async function cloneNotes(
  project: Project,
  hosts: HostInstaller[],
  options: Options,
  settings: SettingsChange[],
): Promise<string[]> {
  const shared = settings.filter(({ level }) => level === 'shared').map(({ file }) => file);
  const toCommit = [...shared, ...(options.mode || options.holds ? [CONFIG_PATH] : [])];
  const unwatched = project.git
    ? hosts.filter((host) => !hasSentinel(project, host) && !isMarked(userFolder(), host.name))
    : [];
  const perWorktree = unwatched.filter(({ hooks }) => hooks.inEachWorktree).map(({ title }) => title);
  const again =
    options.mcp && !options.shared
      ? 'Run'
      : perWorktree.length > 0 && `For ${perWorktree.join(', ').replace(/, (?!.*,)/, ' and ')}, run`;
  // Another worktree's own file of the same name keeps that name on the ignore list.
  const ignored = shared.filter((file) => isExcluded(project, file));
  return [
    ...(again && project.git ? [`${again} this again after you add a git worktree.`] : []),
    ...(unwatched.length > 0 ? ['`git clean -x` deletes the hooks. `gate install --sentinel` has them put back.'] : []),
    ...hosts.flatMap((host) => reachWarnings(project, host)),
    ...(statOf(join(project.root, '.gitmodules'))
      ? ['A submodule is a clone of its own: run this in it too if you start sessions there.']
      : []),
    ...(await trackedSettings(project, hosts, options.mcp === true)).map(
      (file) => `${file} is tracked, so it shows as modified. It now names a path on this machine: do not commit it.`,
    ),
    ...(shared.length > 0 ? [`Commit ${toCommit.join(', ')}. Each teammate then runs \`gate install\` once.`] : []),
    ...ignored.map((file) => `${file} is ignored in this clone, so add it with \`git add -f\`.`),
    ...(statOf(join(project.root, CONFIG_PATH))
      ? []
      : ['`gate init` proposes checks and critical paths for this project.']),
    ...(project.git ? [] : [`This is not a git repository, so gate keeps its state in ${project.state.dir}.`]),
  ];
}

/** The hook builds the index by itself too, so a failure here does not fail the install. */
function tryIndex(project: Project): void {
  try {
    indexWithProgress(project);
  } catch (error) {
    warn(`the symbol index was not built: ${explainError(error)}`);
  }
}

async function run(context: Context, options: Options): Promise<void> {
  const { project } = context;
  const hosts = chosenHosts(project, options);
  const level = levelFrom(options);
  const sentinel = options.sentinel ?? (level !== 'user' && !options.json && (await offerSentinel(project, hosts)));
  const settings = installHooks(context, hosts, level, { ...options, sentinel });
  if (level !== 'user' && project.git) tryIndex(project);
  const policy = loadPolicy(project);
  for (const warning of [...policy.broken.map(({ message }) => message), ...policy.warnings]) warn(warning);
  for (const { detail } of examineNode(installFolderOf(project, level), installCommand(level))) warn(detail);
  for (const { detail } of hosts.flatMap(({ doctor }) => doctor.examineSettings?.(project) ?? [])) warn(detail);
  const notes = [
    ...hosts.flatMap(({ notices }) => notices.installed ?? []),
    ...(options.mcp ? hosts.flatMap(serverNotice) : []),
    ...(level === 'user' ? [] : await cloneNotes(project, hosts, options, settings)),
    ...(policy.holds === 'queue' ? ['Holds wait in `gate pending`, and the agent goes on.'] : []),
    ...(policy.off ? [`${describeOff(policy.local)}. \`gate on\` turns it back on.`] : []),
  ];
  const left = lapsedTrust(project, hosts, level);
  const width = Math.max(...ALL_HOSTS.map(({ title }) => title.length));
  print(
    options,
    {
      level,
      mode: policy.mode,
      holds: policy.holds,
      settings,
      state: installFolderOf(project, level),
      notes: [...notes, ...left],
    },
    () => [
      level === 'user'
        ? 'gate is installed for all your repositories.'
        : `gate is installed for this ${project.git ? 'clone' : 'folder'}, in ${policy.mode} mode.`,
      ...settings.map(
        ({ host, file, changed, kind }) =>
          `  ${HOSTS[host].title.padEnd(width)}  ${file}${kind === 'sentinel' ? ' (the sentinel)' : ''}${changed ? '' : ' (unchanged)'}`,
      ),
      ...notes,
      'Restart any open session. `gate doctor` checks that it all works.',
      ...left,
    ],
  );
}

export function install(program: Command): void {
  const usual = Object.values(INSTALLERS).flatMap(({ name, always }) => (always ? name : []));
  program
    .command('install')
    .description('install the hooks for this clone, or update them')
    .addOption(hostsOption(`the host to act on; "all" is ${usual.join(', ')} and the others on PATH`))
    .addOption(new Option('--mode <mode>', 'the mode for this clone, or with --shared for the team').choices(MODES))
    .addOption(new Option('--holds <how>', "ask at the host's prompt, or queue holds for later").choices(HOLD_ROUTES))
    .option('--shared', 'also write the files that a team commits')
    .addOption(
      new Option('--user', 'install for every repository of this user instead').conflicts([
        'shared',
        'mode',
        'holds',
        'sentinel',
      ]),
    )
    .option('--mcp', "also register gate's MCP server")
    .option('--sentinel', 'also add the hook in your home folder that puts missing hooks back')
    .option('--no-sentinel', 'do not offer that hook')
    .option('--engine', 'keep gate loaded between calls, as it is by default')
    .option('--no-engine', 'start Node for each call instead')
    .option('--check', 'change nothing, and exit with 1 if the install is missing or out of date')
    .addOption(jsonOption())
    // A user's install leaves nothing in the folder where it happens to be run.
    .action((options: Options) =>
      options.check ? checkOnly(options) : run(options.user ? readingContext() : writingContext(), options),
    );
}
