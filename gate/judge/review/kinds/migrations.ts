import { isMigration, isProse } from '../../../base/repo/file-kind.ts';
import { withoutComments } from '../../../parse/languages/lexical.ts';
import { addedLines } from '../read/changed-text.ts';
import { type Reviewer, remark } from './remark.ts';

/** One step of a series is numbered or dated, in its own name or its folder's. The code that runs the steps is not. */
const STEP = /(^|\/)([VmM]|Version)?\d[\d._-]*[^/]*(\/(migration|up|down))?\.(?!json$|snap$)\w+$/;
const OTHER_FOLDER = /(^|\/)(drizzle|db\/changelog)\//;
const ALEMBIC = /(^|\/)(alembic|migrations)\/versions\/(?!__)[^/]*\.py$/;
const NOT_RUN = /(^|\/)(tests?|__tests__|spec|testdata|fixtures?|examples?|samples?|docs?)\/|[._](test|spec)\.\w+$/;

const isStep = (path: string): boolean =>
  (ALEMBIC.test(path) || ((isMigration(path) || OTHER_FOLDER.test(path)) && STEP.test(path))) &&
  !NOT_RUN.test(path) &&
  !isProse(path);

/** What a migration does, apart from comments and what a formatter changes. */
const effectOf = (path: string, text: string): string =>
  (path.endsWith('.sql') ? text.replace(/--.*/g, '') : withoutComments(path, text)).replace(/[\s'"\\,;()]/g, '');

/** A database that has run a migration does not run it again, so it never gets the edit. */
export const editedMigrations: Reviewer = (files) =>
  files.flatMap((file) => {
    const { path, before, after } = file;
    if (before === null || !isStep(path)) return [];
    if (after === null) {
      const name = path.slice(path.lastIndexOf('/'));
      const moved = files.some((other) => other.before === null && other.path.endsWith(name));
      return moved ? [] : [remark('migration edited', path, undefined, 'a committed migration is deleted or renamed')];
    }
    if (effectOf(path, before) === effectOf(path, after)) return [];
    const what = 'a database that has already run it will not get this change';
    return [remark('migration edited', path, addedLines(file)[0]?.line, what)];
  });
