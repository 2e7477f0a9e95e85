import { ALL_HOSTS } from '../../hooks/hosts.ts';
import { INSTALLED } from '../../hooks/protocol/installs.ts';

/**
 * Lines of the hook's script that end it at once, when a host that has its own hooks runs another's too. The hook would find
 * the same, at the cost of a second call. The other host marks its hooks' environment, so it is never taken for its guest.
 */
export const guestLines = (): string =>
  ALL_HOSTS.filter(({ guest }) => guest)
    .flatMap((lender) =>
      ALL_HOSTS.flatMap(({ name, variables: { guestRoot }, settings }) => {
        if (!guestRoot) return [];
        const marks = lender.variables.agentMarks.map((mark) => `\${${mark}-}`).join('');
        const tests = [
          `[ -n "\${${guestRoot}-}" ]`,
          `[ "$2${marks}" = ${lender.name} ]`,
          `[ -s "$${guestRoot}/${settings.cloneFile}" ]`,
          `[ -f "$gate_folder/${INSTALLED}/${name}" ]`,
        ];
        return `if ${tests.join(' && ')}; then gate_exit 0; fi\n`;
      }),
    )
    .join('');
