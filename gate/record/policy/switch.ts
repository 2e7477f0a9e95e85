import type { State } from '../../base/state/state.ts';
import { record } from '../ledger/ledger.ts';
import type { LocalSettings } from '../model/policy.ts';
import { updateLocal } from './local.ts';

/** Sets the person's off switch, or with `undefined` clears it. */
export function switchOff(state: State, off: LocalSettings['off']): void {
  updateLocal(state, (local) => {
    local.off = off;
  });
  record(state, { type: 'switch', on: !off, until: off?.until ? new Date(off.until).toISOString() : null });
}
