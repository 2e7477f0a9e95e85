import { recordOf } from '../../../base/text/json.ts';
import { hasRoom, spendApart } from '../core/budget.ts';
import type { Invocation } from '../core/invocation.ts';
import { followInside } from '../core/script-file.ts';
import { looksDestructive } from '../core/unread.ts';
import { quoted } from '../core/words.ts';
import type { Member } from './members.ts';

/** Shell text that a tool runs in one package's folder. */
export interface Job {
  folder: string;
  text: string;
  /** The words that the text stands for, if they were typed and are no script of the package. */
  typed?: string[];
}

export const scriptsOf = ({ manifest }: Pick<Member, 'manifest'>): Record<string, unknown> =>
  recordOf(manifest.scripts);

/** A script of a package, with those before and after it. */
export function scriptJobs(member: Pick<Member, 'manifest' | 'folder'>, name: string, args: string[]): Job[] {
  const scripts = scriptsOf(member);
  if (typeof scripts[name] !== 'string') return [];
  const main = [scripts[name], ...args.filter((arg) => arg !== '--').map(quoted)].join(' ');
  const texts = [scripts[`pre${name}`], main, scripts[`post${name}`]];
  return texts.flatMap((text) => (typeof text === 'string' ? { folder: member.folder, text } : []));
}

export const commandJobs = (members: Member[], typed: string[]): Job[] =>
  members.map(({ folder }) => ({ folder, text: typed.join(' '), typed }));

/** Each text once before any is repeated in another package, and in each round first what looks destructive. */
function byUrgency(jobs: Job[]): Job[] {
  const seen = new Set<string>();
  const rounds: Job[][] = [[], [], [], []];
  for (const job of jobs) {
    rounds[2 * Number(seen.has(job.text)) + Number(!looksDestructive(job.text))]?.push(job);
    seen.add(job.text);
  }
  return rounds.flat();
}

/** Follows the jobs of a monorepo, on a budget of their own. Those that it does not cover are unknown programs. */
export function followJobs(call: Invocation, jobs: Job[]): void {
  const { classifier } = call;
  const { checks } = classifier.result;
  const count = checks.length;
  spendApart(classifier, (done) => {
    for (const { folder, text, typed } of byUrgency(jobs)) {
      const key = `${folder}\n${text}`;
      if (!hasRoom(classifier)) return call.opaque();
      if (done.has(key)) continue;
      done.add(key);
      const follow = (inner: Invocation): void => (typed ? inner.run(typed) : inner.script(text));
      followInside(call.with({ cwd: folder }), key, follow, typed !== undefined);
    }
  });
  const found = checks.splice(count);
  for (const check of new Map(found.map((one) => [one.kind, one])).values()) {
    const same = found.filter(({ kind }) => kind === check.kind);
    // One check stands for those of all the packages.
    const runners = same.flatMap((one) => one.runners ?? [one.words]);
    checks.push(same.length === 1 ? check : { ...check, runners, cwd: call.setting.cwd });
  }
}

/** A task in one package. */
export type Target = [member: Member, task: string];

/** Some tasks, and all that they depend on. */
export function withDependencies(start: Target[], dependenciesOf: (target: Target) => Target[]): Target[] {
  const keyOf = ([{ path }, task]: Target): string => `${path}\n${task}`;
  const all = new Map(start.map((target) => [keyOf(target), target]));
  for (const target of all.values())
    for (const next of dependenciesOf(target)) if (!all.has(keyOf(next))) all.set(keyOf(next), next);
  return [...all.values()];
}
