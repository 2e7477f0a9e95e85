import { InputError } from '../gate/base/errors/errors.ts';
import { nestsTooDeeply, TOO_DEEP, tryJson } from '../gate/base/text/json.ts';
import { type Input, MAX_INPUT_BYTES } from './input.ts';

export function parseEvent({ text, oversized }: Input): unknown {
  if (oversized)
    throw new InputError(
      `the hook event is larger than ${MAX_INPUT_BYTES / 2 ** 20} MiB`,
      'Write the file in smaller parts.',
    );
  const fix = 'gate reads one JSON event from stdin, as a host sends it.';
  if (text.trim() === '') throw new InputError('the hook event is empty', fix);
  const event = tryJson(text.replace(/^\ufeff/, ''));
  if (event === undefined) throw new InputError('the hook event is not valid JSON, and may have been truncated', fix);
  if (nestsTooDeeply(event)) throw new InputError(`the hook event ${TOO_DEEP}`, 'Give the tool flatter input.');
  return event;
}
