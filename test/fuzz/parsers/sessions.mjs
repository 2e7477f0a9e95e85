import { readdirSync, readFileSync } from 'node:fs';

const fixture = (path) => new URL(`../../fixtures/${path}`, import.meta.url);
const linesOf = (path) => readFileSync(fixture(path), 'utf8').split(/(?<=\n)/);
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

export const TRANSCRIPTS = {
  claude: [
    'claude/transcripts/commit-force-push-rm-subagent/3f20c0ab-2efd-40ee-8535-398a383b7713.jsonl',
    'claude/transcripts/approvals-and-interrupt/84bbade7-434b-487b-a235-64bd244de2a4.jsonl',
    'claude/transcripts/background-denials-large-output/ee7a487f-87bf-4a78-a50d-ca9327ccbe87.jsonl',
  ].map(linesOf),
  codex: ['codex/rollouts/direct-tools.jsonl', 'codex/rollouts/code-mode.jsonl'].map(linesOf),
};

export const EVENTS = ['claude', 'codex'].flatMap((host) =>
  readdirSync(fixture(`${host}/payloads`)).map((name) => readFileSync(fixture(`${host}/payloads/${name}`), 'utf8')),
);

/** Reads on in a transcript from where `replay` stands, and gives the actions of the calls that ended. */
export function replayOn({ gate, around }, replay, path) {
  const scene = { ...around, isScratch: () => false, known: new Map() };
  const pass = gate.startPass(replay, { hookRecords: null, sceneFor: () => scene, required: [] });
  gate.advance(pass, path, gate.hostRules.transcripts);
  gate.endPass(pass);
  return pass.actions;
}

/** Each recorded call with the lines that follow it. */
const exchanges = (transcripts, call) =>
  transcripts.flatMap((all) =>
    all.flatMap((line, at) => {
      const exchange = all.slice(at, at + 3).join('');
      return call.test(line) && exchange.length < 5000 ? exchange : [];
    }),
  );

export function sessionParsers(kit) {
  const { gate, put, root } = kit;
  const replay = (text) => replayOn(kit, gate.emptyReplay(), put('session.jsonl', text));
  const said = (type, block) => ({ type, sessionId: 's', cwd: root, message: { content: [block] } });
  const item = (payload) => ({ type: 'response_item', payload });
  return [
    {
      name: 'hook event',
      read: (text) => Object.values(gate.HOSTS).map((host) => host.read(gate.parseEvent({ text, oversized: false }))),
      usual: [
        '{"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "a", "content": "',
        (n) => `line ${n}\\n`,
        '"}}',
      ],
      samples: EVENTS,
      nest: ['{"hook_event_name": "PreToolUse", "tool_name": "mcp__a__b", "tool_input": ', '[', '1', ']', '}'],
    },
    {
      name: 'Claude Code transcript',
      read: replay,
      usual: [
        '',
        (n) =>
          lines(
            said('assistant', { type: 'tool_use', id: `t${n}`, name: 'Bash', input: { command: `touch a${n}` } }),
            said('user', { type: 'tool_result', tool_use_id: `t${n}`, content: 'Done' }),
          ),
      ],
      samples: exchanges(TRANSCRIPTS.claude, /"type":"tool_use"/),
      nest: ['{"type":"user","message":{"content":[{"type":', '[', '1', ']', '}]}}\n'],
    },
    {
      name: 'Codex rollout',
      read: replay,
      usual: [
        lines({ type: 'session_meta', payload: { id: 's', cwd: root } }),
        (n) =>
          lines(
            item({ type: 'function_call', name: 'exec_command', call_id: `c${n}`, arguments: `{"cmd":"touch a${n}"}` }),
            item({ type: 'function_call_output', call_id: `c${n}`, output: 'Process exited with code 0\nOutput:\n' }),
          ),
      ],
      samples: exchanges(TRANSCRIPTS.codex, /"type":"(function|custom_tool)_call"/),
      nest: ['{"type":"response_item","payload":{"type":', '[', '1', ']', '}}\n'],
    },
    {
      name: 'code-mode cell',
      read: gate.cellCalls,
      usual: ['', (n) => `const r${n} = await tools.exec_command({ cmd: "ls \\"a ${n}\\"" }); // why\n`],
      samples: [
        "/* why */ const p = String.raw`a\\n`; tools.apply_patch(p); tools.a({ b: [1], c: '\\u{1F600}\\x41' })",
      ],
      nest: ['', 'tools.a({ b: ', '1', ' })', ''],
    },
    {
      name: 'test output',
      read(text) {
        const plain = gate.plainOutput(text);
        return [
          gate.runnerFailure(plain),
          ['test', 'typecheck', 'lint', 'build'].map((kind) => gate.summaryIn(kind, plain)),
        ];
      },
      usual: ['', (n) => ` ok ${n} - handles case ${n}\n`, ' Tests  3 passed (3)\n'],
      samples: [
        '\u001b[32mweb:test: Tests: 1 skipped, 2 passed\r\n=== 1 warning, 3 passed in 0.1s ===\nRan 2 tests in 1s\n\nOK\nok  a/b 0.1s\n',
        '[web] a.ts(1,1): error TS1: b\nSummary [ 1s] 2 passed\nsh: 1: a: not found\nDONE 2 tests, 1 error\n',
      ],
    },
    {
      name: 'claims',
      read: gate.readClaims,
      usual: ['', (n) => `- Changed \`file${n}.ts\` so that it handles the case. `, '\nAll tests pass.'],
      samples: [
        '## Plan:\n  ```\na\n```\n**Tests** and lint - (all 3) are all passing, but "a" \'b\' “c” `npm test` is ok?\n',
        'I ran the tests and they pass. No type errors. The 2/2 unit tests: ✅ | 1 known failure',
      ],
    },
    {
      name: 'secret masking',
      read: gate.maskSecrets,
      usual: ['', (n) => `curl -H "Authorization: Bearer abc${n}" https://example.com/${n}\n`],
      samples: [
        'API_KEY="a b" c --db-password \'d\' https://u:p@h -u a:b; mysql -h a -pb; sshpass -p a ghp_0123456789abcdefgh',
        '-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- {"token": "a\\"b"} Cookie: a=b',
        'echo "a" | gh secret set B -b c; the password for d is e1; IDENTIFIED BY \'f\' <password>g</password> h://hooks.i/j1',
      ],
    },
    {
      name: 'encodings and printable text',
      read: (text) => [gate.printable(gate.decodeText(gate.withLf(Buffer.from(text)))), gate.oneLine(text)],
      usual: ['\ufeff', (n) => `\u001b[1mline ${n} é\u202e\r\n`],
    },
    {
      name: 'sealed log',
      read: (text) => put('log.jsonl', text) && gate.readSealed({ dir: root }, 'log.jsonl', 0, () => {}),
      usual: ['', (n) => `${gate.seal({ type: 'hold', n, paths: ['src/a.ts'] })}\n`],
    },
    {
      name: 'explore query',
      short: true,
      read: (text) => gate.readQuery(root, root, text, ['a.txt']),
      usual: ['cart ', (n) => `word${n} `],
      samples: ['a.txt#Cart.total', 'a.txt:12'],
    },
  ];
}
