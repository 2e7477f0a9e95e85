import { closeSync, openSync, readSync } from 'node:fs';
import { statOf } from '../../base/state/disk.ts';
import { unseal } from '../../base/state/seal.ts';
import { readLines } from '../../base/text/lines.ts';
import type { LedgerRecord } from '../../record/ledger/ledger.ts';

/** Where one record lies in the ledger, and the fields that it begins with. */
export interface Slot {
  offset: number;
  length: number;
  type: string;
  at: number;
  session?: string;
  /** The candidate, command or checkpoint that it is about. */
  id?: string;
}

const HEAD_BYTES = 400;
const HEAD = /^\{"v":\d+,"at":"([^"]+)"(?:,"session":"([\w.-]*)")?,"type":"([\w-]+)"(?:.*?"id":"([0-9a-f]+)")?/;

function parse(line: Buffer): LedgerRecord | undefined {
  const value = unseal(line.toString('utf8'));
  return typeof value?.type === 'string' && typeof value.at === 'string'
    ? (value as unknown as LedgerRecord)
    : undefined;
}

function headOf(line: Buffer): Omit<Slot, 'offset' | 'length'> | undefined {
  const [, at, session, type, id] = HEAD.exec(line.toString('latin1', 0, HEAD_BYTES)) ?? [];
  if (at && type && (id || type !== 'assessment')) return { type, at: Date.parse(at), session, id };
  const whole = parse(line);
  if (!whole) return undefined;
  const about = whole.type === 'assessment' ? whole.assessment.id : 'id' in whole ? whole.id : null;
  return { type: whole.type, at: Date.parse(whole.at), session: whole.session, id: about ?? undefined };
}

/**
 * Follows a ledger as it grows. Checking and parsing every record takes seconds on a long one, so this notes only where each
 * lies. A record is checked when it is read, and `check` gets to the others in small steps.
 */
export class LedgerIndex {
  /** Oldest first. */
  slots: Slot[] = [];
  sessions = new Map<string, Slot[]>();
  /** What was done at the command line. */
  sessionless: Slot[] = [];
  /** Counts every change to the above. */
  revision = 0;
  private bad = new Set<number>();
  /** Some slots have turned out to hold damaged lines. */
  private spoiled = false;
  private checked = 0;
  private offset = 0;
  private seen = { ino: 0, size: 0 };

  constructor(readonly path: string) {}

  /** How many lines are known to be damaged, a half-written last one included. */
  get damaged(): number {
    return this.bad.size + (this.seen.size > this.offset ? 1 : 0);
  }

  /** Takes in what has been appended. A file that was replaced or cut is read from its start. */
  refresh(): void {
    if (this.spoiled) this.dropDamaged();
    const { ino = 0, size = 0 } = statOf(this.path) ?? {};
    if (ino === this.seen.ino && size === this.seen.size) return;
    if (ino !== this.seen.ino || size < this.seen.size)
      Object.assign(this, new LedgerIndex(this.path), { revision: this.revision });
    const rest = size > 0 ? readLines(this.path, this.offset, (line) => this.add(line)).rest.length : 0;
    this.seen = { ino, size: this.offset + rest };
    this.revision++;
  }

  private add(line: Buffer): void {
    const { offset } = this;
    this.offset += line.length + 1;
    if (line.length === 0) return;
    const head = headOf(line);
    if (!head || Number.isNaN(head.at)) {
      this.bad.add(offset);
      return;
    }
    const { type, at, session, id } = head;
    this.file({ offset, length: line.length, type, at, session, id });
  }

  /** The start of a damaged line cannot be believed either: it could name a session that never was. */
  private dropDamaged(): void {
    const whole = this.slots.filter(({ offset }) => !this.bad.has(offset));
    Object.assign(this, { slots: [], sessions: new Map(), sessionless: [], spoiled: false });
    for (const slot of whole) this.file(slot);
    this.revision++;
  }

  private file(slot: Slot): void {
    const { session } = slot;
    this.slots.push(slot);
    if (session === undefined) this.sessionless.push(slot);
    else this.sessions.get(session)?.push(slot) ?? this.sessions.set(session, [slot]);
  }

  /** The records in these slots, without those that fail their checksum. */
  read(slots: Slot[]): LedgerRecord[] {
    if (slots.length === 0) return [];
    const fd = openSync(this.path, 'r');
    try {
      return slots.flatMap(({ offset, length }) => {
        const line = Buffer.allocUnsafe(length);
        const record = parse(line.subarray(0, readSync(fd, line, 0, length, offset)));
        if (record) return record;
        this.bad.add(offset);
        this.spoiled = true;
        return [];
      });
    } finally {
      closeSync(fd);
    }
  }

  /** The last whole record of a type among these slots. */
  last<T extends LedgerRecord['type']>(slots: Slot[], type: T): Extract<LedgerRecord, { type: T }> | undefined {
    for (const slot of slots.filter((one) => one.type === type).reverse()) {
      const [record] = this.read([slot]);
      if (record) return record as Extract<LedgerRecord, { type: T }>;
    }
    return undefined;
  }

  /** The place in `slots` of the first record that begins at or after a byte offset. */
  private placeOf(offset: number): number {
    return this.slots.findLastIndex((slot) => slot.offset < offset) + 1;
  }

  /** Checks up to this many more records, so that `damaged` comes to count them all. Returns whether any are left. */
  check(most: number): boolean {
    const start = this.placeOf(this.checked);
    const next = this.slots.slice(start, start + most);
    this.read(next);
    this.checked = (next.at(-1)?.offset ?? this.checked - 1) + 1;
    return start + most < this.slots.length;
  }
}
