import { explainError } from '../../gate/base/errors/errors.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { count } from '../../gate/base/text/printable.ts';
import { prepareRewind, type Rewind } from '../../gate/flows/rewind/rewind.ts';
import type { Undo } from '../../gate/flows/views/undo.ts';
import { filesOf, preview } from '../actions/rewind.ts';
import { writingContext } from '../common/context.ts';
import { withWatcher } from '../common/transaction-watcher.ts';
import { type Line, lines } from './lines.ts';

/** What `gate rewind` would do, put to the person. It is done only while it still reads the same. */
export class UndoPreview {
  lines: Line[] = lines('Working out what it would put back…', 'quiet');
  /** It is on the screen, and there is something to put back. */
  ready = false;

  constructor(
    private readonly project: Project,
    private readonly undo: Undo,
    changed: () => void,
  ) {
    this.prepare().then(changed);
  }

  private async prepare(): Promise<Rewind | undefined> {
    const { session, turn, checkpoint: id, paths } = this.undo;
    this.ready = false;
    try {
      const context = writingContext(this.project.root);
      const rewind = await prepareRewind(context, { session, turn, id, paths, undo: false, force: false });
      const [title = '', ...rest] = preview(context, rewind, filesOf(context.project, rewind));
      const { detour, restore } = rewind;
      this.ready = restore.length > 0;
      this.lines = [
        ...lines(title, 'title'),
        ...rest.flatMap((row) => lines(row, row.startsWith(' ') ? 'plain' : 'warn')),
        ...(detour ? lines(`The rest must wait, since ${detour.cause}. Run \`${detour.command}\` first.`, 'warn') : []),
        ...lines(''),
        ...lines(this.ready ? `Rewind ${count(restore.length, 'file')}?` : 'There is nothing to put back.', 'title'),
      ];
      return rewind;
    } catch (error) {
      this.lines = lines(`It cannot be taken back: ${explainError(error)}`, 'bad');
      return undefined;
    }
  }

  /** Returns what to tell the person, and whether the preview is over. */
  async confirm(): Promise<Line & { over: boolean }> {
    const shown = JSON.stringify(this.lines);
    const rewind = await this.prepare();
    if (!rewind || JSON.stringify(this.lines) !== shown)
      return {
        text: 'The files have changed since that was shown. Nothing was done: read it again.',
        tone: 'bad',
        over: false,
      };
    this.ready = false;
    const { restore, left } = withWatcher(this.project, rewind.perform);
    const done = `Rewound ${count(restore.length, 'file')}${left.length > 0 ? `, and left ${left.length}` : ''}`;
    return {
      text: `${done}. \`gate rewind --undo\` takes that back.`,
      tone: left.length > 0 ? 'warn' : 'good',
      over: true,
    };
  }
}
