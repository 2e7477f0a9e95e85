import { type Command, Option } from 'commander';
import { openProject, type Project } from '../../gate/base/repo/project.ts';
import { count, oneLine } from '../../gate/base/text/printable.ts';
import { buildIndex, type IndexResult } from '../../gate/parse/graph/build.ts';
import { indexPath, Store } from '../../gate/parse/graph/store.ts';
import { isBeingWritten } from '../../gate/parse/graph/writer.ts';
import { writingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print, warn } from '../common/output.ts';
import { withProgress } from '../common/progress.ts';

const MAX_PROBLEMS = 10;

/** Brings the index up to date, with a progress bar if stderr is a terminal. */
export function indexWithProgress(project: Project): IndexResult {
  if (isBeingWritten(project))
    warn(
      `waiting for another process to finish the index. If no gate is running, delete ${indexPath(project, 'writer.lock')}`,
    );
  return withProgress('Indexing', (onProgress) => buildIndex(project, onProgress));
}

export function index(program: Command): void {
  program
    .command('index')
    .description('bring the index of symbols and their users up to date')
    .option('--rebuild', 'read every file again')
    .addOption(new Option('--background', 'as the hook starts it').hideHelp())
    .addOption(jsonOption())
    .action((options: JsonOption & { rebuild?: boolean; background?: boolean }) => {
      if (options.background) {
        const project = openProject(process.cwd());
        if (!isBeingWritten(project)) buildIndex(project);
        return;
      }
      const { project } = writingContext();
      if (options.rebuild) Store.open(project)?.forget();
      const result = indexWithProgress(project);
      const { files, read, problems } = result;
      print(options, result, () => [
        `The index holds ${count(files, 'file')}; ${read} had to be read.`,
        ...problems.slice(0, MAX_PROBLEMS).map((problem) => `  missing evidence: ${oneLine(problem)}`),
        ...(problems.length > MAX_PROBLEMS ? [`  and ${problems.length - MAX_PROBLEMS} more; see --json`] : []),
      ]);
    });
}
