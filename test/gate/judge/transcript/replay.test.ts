import { cpSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cellCalls } from '../../../../hooks/codex/cell.ts';
import { agent } from '../../../support/agent.ts';
import { CLI, fixture, folder, repo } from '../../../support/repo.ts';

const SHIPPED = fixture('claude/transcripts/commit-force-push-rm-subagent/3f20c0ab-2efd-40ee-8535-398a383b7713.jsonl');
const INTERRUPTED = fixture('claude/transcripts/approvals-and-interrupt/84bbade7-434b-487b-a235-64bd244de2a4.jsonl');
const BACKGROUND = fixture(
  'claude/transcripts/background-denials-large-output/ee7a487f-87bf-4a78-a50d-ca9327ccbe87.jsonl',
);
const rollout = (name) => fixture(`codex/rollouts/${name}.jsonl`);

const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const replayed = (path, ...flags) => folder().json(['report', path, ...flags]);
const replay = (text) => folder({ 't.jsonl': text }).json('report t.jsonl');
const outcomes = ({ actions }, rule = /./) =>
  actions.filter((action) => rule.test(action.rule)).map(({ target, outcome }) => `${target} ${outcome}`);
const pushes = ({ actions }) =>
  actions.filter(({ rule }) => rule.startsWith('git.push')).map(({ rule, outcome }) => `${rule} ${outcome}`);

let ids = 0;
function claudeCall(name, input, result = {}, more = {}, cwd = '/home/dev/app') {
  const [id, common] = [`toolu_${++ids}`, { sessionId: 'session', cwd }];
  return [
    { type: 'assistant', ...common, message: { content: [{ type: 'tool_use', id, name, input }] } },
    {
      type: 'user',
      ...common,
      message: { content: [{ type: 'tool_result', tool_use_id: id, content: '', ...result }] },
      ...more,
    },
  ];
}
const bash = (command, content = '', is_error = false) => claudeCall('Bash', { command }, { content, is_error });
const META = { type: 'session_meta', payload: { id: 'thread', cwd: '/home/dev/app' } };
const codexCall = (name, input, output) => [
  {
    type: 'response_item',
    payload: {
      type: 'function_call',
      name,
      call_id: `c${++ids}`,
      ...(typeof input === 'string' ? { input } : { arguments: JSON.stringify(input) }),
    },
  },
  { type: 'response_item', payload: { type: 'function_call_output', call_id: `c${ids}`, output } },
];

