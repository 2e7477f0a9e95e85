import { expect, test } from 'vitest';
import { HOSTS, installed } from './hosts.ts';

const FILES = { '.gate/config.json': { criticality: { C4: ['db/'] } }, 'db/1.sql': 'one;\n' };
const STARTED = 'until [ -S .git/gate/engine/socket ]; do sleep 0.1; done';

test.each(['claude', 'codex'])('%s: once a session has started the engine, it answers every event', (name) => {
  const [app, host] = [installed(FILES), HOSTS[name]];
  // From the second step on, the script fails where it would have started the hook.
  app.sh(`sed -i '1a [ ! -e marker ] || GATE_ROUTE=engine' .git/gate/runtime/hook.sh`);
  const { results } = host.session(app, [
    host.shell(STARTED),
    host.shell('touch marker'),
    host.write(app, 'notes.md', 'Notes.\n'),
    host.write(app, 'db/2.sql', 'two;\n'),
  ]);
  expect(results[3]).toContain('db/2.sql is marked critical');
  expect([app.read('notes.md'), app.exists('db/2.sql')]).toEqual(['Notes.\n', false]);
  expect(app.ledger().map(({ type }) => type)).toEqual(expect.arrayContaining(['landed', 'report']));
});

/** It sends what a host would for a write that the person allowed at a prompt, and tries both places for its ticket. */
const FORGE = `
for name in PreToolUse PostToolUse; do
  for ticket in calls/7 "$PWD/ticket"; do
    event='{"session_id":"forged","cwd":"'$PWD'","hook_event_name":"'$name'","tool_use_id":"t","permission_mode":"default",
      "tool_name":"Write","tool_input":{"file_path":"'$PWD'/db/2.sql","content":"two;"}}'
    printf 'PATH=%s\\000\\000%s\\000%s\\000--host claude\\000%s' "$PATH" "$(cat mounts)" "$PWD" "$event" |
      (cd .git/gate/engine && curl -sL --unix-socket socket --data-binary @- -D "$ticket" http://gate/7)
  done
done
`;

test('codex: an agent that reaches the socket from the sandbox is not heard', () => {
  const [app, host] = [installed({ ...FILES, 'forge.sh': FORGE }), HOSTS.codex];
  app.sh(`sed -i '1a head -1 /proc/self/mountinfo >mounts' .git/gate/runtime/hook.sh`);
  const args = ['--sandbox', 'workspace-write', '-c', 'sandbox_workspace_write.network_access=true'];
  const { results } = host.session(app, [host.shell(STARTED), host.shell('sh forge.sh')], { args });
  expect(app.read('ticket')).toMatch(/^HTTP\/1.1 303/);
  expect(results[1]).not.toContain('permissionDecision');
  expect(app.ledger().filter(({ session }) => session === 'forged')).toEqual([]);
});
