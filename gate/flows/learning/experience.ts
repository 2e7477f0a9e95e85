import type { State } from '../../base/state/state.ts';
import type { Traits } from '../../judge/decision/chances.ts';
import { isForPerson, isPlainProceed } from '../../judge/decision/decide.ts';
import { type LedgerRecord, ledgerSize, readLedger } from '../../record/ledger/ledger.ts';
import type { AssessedFile, Assessment } from '../../record/model/assessment.ts';
import type { Outcome } from '../../record/model/outcome.ts';
import { deepOutcome, rewindOutcomes, runOutcomes } from './observed.ts';

type Step = Pick<AssessedFile, 'path' | 'before' | 'after'>;

const keyOf = ({ path, before, after }: Step): string => `${before} ${after} ${path}`;

/** An assessed candidate, and what became of it. */
export interface Case {
  id: string;
  /** When it was first assessed. */
  at: number;
  /** As gate foresaw them, before any compiler check. */
  files: (Traits & Step)[];
  symbols: string[];
  landed: boolean;
  outcomes: (Outcome & { at: string; rewind?: string })[];
}

export interface Landing {
  found: Case;
  at: number;
  /** None if `gate apply` wrote it. */
  session?: string;
}

/** The assessments of one UTC day: how many held the agent, and how many went to the person. */
export interface Day {
  day: string;
  assessments: number;
  held: number;
  asked: number;
}

function foreseen(file: AssessedFile): Case['files'][number] {
  const { path, before, after, operation, kind, criticality } = file;
  const { fit, exposed } = file.compiler ?? file;
  return { path, before, after, operation, kind, criticality, fit, exposed };
}

/** What the ledger says about outcomes. It writes nothing, and `update` reads only the records that are new. */
export class Experience {
  cases = new Map<string, Case>();
  days = new Map<string, Day>();
  damaged = 0;
  private offset = 0;
  /** It is past `offset` when the last line is torn, which must not count as damaged at every look. */
  private size = 0;
  /** The candidates that wait for each step, and for each the paths that it still waits for. */
  private awaited = new Map<string, Set<Case>>();
  private lacking = new Map<Case, Set<string>>();
  private landings: Landing[] = [];
  /** By candidate: how its latest assessment was counted, if that repeated an earlier one at the command line. */
  private repeats = new Map<string, { day: Day; as?: 'held' | 'asked' }>();

  constructor(readonly state: State) {}

  update(): this {
    this.advance(Number.POSITIVE_INFINITY);
    return this;
  }

  /** Reads on until it has taken in about this many bytes. Returns whether it stopped for that reason. */
  advance(bytes: number): boolean {
    const size = ledgerSize(this.state);
    if (size === this.size) return false;
    if (size < this.size) Object.assign(this, new Experience(this.state));
    // A torn last line is about to be read again.
    if (this.size > this.offset) this.damaged--;
    const { offset, damaged } = readLedger(this.state, this.offset, (entry) => this.take(entry), bytes);
    const stopped = offset - this.offset >= bytes;
    this.size = stopped ? offset : size;
    this.offset = offset;
    this.damaged += damaged;
    return stopped;
  }

  private take(entry: LedgerRecord): void {
    const { at } = entry;
    const { landings } = this;
    if (entry.type === 'assessment') this.assessed(entry.assessment, at, entry.session);
    else if (entry.type === 'approval') this.approved(entry.id, entry.by);
    else if (entry.type === 'landed') {
      // Bytes that could not be predicted have another hash than the candidate gives them.
      const loose = entry.match === 'line-ends' || entry.match === 'input' ? this.cases.get(entry.id) : undefined;
      for (const file of loose?.files ?? entry.files) this.arrived(file, entry);
    } else if (entry.type === 'command-end') {
      for (const [index, [before = null, after = null]] of entry.hashes?.entries() ?? [])
        this.arrived({ path: entry.changed[index] ?? '', before, after }, entry);
    } else if (entry.type === 'outcome') {
      const { source, status, labels, lesson, landed } = entry;
      const found = this.cases.get(entry.id);
      found?.outcomes.push({ at, source, status, labels, lesson, landed });
      if (found && landed) found.landed = true;
    } else if (entry.type === 'run') {
      for (const [found, outcome] of runOutcomes(entry, landings)) found.outcomes.push({ at, ...outcome });
    } else if (entry.type === 'rewind' && entry.reason === 'undo') {
      for (const { found } of landings) found.outcomes = found.outcomes.filter(({ rewind }) => rewind !== entry.to);
    } else if (entry.type === 'rewind') {
      for (const [found, outcome] of rewindOutcomes(entry, landings))
        found.outcomes.push({ at, rewind: entry.id, ...outcome });
    }
  }

  /** `gate approve` assesses a candidate again before it records the answer. That is no second attempt, and no second hold. */
  private approved(id: string, by: string): void {
    const { day, as } = this.repeats.get(id) ?? {};
    this.repeats.delete(id);
    if (!day || by !== 'person') return;
    if (as) day[as]--;
    if (--day.assessments === 0) this.days.delete(day.day);
  }

  private assessed(assessment: Assessment, at: string, session?: string): void {
    const { id, files } = assessment;
    const date = at.slice(0, 10);
    const day = this.days.get(date) ?? { day: date, assessments: 0, held: 0, asked: 0 };
    this.days.set(date, day);
    day.assessments++;
    const as = isPlainProceed(assessment) ? undefined : isForPerson(assessment) ? 'asked' : 'held';
    if (as) day[as]++;
    if (!session && this.cases.has(id)) this.repeats.set(id, { day, as });
    else this.repeats.delete(id);

    const found = this.cases.get(id) ?? { id, at: Date.parse(at), files: [], symbols: [], landed: false, outcomes: [] };
    this.cases.set(id, found);
    // Once there is a label, a later assessment may have seen the mended tree.
    if (!found.landed && found.outcomes.length === 0) {
      found.files = files.map(foreseen);
      found.symbols = files.flatMap(({ symbols = [] }) => symbols.map(({ name }) => name));
    }
    const checked = deepOutcome(assessment);
    if (checked) found.outcomes.push({ at, ...checked });
    this.lacking.set(found, new Set(files.map(({ path }) => path)));
    for (const key of files.map(keyOf)) this.awaited.set(key, (this.awaited.get(key) ?? new Set<Case>()).add(found));
  }

  /** The files of a candidate may land one call each, so it has landed when the last of them has. */
  private arrived(step: Step, { at, session }: LedgerRecord): void {
    const key = keyOf(step);
    for (const found of this.awaited.get(key) ?? []) {
      const lacking = this.lacking.get(found);
      if (!lacking?.delete(step.path) || lacking.size > 0) continue;
      this.lacking.delete(found);
      found.landed = true;
      this.landings.push({ found, at: Date.parse(at), session });
    }
    this.awaited.delete(key);
  }
}

export const readExperience = (state: State): Experience => new Experience(state).update();
