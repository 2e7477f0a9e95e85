import { appendSealed, readSealed } from '../../base/state/log.ts';
import type { State } from '../../base/state/state.ts';
import type { OutcomeSource, Status } from '../../record/model/outcome.ts';

const VERSION = 1;
/** Lessons have a log of their own, so that looking one up does not read the ledger. */
const NAME = 'lessons.jsonl';

/** Words about a candidate, for whoever next works on the same code. They never enter a score. */
interface Lesson {
  /** The candidate's. */
  id: string;
  at: string;
  source: OutcomeSource;
  status: Status;
  text: string;
  paths: string[];
  symbols: string[];
}

interface LessonQuery {
  /** Files or folders, relative to the repository. */
  paths?: string[];
  symbols?: string[];
  /** A lesson matches if its text has all of them, in any case. */
  words?: string[];
}

export const addLesson = (state: State, lesson: Lesson): void => appendSealed(state, NAME, { v: VERSION, ...lesson });

/** Every lesson, the newest first. The same words from one source about one candidate count once. */
function allLessons(state: State): Lesson[] {
  const lessons = new Map<string, Lesson>();
  readSealed(state, NAME, 0, ({ v, ...stored }) => {
    const lesson = stored as unknown as Lesson;
    if (v === VERSION) lessons.set(`${lesson.id} ${lesson.source} ${lesson.text}`, lesson);
  });
  return [...lessons.values()].reverse();
}

/** The lessons that match any part of the query: those about its symbols, then its paths, then its words. */
export function lessonsFor(state: State, { paths = [], symbols = [], words = [] }: LessonQuery): Lesson[] {
  const folders = paths.map((path) => `${path.replace(/\/$/, '')}/`);
  const matches: ((lesson: Lesson) => boolean)[] = [
    (lesson) => lesson.symbols.some((symbol) => symbols.includes(symbol)),
    (lesson) => lesson.paths.some((path) => folders.some((folder) => `${path}/`.startsWith(folder))),
    ({ text }) => words.length > 0 && words.every((word) => text.toLowerCase().includes(word.toLowerCase())),
  ];
  const all = allLessons(state);
  return [...new Set(matches.flatMap((match) => all.filter(match)))];
}
