import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import { openProject } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { runningEngine, stopEngine } from '../../hooks/engine/control.ts';
import { INSTALLED } from '../../hooks/protocol/installs.ts';
import { whyNoEngine } from '../../install/doctor/engine.ts';
import { installFolderOf } from '../../install/files/targets.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

const TITLES = { clone: "This clone's engine", user: 'The engine for all your repositories' };
const NOT_INSTALLED = 'gate is not installed here, so it has no engine.';

/** The installs that apply in this folder. */
function installs(): { level: keyof typeof TITLES; folder: string }[] {
  const project = openProject(process.cwd(), true);
  return (['clone', 'user'] as const)
    .map((level) => ({ level, folder: installFolderOf(project, level) }))
    .filter(({ folder }) => statOf(join(folder, INSTALLED)));
}

function status(options: JsonOption): void {
  const engines = installs().map(({ level, folder }) => ({
    level,
    pid: runningEngine(folder),
    not_used: whyNoEngine(folder) ?? null,
  }));
  const lines = engines.map(({ level, pid, not_used }) => {
    if (pid) return `${TITLES[level]} is running as process ${pid}.`;
    return `${TITLES[level]} is not running${not_used ? `: ${not_used}` : '. The next call starts it'}.`;
  });
  print(options, { engines }, () => (lines.length > 0 ? lines : [NOT_INSTALLED]));
}

function stop(options: JsonOption): void {
  const stopped = installs().flatMap(({ level, folder }) => (stopEngine(folder) ? level : []));
  print(options, { stopped }, () =>
    stopped.length > 0
      ? stopped.map((level) => `${TITLES[level]} is stopped. The next call starts it again.`)
      : ['No engine was running.'],
  );
}

export function engine(program: Command): void {
  program
    .command('engine')
    .description('show or stop the process that keeps gate loaded between calls')
    .addArgument(new Argument('[action]', 'what to do').choices(['status', 'stop']).default('status'))
    .addOption(jsonOption())
    .action((action: string, options: JsonOption) => (action === 'stop' ? stop(options) : status(options)));
}