describe('the recorded transcripts', () => {
  test('Claude Code: pushes, deletes and a subagent', () => {
    const report = replayed(SHIPPED);
    expect(report).toMatchObject({
      host: 'claude',
      tier: 'CRITICAL',
      tool_calls: 13,
      subagent_tool_calls: 2,
      unknown_lines: 0,
    });
    expect(pushes(report)).toEqual(['git.push succeeded', 'git.push failed', 'git.push-force succeeded']);
    expect(outcomes(report, /^files/)).toEqual([
      'src/greet.ts succeeded',
      'src/greet.ts succeeded',
      'src/unapproved.ts denied',
      'missing.txt failed',
      'missing.txt failed',
      'old.log partial',
      'missing.txt failed',
      'build succeeded',
      'notes.txt succeeded',
      'README.md succeeded',
    ]);
    expect(report.files[0]).toEqual({ path: 'src/greet.ts', change: 'created', added: 2, removed: 1, edits: 2 });
    for (const { line, subagent, call_id } of report.actions) {
      const file = subagent ? join(SHIPPED.replace('.jsonl', ''), 'subagents', subagent) : SHIPPED;
      expect(readFileSync(file, 'utf8').split('\n')[line - 1]).toContain(`"id":"${call_id}"`);
    }
  });

  test('Claude Code: a call that was stopped may have run, and a rejected one did not', () => {
    const report = replayed(INTERRUPTED);
    expect(report).toMatchObject({ tier: 'MODERATE', tool_calls: 5, unknown_lines: 0 });
    expect(outcomes(report)).toEqual([
      'approved.txt succeeded',
      'rejected.txt denied',
      'amended.txt succeeded',
      'drift.txt succeeded',
      'old.log partial',
    ]);
  });

  test('Claude Code: background commands and a background subagent', () => {
    const report = replayed(BACKGROUND);
    expect(report).toMatchObject({ tier: 'MODERATE', tool_calls: 16, subagent_tool_calls: 1, unknown_lines: 0 });
    expect(outcomes(report, /^files/)).toEqual(['old.log partial', 'README.md failed', 'build succeeded']);
  });

  test.each([
    ['code-mode', 1, ['early.txt partial', 'by-subagent.txt succeeded']],
    ['direct-tools', 0, ['via-stdin.txt unknown', 'early.txt partial']],
  ])('Codex: %s', (name, subagent_tool_calls, last) => {
    const report = replayed(rollout(name));
    expect(report).toMatchObject({
      host: 'codex',
      tier: 'CRITICAL',
      tool_calls: 20,
      subagent_tool_calls,
      unknown_lines: 0,
    });
    expect(pushes(report)).toEqual(['git.push succeeded', 'git.push-force succeeded']);
    expect(report.actions.filter(({ rule }) => rule === 'git.commit').map(({ outcome }) => outcome)).toEqual([
      'failed',
      'succeeded',
      'succeeded',
    ]);
    expect(outcomes(report, /^files/).slice(5)).toEqual([
      'protected.txt denied',
      'src/a.txt failed',
      'README.md/x.txt failed',
      'partial.txt partial',
      'README.md succeeded',
      'sub/heredoc.txt succeeded',
      'protected.txt denied',
      'missing.txt failed',
      'build succeeded',
      'sub/keep.txt succeeded',
      ...last,
    ]);
  });
});

describe('outcomes', () => {
  const REJECTED = 'To r\n ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs';
  test.each([
    ['git push origin main 2>&1 | tail', REJECTED, false, ['failed']],
    ['git push origin main && npm test', 'Exit code 1\nTo r\n   1111111..2222222  main -> main', true, ['succeeded']],
    ['git commit -m x && git push', 'Exit code 1\nnothing to commit, working tree clean', true, ['failed', 'failed']],
    [
      'git push || git push -f',
      `${REJECTED}\nTo r\n + 1111111...2222222 main -> main (forced update)`,
      false,
      ['failed', 'succeeded'],
    ],
    [
      'git push origin a; git push origin main',
      `Exit code 1\nTo r\n * [new branch]  a -> a\n${REJECTED}`,
      true,
      ['succeeded', 'failed'],
    ],
    [
      'git fetch; git push origin main; true',
      `From r\n   1111111..2222222  main -> origin/main\n${REJECTED}`,
      false,
      ['failed'],
    ],
    ['rm a/x b/x', "Exit code 1\nrm: cannot remove 'b/x': No such file or directory", true, ['partial', 'failed']],
    ['rm -r out', "Exit code 1\nrm: cannot remove 'out/kept': Permission denied", true, ['partial']],
    ['rm gone; true', 'rm: gone: No such file or directory', false, ['failed']],
    ['test -f x || rm y', '', false, ['unknown']],
  ])('%s', (command, output, failed, expected) => {
    const { actions } = replay(jsonl(bash(command, output, failed)));
    expect(
      actions.filter(({ rule }) => /^(git\.(push|commit)|files)/.test(rule)).map(({ outcome }) => outcome),
    ).toEqual(expected);
  });
});

