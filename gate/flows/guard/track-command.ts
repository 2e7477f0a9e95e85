import { realEntry } from '../../base/repo/paths.ts';
import { nameOf, placeOf, type Zone } from '../../base/repo/place.ts';
import { maskedStart } from '../../base/text/mask.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Effect } from '../../parse/shell/core/effect.ts';
import { openCall } from '../../record/authorship/open-calls.ts';
import { callKey } from '../../record/authorship/state-names.ts';
import { checkpointId } from '../../record/checkpoint/checkpoint-log.ts';
import { ignoredData, type NamedPath } from '../../record/checkpoint/named-files.ts';
import { prune } from '../../record/checkpoint/prune.ts';
import { takeSnapshot } from '../../record/checkpoint/take.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { CandidateFile } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { noteCheckouts } from '../../record/session/checkouts.ts';
import type { Answer, Call } from './answer.ts';
import type { ShellCommand } from './command.ts';
import { resolveTarget } from './command-rules.ts';
import { callFields } from './hold.ts';
import { watchOwnCheckouts } from './own-checkouts.ts';
import { relayApply, relayAssess } from './relay.ts';

interface Placed {
  effect: Effect;
  path?: string;
  zone?: Zone;
}

const label = (text: string, whole?: string): string => oneLine(maskedStart(text, 1000, whole), 120);

/** Takes the checkpoint before a command, by which what it changes can be told from what anyone else does, and undone. */
export function trackCommand(
  context: SessionContext,
  call: Call,
  given: Answer,
  command: ShellCommand,
  assessed: CandidateFile[],
): void {
  const { project, caller } = context;
  const { effects, reach, movesBaseline, gateCalls, background, checkouts } = command.classification;
  const key = callKey(caller.session, call.id);
  noteCheckouts(context, checkouts);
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
  const targets: NamedPath[] = [
    ...placed.flatMap(({ effect, path, zone }) =>
      path !== undefined && zone === 'project' ? [{ path, glob: (effect.file ?? effect.touches)?.glob === true }] : [],
    ),
    ...applied
      .flatMap((paths) => (paths ?? []).map((path) => ({ path, glob: false })))
      .filter(({ path }) => placeOf(context, path).zone === 'project'),
  ];
  const grave = placed.filter(({ effect, zone }) => effect.reversibility !== 'reversible' && zone !== 'scratch');
  const isInTree = ({ effect, zone }: Placed): boolean =>
    zone === undefined
      ? effect.surface === 'files' || /^git\.(reset|discard|clean)/.test(effect.rule)
      : zone === 'project';
  const lasting = [
    ...new Set(grave.filter((entry) => !isInTree(entry)).map(({ effect }) => label(effect.command, command.text))),
  ];

  const writesAnywhere = reach === 'anywhere' || applied.includes(null);
  const elsewhere = watchOwnCheckouts(context, command);
  const changesTree =
    writesAnywhere || movesBaseline || reach === 'incidental' || targets.length + elsewhere.length > 0;
  if (!changesTree && gateCalls.length + lasting.length === 0 && given.permission !== 'ask') return;
  // A delete whose target only the running program knows may take ignored files, which git would not miss.
  const blind = writesAnywhere && effects.some(({ rule, unresolved }) => unresolved && rule.startsWith('files.delete'));
  const fields = callFields(context, call, given);
  if (changesTree) prune(project);
  openCall(project.state, {
    ...fields,
    kind: 'command',
    label: label(command.text),
    tree: changesTree ? takeSnapshot(context, blind ? [...targets, ...ignoredData(project)] : targets) : null,
    elsewhere: elsewhere.length > 0 ? elsewhere : undefined,
    targets: targets.map(({ path }) => path || '**'),
    destructive: grave.some(isInTree),
    lasting,
    assessed: assessed.map(({ path, after }) => [path, after]),
    writesAnywhere: writesAnywhere && !command.background,
    movesBaseline,
    applies: effects.some(({ rule }) => rule === 'gate.apply'),
    background: background || command.background,
    assess: unread.map(({ argument, cwd, deep }) => ({ argument, cwd, deep })),
  });
  if (changesTree)
    record(
      project.state,
      { type: 'checkpoint', id: checkpointId(caller.session, call.id, fields.at), reason: 'command' },
      caller.session,
    );
}
