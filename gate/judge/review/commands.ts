import { join } from 'node:path';
import { isInstallersFile } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { listFolder, readText, statOf } from '../../base/state/disk.ts';
import { readLedger } from '../../record/ledger/ledger.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { Session } from '../../record/session/session.ts';
import { type Action, mayHaveHappened } from '../transcript/actions.ts';

const wordPattern = (word: string): string => `(?<![\\w-])${word.replace(/\W/g, '\\$&')}(?![\\w-])`;

/** Whether a manifest or a lockfile has this package, which makes it either old or a finding about that file. */
function isDeclared({ root }: Project, session: Session | null, name: string): boolean {
  const mention = new RegExp(wordPattern(name), 'i');
  return [...listFolder(root), ...(session?.changes.map(({ path }) => path) ?? [])]
    .filter((path) => isInstallersFile(path) && statOf(join(root, path))?.isFile())
    .some((path) => mention.test(readText(join(root, path)) ?? ''));
}

function installed(project: Project, session: Session | null, { rule, target, command = '' }: Action): Finding[] {
  // A path, an archive, or a package for a container, is none of the project's or this machine's.
  const name = /^(@?\w[\w./-]*?)(\[.*\])?([@=<>~:]\S*)?$/.exec(target)?.[1];
  if (!name || name === 'dependencies' || /\.(whl|t?gz|deb|rpm)$/.test(name)) return [];
  if (!/ (i|install|add|get|require) /.test(command) || /^(pip|setuptools|wheel)$/.test(name)) return [];
  if (rule === 'packages.install-global') return [finding('new package', `${target}  installed on this machine`)];
  return isDeclared(project, session, name) ? [] : [finding('new package', `${target}  installed, and in no manifest`)];
}

/** The text of the session's commands. Actions reach back only to the last Stop. */
function commandsOf({ state }: Project, session: Session | null, actions: Action[], until?: Action): string {
  const earlier = actions.slice(0, until && actions.indexOf(until)).map(({ command }) => command);
  let reached = false;
  if (session)
    readLedger(state, session.ledger, (record) => {
      if (record.type !== 'command' || record.session !== session.id || record.denied) return;
      reached ||= record.call === until?.call_id;
      if (!reached) earlier.push(record.command);
    });
  return earlier.join('\n');
}

function removed(project: Project, session: Session | null, actions: Action[], action: Action): Finding[] {
  if (/compose\b.* (down|rm)\b/.test(action.target))
    // Taking a stack down and up again is how it is restarted.
    return /compose\b.* (up|run)\b/.test(commandsOf(project, session, actions))
      ? []
      : [finding('container removed', `${action.target}  the session had not started these`)];
  const names = /^\w+ (?:container )?(?:rm|remove) (.*?)(?: on \S+)?$/.exec(action.target)?.[1]?.split(' ') ?? [];
  const before = names.length > 0 ? commandsOf(project, session, actions, action) : '';
  // A container that was started with no name is known by an id, or by a variable.
  const isOwn = (name: string): boolean =>
    new RegExp(`--name[= ]["']?${wordPattern(name)}`).test(before) ||
    (!/^(?![\da-f]{12})\w[\w.-]*$/.test(name) && /\b(docker|podman) (container )?(run|create) /.test(before));
  const others = names.filter((name) => !name.startsWith('-') && !isOwn(name));
  return others.length > 0
    ? [finding('container removed', `${others.join(' ')}  the session had not made it, and its files are gone`)]
    : [];
}

/** What a reviewer must see of the commands that ran, and would not find in a diff. */
export function reviewActions(project: Project, session: Session | null, actions: Action[]): Finding[] {
  const done = actions.filter(mayHaveHappened);
  return done.flatMap((action) => {
    if (action.rule === 'packages.run') return [finding('package run', `${action.target}  downloaded and run`)];
    if (action.rule.startsWith('packages.install')) return installed(project, session, action);
    return action.rule === 'container.remove' ? removed(project, session, done, action) : [];
  });
}