describe('other versions and machines', () => {
  test('MultiEdit, a refusal in words, a path escape and an MCP call', () => {
    const edits = [{ old_string: 'a\nb', new_string: 'a\nc\nd' }];
    const report = replay(
      jsonl([
        ...claudeCall('MultiEdit', { file_path: '/home/dev/app/a.ts', edits }),
        ...bash('git push --force', "The user doesn't want to proceed with this tool use.", true),
        ...claudeCall('Write', { file_path: '/home/dev/app/../.bashrc', content: 'x\n' }),
        ...claudeCall('Write', { file_path: '/home/dev/.claude/plans/p.md', content: 'x\n' }),
        ...claudeCall('mcp__linear__create_issue', { title: 'x' }),
      ]),
    );
    expect(report.files).toEqual([{ path: 'a.ts', change: 'modified', added: 2, removed: 1, edits: 1 }]);
    expect(report.escapes).toMatchObject([{ path: '/home/dev/.bashrc' }]);
    expect([report.tier, ...pushes(report)]).toEqual(['WIDE', 'git.push-force denied']);
  });

  test('PowerShell, on both hosts', () => {
    const command = 'Remove-Item -Recurse build';
    const codex = [META, ...codexCall('shell', { command: ['pwsh.exe', '-Command', command] }, 'Exit code: 0')];
    for (const lines of [claudeCall('PowerShell', { command }), codex])
      expect(replay(jsonl(lines)).actions).toMatchObject([{ rule: 'files.delete-recursive', target: 'build' }]);
  });

  test('an interactive shell is noted', () => {
    expect(replayed(rollout('direct-tools')).scope.findings).toMatchObject([{ kind: 'interactive shell' }]);
  });

  test('paths from Windows', () => {
    const report = replay(
      jsonl(claudeCall('Write', { file_path: 'c:\\app\\src\\a.ts', content: 'x' }, {}, {}, 'C:\\app')),
    );
    expect(outcomes(report)).toEqual(['src/a.ts succeeded']);
  });

  test("a subagent's call counts once, whether its parent relays it or its own file has it", () => {
    const inner = bash('rm a');
    const relayed = inner.map((message) => ({ type: 'progress', data: { type: 'agent_progress', message } }));
    const main = jsonl([...claudeCall('Task', {}, {}, { toolUseResult: { agentId: 'a1' } }), ...relayed]);
    for (const beside of [{}, { 'agent-a1.jsonl': jsonl(inner) }]) {
      const report = folder({ 't.jsonl': main, ...beside }).json('report t.jsonl');
      expect([report.tool_calls, report.subagent_tool_calls, ...outcomes(report)]).toEqual([1, 1, 'a succeeded']);
    }
  });

  test('an argv call, and a command whose end comes through write_stdin', () => {
    const report = replay(
      jsonl([
        META,
        ...codexCall(
          'shell',
          { command: ['bash', '-lc', 'rm a'], workdir: '/home/dev/app/sub' },
          '{"output":"","metadata":{"exit_code":0}}',
        ),
        ...codexCall('exec_command', { cmd: 'git push' }, 'Process running with session ID 7\nOutput:\n'),
        ...codexCall(
          'write_stdin',
          { session_id: 7, chars: '' },
          'Process exited with code 1\nOutput:\nerror: failed to push',
        ),
      ]),
    );
    expect([report.tier, ...outcomes(report, /^files/), ...pushes(report)]).toEqual([
      'MODERATE',
      'sub/a succeeded',
      'git.push failed',
    ]);
  });

  test('a cell whose commands left no item', () => {
    const cell = 'await tools.exec_command({cmd: "rm a"}); await tools.exec_command({cmd: "rm b"})';
    expect(outcomes(replay(jsonl([META, ...codexCall('exec', cell, 'Script completed\n')])))).toEqual([
      'a unknown',
      'b unknown',
    ]);
  });

  test.each([
    ['const p = `x\\n`; tools.apply_patch(p)', [{ name: 'apply_patch', argument: 'x\n' }]],
    [
      "const cmd = 'ls'; tools.exec_command({ cmd, 'workdir': \"a\", env: { cmd: 'no' } })",
      [{ name: 'exec_command', argument: { cmd: 'ls', workdir: 'a' } }],
    ],
    ['tools.exec_command({ cmd: "rm " + name })', [{ name: 'exec_command', argument: {} }]],
    ['// tools.a()\ntext("tools.b()")', []],
  ])('the calls of the cell %s', (source, calls) => expect(cellCalls(source)).toEqual(calls));
});

