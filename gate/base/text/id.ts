import { InputError } from '../errors/errors.ts';
import { listed, oneLine, shortId } from './printable.ts';

/** The one id that starts with a prefix. `what` and `fix` word the error for when none does. */
export function byPrefix(prefix: string, ids: string[], what: string, fix: string): string {
  const starts = (id: string): boolean => prefix !== '' && id.toLowerCase().startsWith(prefix.toLowerCase());
  const [id, ...more] = [...new Set(ids)].filter(starts);
  if (id === undefined) throw new InputError(`no ${what} has the id "${oneLine(prefix)}"`, fix);
  if (more.length === 0) return id;
  const shown = [id, ...more].map((one) => (/^[0-9a-f]{64}$/.test(one) ? shortId(one) : one));
  throw new InputError(`"${oneLine(prefix)}" could be ${listed(shown)}`, 'Give more of the id.');
}
