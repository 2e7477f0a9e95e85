import { homeFolder } from '../../base/repo/home.ts';
import { type Action, actionsOf, type Scene } from '../../judge/transcript/actions.ts';
import type { HostWords } from '../../parse/shell/core/effect.ts';
import type { LedgerRecord } from '../../record/ledger/ledger.ts';
import type { CallResult, Work } from '../../record/model/transcript.ts';

/**
 * A session's actions as far as the ledger alone shows them, for when there is no report. It has no exit status, so a command
 * that was let through may have run.
 */
export function ledgerActions(records: LedgerRecord[], hosts: HostWords): Action[] {
  const root = records.find((record) => record.type === 'command')?.cwd ?? '/worktree';
  const scene: Scene = { root, home: homeFolder(), hosts, isScratch: () => false, known: new Map() };
  const refused = new Set(
    records.flatMap((record) => (record.type === 'command-end' && !record.ran ? record.call : [])),
  );
  const commands = new Set(records.flatMap((record) => (record.type === 'command' ? record.call : [])));
  let calls = 0;
  const made = (call_id: string, cwd: string, work: Work, status?: CallResult['status']): Action[] => {
    const origin = { event_index: ++calls, line: null, call_id, turn_id: null };
    return actionsOf({ origin, at: 0, cwd, work }, status && { status, output: '' }, scene);
  };
  return records.flatMap((record) => {
    if (record.type === 'command') {
      const { call, cwd, command, denied } = record;
      return made(call, cwd, { type: 'command', command }, denied || refused.has(call) ? 'denied' : undefined);
    }
    if (record.type !== 'landed' || !record.call || commands.has(record.call)) return [];
    const files = record.files.map(({ path, before, after }) => ({
      path,
      change: after === null ? ('deleted' as const) : before === null ? ('created' as const) : ('modified' as const),
      added: 0,
      removed: 0,
    }));
    return made(record.call, root, { type: 'files', files }, 'succeeded');
  });
}
