import { explainError } from '../../base/errors/errors.ts';
import { hashOf } from '../../base/state/hash.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import type { Outgoing } from '../../parse/shell/core/effect.ts';
import type { Leak, Scan } from './leaks.ts';
import type { Ruling } from './ruling.ts';

const SHOWN = 5;

const WAYS_OUT: Record<Outgoing['by'], string> = {
  commit: 'Leave it out: read a token from the environment, and keep a secret file unstaged and in .gitignore',
  push: 'Take it out of that commit with an amend or a rebase, since a later commit leaves it in the history. Then push in a call of its own',
  upload: 'Send a copy without it',
  publish: 'Keep it out of the package, with the list of files in its manifest or an ignore file',
};

/** One for each token and each secret file, however many versions hold it. A file's tokens say more than its name does. */
function distinct(leaks: Leak[]): Leak[] {
  const withTokens = new Set(leaks.flatMap(({ cargo, token }) => (token ? cargo.path : [])));
  const telling = leaks.filter(({ cargo, token }) => token || !withTokens.has(cargo.path));
  return [...new Map(telling.map((leak) => [`${leak.cargo.path}\0${leak.token?.text}`, leak])).values()];
}

/** Holds what would take a secret out. What gate did not read passes, with a ruling that says so. */
export function leakRulings(by: Outgoing['by'], look: () => Scan): Ruling[] {
  const unchecked = (what: string): Ruling => ({
    verdict: 'pass',
    rule: 'secrets.leak',
    reason: `gate did not look for secrets in ${what}`,
    unchecked: true,
  });
  try {
    const { leaks, unread, origin } = look();
    const rest =
      unread.length > 0
        ? [unchecked(`all of this ${by}, which is past its limits: ${listed([...new Set(unread)])}`)]
        : [];
    const found = distinct(leaks);
    if (found.length === 0) return rest;
    const places = found.map((leak, index) => {
      const { cargo, token } = leak;
      const commit = index < SHOWN ? origin?.(leak) : undefined;
      return `${cargo.path}${token ? `:${token.line}` : ''} (${token?.kind ?? 'secret file'}${commit ? `, in commit ${commit}` : ''})`;
    });
    const reason = `it would ${by} what looks like a secret, in ${listed(places, SHOWN)}`;
    const binds = found.flatMap(({ cargo, bytes, token }) => [cargo.path, token?.text ?? hashOf(bytes) ?? '']);
    return [{ verdict: 'ask', rule: 'secrets.leak', reason, next: `${WAYS_OUT[by]}.`, binds }, ...rest];
  } catch (error) {
    return [unchecked(`this ${by} (${oneLine(explainError(error), 300)})`)];
  }
}
