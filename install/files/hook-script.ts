import { ENGINE, NO_ENGINE, SOCKET, TICKETS } from '../../hooks/engine/control.ts';
import { CUT, PATIENCE_SECONDS, UNANSWERED } from '../../hooks/engine/wire.ts';
import { guestLines } from './guest-lines.ts';
import { FIND_NODE } from './node.ts';

/** The script beside `hook.cjs` that the installed command reads in. How an event reaches gate can change here alone. */
export const HOOK_SCRIPT = 'hook.sh';

/** Set to `hook` or `engine`, it allows only that route. */
export const ROUTE_VARIABLE = 'GATE_ROUTE';

/** A desktop app's PATH often has no `node`, and the runtime then finds the one that installed it. */
const START_NODE = `# The host's own shell reads this, with the path of hook.cjs in $hook and its arguments in "$@".
gate_node() {
  command -v node >/dev/null || exec /bin/sh "\${hook%/*}/${FIND_NODE}" "$hook" "$@"
  exec node "$hook" "$@"
}
`;

export const sentinelScript = (): string => `${START_NODE}gate_node "$@"\n`;

export const hookScript = (): string => `${START_NODE}gate_hook() {
  [ "\${${ROUTE_VARIABLE}-}" != engine ] || { echo 'gate: the engine did not answer' >&2; gate_exit 1; }
  gate_node "$@"
}
# At an exit, a login bash runs ~/.bash_logout, whose output would spoil the reply.
gate_exit() {
  [ -n "\${BASH_VERSION-}" ] && shopt -q login_shell && exec /bin/sh -c "exit $1"
  exit "$1"
}
# Undo what a profile may have set. An exported event would be too large for any program to start.
set +ae
trap - EXIT
IFS=' '

gate_folder=\${hook%/*/*}
${guestLines()}[ "\${${ROUTE_VARIABLE}-}" != hook ] && [ ! -e "$gate_folder/${NO_ENGINE}" ] && command -v curl >/dev/null || gate_hook "$@"
[ -S "$gate_folder/${ENGINE}/${SOCKET}" ] && [ -O "$gate_folder/${ENGINE}/${SOCKET}" ] || gate_hook ${UNANSWERED} 0:7 "$@"
gate_event=$(command cat 2>/dev/null) || gate_hook "$@"

# The engine sends a blank now and then while it works, so a silent one has stopped.
# The curl of the system comes first, since one in a project may be a stand-in that logs what it gets.
# Setting up TLS, which is not used, would be a tenth of curl's time.
gate_status=0
gate_answer=$(
  exec 2>/dev/null
  {
    command env -0
    gate_mounts=
    [ ! -r /proc/self/mountinfo ] || read -r gate_mounts </proc/self/mountinfo
    printf '\\000%s\\000%s\\000%s\\000%s' "$gate_mounts" "$PWD" "$*" "$gate_event"
  } | {
    export PATH="/usr/bin:/bin:$PATH" OPENSSL_CONF=/dev/null GNUTLS_NO_IMPLICIT_INIT=1
    CDPATH= cd -- "$gate_folder/${ENGINE}" && exec curl -q --silent --noproxy '*' --unix-socket ${SOCKET} \\
      --header Expect: --data-binary @- --dump-header "${TICKETS}/$$" --location --max-redirs 1 \\
      --speed-limit 1 --speed-time 1 --max-time ${PATIENCE_SECONDS} "http://gate/$$"
  }
) || gate_status=$?

# The answer is its exit status, its stderr and its stdout, each after the character 0x1E.
case $gate_status:$gate_answer in
0:*gate${CUT}[0-9]${CUT}*${CUT}*.)
  gate_answer=\${gate_answer#*${CUT}}
  gate_status=\${gate_answer%%${CUT}*}
  gate_answer=\${gate_answer#*${CUT}}
  printf %s "\${gate_answer%%${CUT}*}" >&2
  gate_answer=\${gate_answer#*${CUT}}
  printf %s "\${gate_answer%.}"
  gate_exit "$gate_status"
  ;;
esac
gate_call=$$:$gate_status
printf %s "$gate_event" | gate_hook ${UNANSWERED} "$gate_call" "$@"
gate_exit $?
`;
