import { Fault } from '../../base/errors/errors.ts';
import { grouped } from '../../base/grouped.ts';
import { cached, lazy } from '../../base/memo.ts';
import type { FileStep } from '../../record/session/changes.ts';
import type { Slot } from './ledger-index.ts';
import { type ViewSource, waiting } from './source.ts';

/** What became of something that was held. `stopped`: it did not go through, and nothing waits for an answer. */
export type HoldState = 'waiting' | 'approved' | 'rejected' | 'landed' | 'stopped';

/** A candidate or command at the moment when it was held. */
interface HeldAt {
  id: string;
  at: string;
  session?: string;
  files?: FileStep[];
}

const ABOUT_HOLDS = new Set(['assessment', 'hold', 'approval', 'rejection', 'landed']);

/** Follows holds through the ledger. It reads each part once, so it is made anew for each view. */
export class HoldHistory {
  private readonly byId: Map<string, Slot[]>;
  private readonly written = new Map<string, Map<string, number>>();

  constructor(private readonly source: ViewSource) {
    this.byId = grouped(source.ledger.slots, ({ type, id }) => (id && ABOUT_HOLDS.has(type) ? [id] : []));
  }

  /** A view is still worth showing when the file of approvals is damaged. */
  private readonly waitingIds = lazy(() => {
    try {
      return new Set(waiting(this.source).map(({ id }) => id));
    } catch (error) {
      if (error instanceof Fault) return new Set<string>();
      throw error;
    }
  });

  wasHeld = (id: string): boolean => this.byId.get(id)?.some(({ type }) => type === 'hold') === true;

  /** `gate approve` assesses a candidate again before it records the answer. That is no second attempt, and no second hold. */
  isPartOfApproval(slot: Slot): boolean {
    if (slot.type !== 'assessment' || slot.session) return false;
    const slots = this.byId.get(slot.id ?? '') ?? [];
    const place = slots.indexOf(slot);
    const next = slots[place + 1];
    if (next?.type !== 'approval' || !slots.slice(0, place).some(({ type }) => type === 'assessment')) return false;
    return this.source.ledger.last([next], 'approval')?.by === 'person';
  }

  /** What is done at the command line has no session. It is about the one that last brought that candidate or command. */
  sessionOf(slot: Slot): string | undefined {
    const slots = this.byId.get(slot.id ?? '');
    return slot.session ?? slots?.findLast(({ session, offset }) => session && offset < slot.offset)?.session;
  }

  /** When a session's commands last wrote each content, since a candidate that lands through the shell has no `landed` record. */
  private writtenBy(session: string): Map<string, number> {
    const { ledger } = this.source;
    return cached(this.written, session, () => {
      const ends = ledger.read((ledger.sessions.get(session) ?? []).filter(({ type }) => type === 'command-end'));
      return new Map(
        ends.flatMap((end) =>
          end.type === 'command-end'
            ? end.changed.map((path, index) => [`${end.hashes?.[index]?.[1]} ${path}`, Date.parse(end.at)] as const)
            : [],
        ),
      );
    });
  }

  stateOf({ id, at, session, files = [] }: HeldAt): HoldState {
    const time = Date.parse(at);
    // Another session can be asked about the same command, and its answer there is not about this hold.
    const slots = (this.byId.get(id) ?? []).filter((slot) => !slot.session || !session || slot.session === session);
    const later = slots.filter((slot) => slot.at >= time);
    const isWritten = ({ path, after }: FileStep): boolean =>
      session !== undefined && (this.writtenBy(session).get(`${after} ${path}`) ?? 0) >= time;
    if (later.some(({ type }) => type === 'landed') || (files.length > 0 && files.every(isWritten))) return 'landed';

    let answer: Slot | undefined;
    for (const slot of later) {
      if (slot.type === 'hold' && answer) break;
      if (slot.type === 'approval' || slot.type === 'rejection') answer = slot;
    }
    if (answer) return answer.type === 'approval' ? 'approved' : 'rejected';
    return this.waitingIds().has(id) ? 'waiting' : 'stopped';
  }
}
