import type { Program } from '../core/invocation.ts';
import { plain } from '../core/words.ts';

/** Another agent, which could be started with no hooks at all. */
export const host: Program = (call) => {
  if (call.classifier.surroundings.hosts.turnsHooksOff(plain(call.args.join(' '))))
    call.effect('gate.control', call.line);
  else if (!call.args.some((arg) => arg === '--version' || arg === '--help')) call.opaque();
};
