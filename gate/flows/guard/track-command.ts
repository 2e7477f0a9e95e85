import { realEntry } from '../../base/repo/paths.ts';
import { nameOf, placeOf, type Zone } from '../../base/repo/place.ts';
import { maskedStart } from '../../base/text/mask.ts';
import { oneLine } from '../../base/text/printable.ts';
import { aimOf } from '../../judge/command/at-risk.ts';
import type { Effect } from '../../parse/shell/core/effect.ts';
import { openCall } from '../../record/authorship/open-calls.ts';
import { callKey } from '../../record/authorship/state-names.ts';
import { checkpointId } from '../../record/checkpoint/checkpoint-log.ts';
import { prune } from '../../record/checkpoint/prune.ts';
import { takeSnapshot } from '../../record/checkpoint/take.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { CandidateFile } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { noteCheckouts } from '../../record/session/checkouts.ts';
import type { Answer, Call } from './answer.ts';
import type { ShellCommand } from './command.ts';
import { resolveTarget } from './command-rules.ts';
import { relayScope } from './declared-scope.ts';
import { callFields } from './hold.ts';
import { watchOwnCheckouts } from './own-checkouts.ts';
import { relayApply, relayAssess } from './relay.ts';
import { type SavedFirst, saveAndJudge } from './save-first.ts';

interface Placed {
  effect: Effect;
  path?: string;
  zone?: Zone;
}

/** git still has the tracked files that this takes away, and only it can bring them back. */
const hidesFiles = ({ effect }: Placed): boolean =>
  effect.rule === 'git.local' && effect.target.startsWith('sparse-checkout ');

const label = (text: string, whole?: string): string => oneLine(maskedStart(text, 1000, whole), 120);

/** Takes the checkpoint before a command, by which what it changes can be told from what anyone else does, and undone. */
export function trackCommand(
  context: SessionContext,
  call: Call,
  given: Answer,
  command: ShellCommand,
  assessed: CandidateFile[],
  saved?: SavedFirst,
): void {
  const { project, caller } = context;
  const { effects, reach, movesBaseline, gateCalls, background, checkouts, workFolders } = command.classification;
  const key = callKey(caller.session, call.id);
  noteCheckouts(context, checkouts);
  relayScope(context, effects);
  const unread = gateCalls.filter(
    (gateCall) => gateCall.verb === 'assess' && !relayAssess(context, key, gateCall) && gateCall.argument !== '-',
  );
  const applied = gateCalls.filter(({ verb }) => verb === 'apply').map((gateCall) => relayApply(context, gateCall));
  const placed = effects.flatMap((effect): Placed[] => {
    const file = effect.file ?? effect.touches;
    if (!file) return [{ effect }];
    // Some programs write through a symlink, and others, such as `mv` and `sed -i`, replace it.
    const paths = new Set([resolveTarget(context, file).path, nameOf(project, realEntry(file.path))]);
    return [...paths].map((path) => ({ effect, path, zone: placeOf(context, path).zone }));
  });
  const targets = [
    ...placed.flatMap(({ path, zone }) => (path !== undefined && zone === 'project' ? path : [])),
    ...applied.flatMap((paths) => paths ?? []).filter((path) => placeOf(context, path).zone === 'project'),
  ];
  // Its literal writes were judged apart, and a command that `observe` mode lets through has had nothing saved yet.
  const aim = aimOf(context, saved ? effects.filter(({ file }) => file?.literal) : effects);
  aim.wanted.push(...applied.flatMap((paths) => paths ?? []));
  const parts = [saveAndJudge(context, aim), saved ?? []].flat();
  const receipt = {
    files: [...new Map(parts.flatMap((part) => part.receipt.files).map((file) => [file[0], file])).values()],
    unsaved: parts.flatMap((part) => part.receipt.unsaved),
  };
  const grave = placed.filter(({ effect, zone }) => effect.reversibility !== 'reversible' && zone !== 'scratch');
  const isInTree = ({ effect, zone }: Placed): boolean =>
    zone === undefined ? effect.surface === 'files' || /^git\.(reset|discard|clean)/.test(effect.rule) : zone !== 'git';
  const lasting = [
    ...new Set(
      [...grave.filter((entry) => !isInTree(entry)), ...placed.filter(hidesFiles)].map(({ effect }) =>
        label(effect.command, command.text),
      ),
    ),
  ];

  const writesAnywhere = reach === 'anywhere' || applied.includes(null);
  const elsewhere = watchOwnCheckouts(context, command);
  const unnamed = reach === 'incidental' || writesAnywhere || movesBaseline || parts.some(({ loose }) => loose);
  const changesTree = unnamed || targets.length + receipt.files.length + elsewhere.length > 0;
  // Any command might switch branch, and a task's scope must then follow.
  const isFollowed =
    gateCalls.length + lasting.length > 0 || given.permission === 'ask' || context.policy.task !== null;
  if (!changesTree && !isFollowed) return;
  const fields = callFields(context, call, given);
  openCall(project.state, {
    ...fields,
    kind: 'command',
    label: label(command.text),
    tree: changesTree ? takeSnapshot(context, { receipt, loose: unnamed, folders: workFolders }) : null,
    elsewhere: elsewhere.length > 0 ? elsewhere : undefined,
    targets: targets.map((path) => path || '**'),
    destructive: grave.some(isInTree),
    lasting,
    assessed: assessed.map(({ path, after }) => [path, after]),
    writesAnywhere: writesAnywhere && !command.background,
    installs: effects.some(({ rule }) => rule === 'packages.install' || rule === 'packages.remove') || undefined,
    movesBaseline,
    applies: effects.some(({ rule }) => rule === 'gate.apply'),
    background: background || command.background,
    assess: unread.map(({ argument, cwd, deep }) => ({ argument, cwd, deep })),
  });
  if (!changesTree) return;
  const id = checkpointId(caller.session, call.id, fields.at);
  record(project.state, { type: 'checkpoint', id, reason: 'command' }, caller.session);
  // Only now does the open call protect what has just been saved.
  prune(project);
}
