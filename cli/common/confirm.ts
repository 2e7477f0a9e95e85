import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';
import { InputError } from '../../gate/base/errors/errors.ts';
import { type JsonOption, writeText } from './output.ts';

/** The end of input and Ctrl-C are no. */
async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const reply = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('no'));
    terminal.question(question, resolve);
  });
  terminal.close();
  return reply.trim();
}

/** Shows the person `preview`, which must be printable, and asks them at the terminal. Anything but yes is no. */
export async function confirm({ json }: JsonOption, preview: string, question: string): Promise<boolean> {
  writeText(preview, json ? process.stderr : process.stdout);
  if (!isatty(0))
    throw new InputError(
      'there is no terminal to ask on, so nothing was done',
      'Add --yes to go ahead without a question.',
    );
  return /^y(es)?$/i.test(await ask(`${question} [y/N] `));
}

/** Asks at the terminal, where Enter alone is yes. */
export const offer = async (question: string): Promise<boolean> => /^(y(es)?)?$/i.test(await ask(`${question} [Y/n] `));
