import type { LogEntry } from '../../gate/flows/report/log.ts';
import { feed } from '../../gate/flows/views/feed.ts';
import type { ViewSource } from '../../gate/flows/views/source.ts';
import { detailsOf } from './details.ts';
import type { Size } from './frame.ts';
import { type Line, lines } from './lines.ts';
import { entryRow, listPane, Pager, type Pane, stepOf } from './panes.ts';

const BATCH = 500;
const EMPTY = lines(['Nothing has been recorded here yet.', 'Run `gate install`, then start an agent.'], 'quiet');

/** The ledger's records, the newest last, and the details of one. */
export class LedgerView {
  details: Line[] | undefined;
  private entries: LogEntry[] = [];
  private limit = BATCH;
  /** How many records the ledger had at the last update. */
  private total = 0;
  /** Undefined while it follows the newest record. */
  private selected: LogEntry | undefined;
  private height = 1;
  private readonly pager = new Pager();

  constructor(private readonly source: ViewSource) {}

  private get position(): number {
    const { at, type, text } = this.selected ?? {};
    const found = this.entries.findLastIndex((entry) => entry.at === at && entry.type === type && entry.text === text);
    return found === -1 ? this.entries.length - 1 : found;
  }

  update(): void {
    const total = this.source.ledger.slots.length;
    // The window grows while the person is looking back, so that their record stays in it.
    this.limit = this.selected ? this.limit + Math.max(0, total - this.total) : BATCH;
    this.total = total;
    this.entries = feed(this.source, this.limit);
  }

  press(key: string): void {
    if (this.details) {
      if (['escape', 'left', 'return'].includes(key)) this.details = undefined;
      this.pager.press(key);
      return;
    }
    const current = this.entries[this.position];
    if (current && (key === 'return' || key === 'right')) this.details = detailsOf(this.source, current);
    const step = stepOf(key, this.height - 1);
    if (step === undefined) return;
    if (this.position + step < this.height && this.limit < this.total) {
      [this.selected, this.limit] = [current, this.limit + BATCH];
      this.update();
    }
    const next = Math.max(0, this.position + step);
    this.selected = next >= this.entries.length - 1 ? undefined : this.entries[next];
  }

  pane(size: Size): Pane {
    if (this.details) return this.pager.pane(this.details, size);
    const { entries, position, selected } = this;
    if (entries.length === 0) return this.pager.pane(EMPTY, size);
    this.height = size.rows;
    const note = selected ? `${entries.length - 1 - position} newer` : 'live';
    return listPane(entries, position, size, note, (entry) => entryRow(entry, size.columns));
  }
}
