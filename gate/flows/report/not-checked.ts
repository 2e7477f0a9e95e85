import { isInstalled } from '../../base/loader/bundles.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { count, oneLine } from '../../base/text/printable.ts';
import { languageOf } from '../../parse/languages/index.ts';
import { openCalls } from '../../record/authorship/open-calls.ts';
import { type Finding, isKind } from '../../record/model/finding.ts';
import type { ChangedFile } from '../../record/session/changes.ts';
import type { Session } from '../../record/session/session.ts';

/** The languages that gate has no parser for, by their extensions. */
const TITLES: [extensions: string, title: string][] = [
  ['rb', 'Ruby'],
  ['php', 'PHP'],
  ['kt kts', 'Kotlin'],
  ['scala', 'Scala'],
  ['swift', 'Swift'],
  ['c h cpp hpp cxx hxx cc hh', 'C or C++'],
  ['m mm', 'Objective-C'],
  ['cs', 'C#'],
  ['fs', 'F#'],
  ['dart', 'Dart'],
  ['ex exs', 'Elixir'],
  ['erl', 'Erlang'],
  ['hs', 'Haskell'],
  ['ml', 'OCaml'],
  ['clj', 'Clojure'],
  ['lua', 'Lua'],
  ['pl', 'Perl'],
  ['r', 'R'],
  ['zig', 'Zig'],
];

/** Source whose syntax and users gate did not look at. */
interface UnreadSource {
  text: string;
  key: string;
  /** Scripts, SQL and schemas come with work in any language, so Stop spends no line on them. */
  minor: boolean;
}

/** The index is the worktree's in which the agent stands, so it knows no user of a file elsewhere. */
function unreadElsewhere(escapes: ChangedFile[]): UnreadSource[] {
  const amount = escapes.filter(({ path, change }) => change !== 'created' && languageOf(path)).length;
  const text = `users of ${count(amount, 'source file')} outside this worktree`;
  return amount > 0 ? [{ text, key: 'unread:elsewhere', minor: false }] : [];
}

export function unreadSource(
  { files, escapes }: Record<'files' | 'escapes', ChangedFile[]>,
  session: Session | null,
): UnreadSource[] {
  const seen = new Set(session?.changes.map(({ path }) => path));
  const groups = new Map<string, { amount: number; minor: boolean }>();
  for (const { path, change } of files.filter((file) => isSource(file.path))) {
    const language = languageOf(path);
    if (seen.has(path) && language && isInstalled(`${language.name}.cjs`)) continue;
    const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
    const title = language?.title ?? TITLES.find(([extensions]) => extensions.split(' ').includes(extension))?.[1];
    if (change === 'deleted' && !title && !language) continue;
    const what = seen.has(path) ? (title ?? `.${extension}`) : '';
    groups.set(what, { amount: 1 + (groups.get(what)?.amount ?? 0), minor: what === '' || !(title || language) });
  }
  const here = [...groups].map(([what, { amount, minor }]) => ({
    text: `syntax and users of ${what ? count(amount, `${what} file`) : `${count(amount, 'file')} that changed unseen by the hook`}`,
    key: `unread:${what}`,
    minor,
  }));
  return [...here, ...unreadElsewhere(escapes)];
}

/** A host sends no event for a command that the person interrupts, so its changes wait for the next call, Stop or `gate diff`. */
export const unendedCommands = (project: Project, session: Session | null): string[] =>
  (session ? openCalls(project) : []).flatMap((call) =>
    call.session === session?.id && call.kind === 'command' && call.tree && !call.returned
      ? `what \`${oneLine(call.label, 60)}\` changed: gate has not seen it end. If it has, \`gate diff\` takes that in`
      : [],
  );

/** Whether a finding says where gate did not look, rather than what it saw. */
export const isGap = (found: Finding): boolean =>
  isKind(found, 'not checked') || isKind(found, 'transcript') || isKind(found, 'interactive shell');