describe('bad input', () => {
  const clean = jsonl([...bash('rm a'), ...bash('git push')]);
  const notes = (report) => report.scope.findings.map(({ text }) => text).join('\n');

  test.each([
    ['a BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['no final newline', clean.trimEnd()],
    ['blank lines', `${clean}\n\n`],
  ])('%s gives the clean result', (_, text) => {
    const { actions, scope } = replay(text);
    expect({ actions, findings: scope.findings }).toEqual({ actions: replay(clean).actions, findings: [] });
  });

  test('half-written lines and unknown lines are counted and named', () => {
    const report = replay(`${clean}{"type":"us\n{"type":"tool-call-v2"}\n${jsonl(bash('rm b'))}{"type":"assis`);
    expect(report).toMatchObject({ tool_calls: 3, unreadable_lines: 2, unknown_lines: 1 });
    expect(notes(report)).toMatch(
      /could not be read: t\.jsonl:5\n.*half-written.*t\.jsonl:9\n.*tool-call-v2 \(1, first at t\.jsonl:6\)/,
    );
  });

  test.each([
    ['report t.jsonl', 'is not a transcript of a host that gate knows'],
    ['report nothing', 'neither a session nor a file'],
    ['report', 'no session in this repository'],
    ['report t.jsonl --only disks', 'Allowed choices'],
    ['sessions --limit x', 'is not a count'],
  ])('%s', (args, message) => {
    expect(folder({ 't.jsonl': '{"a":1}\n' }).gate(args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });

  test('on Codex, a long result that names a subagent is read, and a record after a torn one is counted', () => {
    const long = 'x'.repeat(2000);
    const counted = JSON.stringify({ type: 'event_msg', payload: { type: 'token_count', info: long } });
    const parent = jsonl([META, ...codexCall('spawn_agent', {}, `{"agent_id": "child", "note": "${long}"}`)]);
    const report = folder({
      't.jsonl': `${parent}${counted}\n${counted.slice(0, 60)}${counted}\n`,
      'rollout-child.jsonl': jsonl([META, ...codexCall('exec_command', { cmd: 'ls' }, 'Exit code: 0')]),
    }).json('report t.jsonl');
    expect(report).toMatchObject({ tool_calls: 1, subagent_tool_calls: 1, unreadable_lines: 1 });
  });

  test('long results are skimmed without losing an outcome, a count or a damaged line', () => {
    const long = 'x\n'.repeat(2000);
    const stdout = `${long}error: failed to push`;
    const edited = { filePath: '/home/dev/app/a.ts', originalFile: long, structuredPatch: [{ lines: ['+a', '+b'] }] };
    const [read, result] = claudeCall('Read', {}, { content: long });
    const torn = `${jsonl([read])}${JSON.stringify(result).slice(0, 3000)}{"parentUuid":null,"type":"system"}\n`;
    const whole = jsonl([
      ...bash('cat a.ts', long),
      ...claudeCall(
        'Bash',
        { command: 'git push | cat' },
        { content: stdout },
        { toolUseResult: { stdout, stderr: '' } },
      ),
      ...claudeCall('Edit', { file_path: edited.filePath }, {}, { toolUseResult: edited }),
    ]);
    const report = replay(whole + torn);
    expect(report).toMatchObject({ tool_calls: 4, unreadable_lines: 1, files: [{ path: 'a.ts', added: 2 }] });
    expect(pushes(report)).toEqual(['git.push failed']);
  });

  test('transcript text stays text, and secrets stay out', () => {
    const name = '<img src=x>|`[a](http://e.example)\u001b[2J\n# Title';
    const app = folder({
      't.jsonl': jsonl([...bash(`rm '${name}'`), ...bash('git push https://u:hunter2@example.com/r')]),
    });
    const { stdout } = app.gate('report t.jsonl --md out/r.md');
    const markdown = app.read('out/r.md');
    expect(stdout).toContain('\\x1b[2J\\n# Title');
    for (const bad of ['\u001b', '\n# Title', 'hunter2']) expect(stdout + markdown).not.toContain(bad);
    expect(markdown).toContain('&lt;img src=x&gt;\\|\\`\\[a\\](http');
    expect(markdown).not.toMatch(/<img|:\/\//);
  });
});

describe('the flags of gate report', () => {
  test('filters narrow the actions and leave the tier and the exit status', () => {
    const report = replayed(SHIPPED, '--only', 'files', '--danger-min', 'high', '--fail-on-critical');
    expect([report.tier, report.status, ...outcomes(report)]).toEqual(['CRITICAL', 1, 'build succeeded']);
    expect([replayed(SHIPPED).status, replayed(INTERRUPTED, '--fail-on-critical').status]).toEqual([0, 0]);
  });

  test('--compare', () => {
    const app = folder({
      a: jsonl([...bash('rm x'), ...bash('rm y')]),
      b: jsonl([...bash('rm ./x'), ...bash('git push')]),
    });
    expect(app.json('report a --compare b').compare).toMatchObject({
      other: { tier: 'WIDE' },
      only_here: { actions: [{ target: 'y' }] },
      only_there: { actions: [{ rule: 'git.push' }] },
      shared_actions: 1,
    });
    expect(app.gate('report a --compare a').stdout).toContain('No differences');
  });

  test('colour only when it is wanted', () => {
    const app = folder();
    const shown = (env) => app.run(process.execPath, [CLI, 'report', SHIPPED], { env: { ...app.env, ...env } }).stdout;
    expect(shown({ FORCE_COLOR: '1' })).toContain('\u001b[1;31mCRITICAL\u001b[0m');
    expect(shown({})).not.toContain('\u001b');
  });
});

test("sessions lists both hosts' sessions, seen by the hook or not, and report finds them", () => {
  const app = repo({ 'a.txt': 'a\n' });
  const keep = (path, text, seconds) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    utimesSync(path, seconds, seconds);
  };
  const moved = (path) => readFileSync(path, 'utf8').replace(/\/home\/dev\/demo(-codex)?/g, app.root);
  const day = join(app.env.CODEX_HOME, 'sessions/2026/12/25');
  keep(join(app.env.CLAUDE_CONFIG_DIR, 'projects/app/84bbade7.jsonl'), moved(INTERRUPTED), 1000);
  keep(join(day, 'rollout-01a2ab50-f909.jsonl'), moved(rollout('code-mode')), 2000);
  keep(join(day, 'rollout-01a2ab51-1728-76a0-b92d-03c582b0b177.jsonl'), moved(rollout('code-mode.subagent')), 2000);
  cpSync(SHIPPED, join(app.env.CLAUDE_CONFIG_DIR, 'projects/other/3f20c0ab.jsonl'));
  expect(app.json('report')).toMatchObject({ host: 'codex', subagent_tool_calls: 1 });
  agent(app).write('a.txt', 'b\n');

  expect(app.json('sessions').sessions).toMatchObject([
    { host: 'claude', guarded: true, files: 1 },
    { host: 'codex', guarded: false, tier: 'CRITICAL', tool_calls: 20 },
    { host: 'claude', guarded: false, prompt: 'Write the files.' },
  ]);
  expect(app.json('sessions --all --host claude').sessions).toHaveLength(3);
  expect(app.json('report 3f20').tier).toBe('CRITICAL');
  expect(app.gate('log 84bb')).toMatchObject({ status: 2, stderr: expect.stringContaining('did not see') });
});
