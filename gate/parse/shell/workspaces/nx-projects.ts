import { join, resolve } from 'node:path';
import { isRecord, recordOf } from '../../../base/text/json.ts';
import { spend } from '../core/budget.ts';
import type { Invocation } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { plain, quoted } from '../core/words.ts';
import { type Job, scriptJobs, scriptsOf, type Target, withDependencies } from './jobs.ts';
import { foldersMatching, globTest, jsonAt, type Member, memberAt, stringsOf, type Workspace } from './members.ts';
import { byName, selected } from './select.ts';

type Config = Record<string, unknown>;

/** An Nx workspace. Its members are packages or folders with a project.json, under the names that Nx gives them. */
export interface Projects extends Workspace {
  /** nx.json. */
  settings: Config;
  configs: Map<Member, Config>;
}

export function readProjects(call: Invocation, { root, members }: Workspace): Projects {
  const settings = jsonAt(call, root.folder, 'nx.json');
  const packages = new Map([root, ...members].map((member) => [member.path, member]));
  const folders = settings ? foldersMatching(root.folder, ['**']) : [];
  spend(call.classifier, folders.length / 4);
  const configs = new Map<Member, Config>();
  for (const path of new Set([...packages.keys(), ...folders])) {
    const folder = join(root.folder, path);
    const own = jsonAt(call, folder, 'project.json');
    const manifest = packages.get(path)?.manifest ?? (own && jsonAt(call, folder, 'package.json'));
    if (!own && (path === '' ? !manifest?.nx : !manifest)) continue;
    const inline = recordOf(manifest?.nx);
    const config: Config = { ...inline, ...own, targets: { ...recordOf(inline.targets), ...recordOf(own?.targets) } };
    const member = memberAt(root.folder, path, manifest);
    configs.set({ ...member, name: stringsOf(config.name)[0] ?? member.name }, config);
  }
  const projects = { root, members: [...configs.keys()], settings: settings ?? {}, configs };
  const byPath = new Map(projects.members.map((member) => [member.path, member]));
  for (const [member, config] of configs) {
    const declared = packages.get(member.path)?.needs.flatMap(({ path }) => byPath.get(path) ?? []);
    const implicit = stringsOf(config.implicitDependencies).filter((name) => !name.startsWith('!'));
    // With no package.json, Nx goes by the project's imports, so it may need any other.
    member.needs = declared ? [...declared, ...implicit.flatMap((name) => matching(projects, name))] : projects.members;
  }
  return projects;
}

/** The projects that a name, a glob, a folder or `tag:NAME` stands for. */
export function matching({ members, configs }: Projects, pattern: string): Member[] {
  const [, label, value = ''] = /^(?:(tag|name|directory):)?(.*)/s.exec(pattern) ?? [];
  const matches = globTest(plain(value));
  if (label === 'tag') return members.filter((member) => stringsOf(configs.get(member)?.tags).some(matches));
  const named = [...byName(members, value), ...members.filter(({ path }) => matches(path))];
  return named.length > 0 ? named : members.filter(({ name }) => name.split(/[^\w-]/).includes(value));
}

/** A target's own settings over the workspace's defaults, or undefined if the project has no such target. */
function configOf({ settings, configs }: Projects, [member, task]: Target): Config | undefined {
  const given = recordOf(configs.get(member)?.targets)[task];
  if (!isRecord(given) && typeof scriptsOf(member)[task] !== 'string') return undefined;
  const own = recordOf(given);
  const all = recordOf(settings.targetDefaults);
  const defaults = recordOf(all[String(own.executor)] ?? all[task]);
  const scripted = task in scriptsOf(member) &&
    !own.executor &&
    !own.command && { executor: 'nx:run-script', command: undefined };
  return { ...defaults, ...own, ...scripted, options: { ...recordOf(defaults.options), ...recordOf(own.options) } };
}

/** The targets that these depend on, themselves included. */
export function withNxDependencies(projects: Projects, start: Target[]): Target[] {
  const spread = new Set<string>();
  return withDependencies(start, (target) => {
    const [member, task] = target;
    const config = configOf(projects, target) ?? (start.includes(target) ? {} : { dependsOn: [`^${task}`] });
    return [config.dependsOn ?? []].flat().flatMap((entry): Target[] => {
      const {
        target: word,
        projects: owners,
        dependencies,
      } = typeof entry === 'string' ? { target: entry } : recordOf(entry);
      const name = String(word).replace(/^\^/, '');
      const upstream = dependencies === true || owners === 'dependencies' || String(word).startsWith('^');
      if (upstream && member.needs === projects.members && spread.size === spread.add(name).size) return [];
      const [owner = '', ...rest] = name.split(':');
      const other =
        upstream || configOf(projects, [member, name]) ? undefined : projects.members.find((one) => one.name === owner);
      if (other && rest.length > 0) return [[other, rest.join(':')]];
      const listed = stringsOf(owners).filter((one) => one !== 'self');
      const where = upstream
        ? member.needs
        : listed.length > 0
          ? selected(projects.members, listed, (one) => matching(projects, one))
          : [member];
      return where.flatMap((one) => {
        const all = [...Object.keys(recordOf(projects.configs.get(one)?.targets)), ...Object.keys(scriptsOf(one))];
        return (name.includes('*') ? all.filter(globTest(name)) : [name]).map((found): Target => [one, found]);
      });
    });
  });
}

/** Whether a target hands its arguments on to those that it depends on. */
export const forwardsArguments = (projects: Projects, target: Target): boolean =>
  [configOf(projects, target)?.dependsOn].flat().some((entry) => recordOf(entry).params === 'forward');

/** What a target runs, if it is a script or a shell command. Other executors are unknown programs. */
export function nxJobs(projects: Projects, target: Target, args: string[], configuration?: string): Job[] {
  const [member, task] = target;
  const config = configOf(projects, target);
  if (!config) return [];
  const variant = recordOf(config.configurations)[configuration ?? String(config.defaultConfiguration)];
  const options = { ...recordOf(config.options), ...recordOf(variant) };
  const listed = [options.commands ?? options.command ?? config.command ?? []].flat();
  if (String(config.executor).endsWith(':run-script'))
    return scriptJobs(member, stringsOf(options.script)[0] ?? task, args);
  if (listed.length === 0) return [{ folder: member.folder, text: 'nx-executor' }];
  const given = [...stringsOf(options.args), ...args.map(quoted)].join(' ');
  const filled = (text: string): string =>
    text.replace(/\{(projectRoot|workspaceRoot|projectName|args(?:\.(\w+))?)\}/g, (_, key: string, name?: string) => {
      if (name !== undefined)
        return parseOptions(args, `--${name}`).values(`--${name}`)[0] ?? String(options[name] ?? `$${name}`);
      return key === 'args'
        ? given
        : key === 'projectName'
          ? member.name
          : (key === 'projectRoot' && member.path) || '.';
    });
  return listed.map((entry) => {
    const text = String(isRecord(entry) ? entry.command : entry);
    const forwards = !text.includes('{args') && (recordOf(entry).forwardAllArgs ?? options.forwardAllArgs) !== false;
    return {
      folder: resolve(projects.root.folder, filled(stringsOf(options.cwd)[0] ?? '.')),
      text: filled(text) + (forwards ? ` ${given}` : ''),
    };
  });
}
