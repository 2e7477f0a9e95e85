import type { Program } from '../core/invocation.ts';
import { plain } from '../core/words.ts';
import { judgeByVerbs } from './cloud.ts';

/** Another agent, which could be started with no hooks at all. */
export const host: Program = (call) => {
  const { name, args, setting, classifier } = call;
  if (args.some((arg) => arg === '--version' || arg === '--help')) return;
  const off = classifier.surroundings.hosts.turnsHooksOff(name, args.map(plain), (key) => setting.variables.get(key));
  if (off) call.effect(off === 'always' ? 'gate.control' : 'gate.unguarded', call.line);
  if (classifier.surroundings.hosts.namesakes?.includes(name)) judgeByVerbs(call);
  call.opaque();
};
