import { explainError } from '../../gate/base/errors/errors.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import type { Pending } from '../../gate/flows/apply/pending.ts';
import { answerSheet, type PersonAnswer, readSheet, type Sheet, sameHold } from './answers.ts';
import type { Line } from './lines.ts';

/** Longer than a keyboard waits before it repeats a key. */
const SETTLE_MS = 700;

/**
 * The holds that wait, and the one on the screen. A key answers only that one, which is chosen by identity and never by its
 * place in the list. So that a key meant for something else is not taken, it must have been on the screen for a moment.
 */
export class Queue {
  holds: Pending[] = [];
  sheet: Sheet | undefined;
  settled = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly project: Project,
    private readonly onSettled: () => void,
  ) {}

  /** -1 when the hold on the screen has left the queue. It stays there, unanswerable, until the person moves on. */
  get position(): number {
    return this.holds.findIndex((hold) => this.sheet !== undefined && sameHold(hold, this.sheet.hold));
  }

  get verdicts(): PersonAnswer[] {
    return this.position === -1 ? [] : (this.sheet?.verdicts ?? []);
  }

  show(hold: Pending | undefined): void {
    this.sheet = hold && readSheet(this.project, hold);
    this.unsettle();
  }

  move(step: number): void {
    const { holds, position } = this;
    const next = holds[position === -1 ? 0 : position + step];
    if (next || position === -1) this.show(next);
  }

  /** Starts the wait again. Keys that were typed while gate was busy are read before it ends. */
  unsettle(): void {
    this.settled = false;
    clearTimeout(this.timer);
    const settle = (): void => {
      if (this.timer !== timer) return;
      this.settled = true;
      this.onSettled();
    };
    const timer = setTimeout(() => setImmediate(settle), SETTLE_MS).unref();
    this.timer = timer;
  }

  /** Returns what to tell the person. */
  answer(verdict: PersonAnswer): Line | undefined {
    const { sheet, position } = this;
    if (!sheet || !this.verdicts.includes(verdict)) return undefined;
    if (!this.settled) {
      // A key that is held down keeps the wait from ending.
      this.unsettle();
      return { text: 'That key came too soon after this appeared. Read it, then press it again.', tone: 'warn' };
    }
    try {
      const text = answerSheet(this.project, sheet, verdict);
      this.holds = this.holds.toSpliced(position, 1);
      this.show(this.holds[position] ?? this.holds.at(-1));
      return { text, tone: 'good' };
    } catch (error) {
      this.show(sheet.hold);
      return { text: explainError(error), tone: 'bad' };
    }
  }
}
