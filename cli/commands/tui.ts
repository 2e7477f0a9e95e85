import { join } from 'node:path';
import { isatty } from 'node:tty';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { Fault, InputError } from '../../gate/base/errors/errors.ts';
import { isInstalled } from '../../gate/base/loader/bundles.ts';
import { openSource } from '../../gate/flows/views/source.ts';
import { readingContext } from '../common/context.ts';
import { TerminalView } from '../tui/observatory.ts';

/** ink awaits at its top level, so this bundle alone is an ES module. */
const BUNDLE = 'tui.mjs';

export function tui(program: Command): void {
  program
    .command('tui')
    .description('answer holds, watch the ledger, and review or undo turns, in the terminal')
    .action(async () => {
      if (!isatty(0) || !isatty(1) || process.env.TERM === 'dumb')
        throw new InputError(
          '`gate tui` needs an interactive terminal',
          'Without one, use `gate pending`, `gate approve ID`, `gate log`, `gate diff` and `gate scorecard`.',
        );
      if (!isInstalled(BUNDLE)) throw new Fault(`${BUNDLE} is missing from ${__dirname}`, 'Install gate-hook again.');
      const { project, hosts } = readingContext();
      const screen = new TerminalView(openSource(project, hosts), () => process.stdout.write('\u0007'));
      // With these set, ink would draw only its last frame. It also does not know NO_COLOR.
      for (const name of ['CI', 'CONTINUOUS_INTEGRATION']) delete process.env[name];
      if (process.env.NO_COLOR) process.env.FORCE_COLOR = '0';
      const { show }: typeof import('../tui/bundle.tsx') = await import(pathToFileURL(join(__dirname, BUNDLE)).href);
      await show(screen);
    });
}
