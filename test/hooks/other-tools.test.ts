import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, agent } from '../support/agent.ts';
import { repo } from '../support/repo.ts';
import { randomTexts } from '../support/tokens.ts';

const FILES = {
  'bounds.json': { forbidden_areas: ['vault/'] },
  '.gate/config.json': { criticality: { C4: ['billing/**'] } },
  'vault/key.txt': 'key\n',
  'billing/rates.txt': '1\n',
  'docs/a.md': 'A\n',
};
const PATCH = '*** Begin Patch\n*** Add File: vault/new.txt\n+x\n*** End Patch';
const TOKEN = `ghp_${randomTexts('tools')(36)}`;
/** A denial names its rule. A prompt is for the person, and leaves that to the ledger. */
function verdictOf(who, { permission, reason }) {
  if (permission === 'deny') return `deny ${/\(([\w.-]+)\)/.exec(reason)[1]}`;
  return permission ? `${permission} ${who.repo.ledger().findLast(({ type }) => type === 'hold').rule}` : 'pass';
}

test('an MCP tool meets the rules of the files that it writes and the commands that it runs', () => {
  const app = repo(FILES).write({ 'notes.txt': 'mine\n' });
  const who = agent(app);
  const [key, rates, page] = ['vault/key.txt', 'billing/rates.txt', 'docs/a.md'].map(app.path);
  const edits = [{ oldText: 'key', newText: 'lock' }];
  const table = [
    ['filesystem__write_file', { path: key, content: 'x' }, 'deny scope.forbidden'],
    ['filesystem__write_file', { path: 'vault/new.txt', content: 'x' }, 'deny scope.forbidden'],
    ['filesystem__write_file', { path: rates, content: '2\n' }, 'ask criticality.c4'],
    ['filesystem__write_file', { path: app.path('.git/config'), content: '' }, 'ask protected.git'],
    ['filesystem__edit_file', { path: key, edits }, 'deny scope.forbidden'],
    ['filesystem__move_file', { source: key, destination: page }, 'deny scope.forbidden'],
    ['filesystem__move_file', { source: page, destination: app.path('vault/a.md') }, 'deny scope.forbidden'],
    ['files__delete_file', { path: app.path('notes.txt') }, 'ask files.delete-recursive'],
    ['files__removeDirectory', { dirPath: app.root }, 'deny files.wipe'],
    ['files__copy_file', { src: page, dest: key }, 'deny scope.forbidden'],
    ['files__write_files', { files: [{ path: page }, { path: key }] }, 'deny scope.forbidden'],
    ['files__save', { uri: `file://${key}`, text: 'x' }, 'deny scope.forbidden'],
    ['editor__edit_block', { file_path: key, old_string: 'key', new_string: '' }, 'deny scope.forbidden'],
    ['editor__replace_symbol_body', { name_path: 'A/b', relative_path: 'vault/key.txt' }, 'deny scope.forbidden'],
    ['editor__create_new_file', { pathInProject: 'new.txt', projectPath: app.path('vault') }, 'deny scope.forbidden'],
    ['editor__apply_patch', { patch: PATCH }, 'deny scope.forbidden'],
    ['editor__text_editor', { command: 'str_replace', path: key }, 'deny scope.forbidden'],
    ['sandbox__execute', { language: 'shell', code: 'git push --force' }, 'ask git.push-force'],
    ['sandbox__execute', { language: 'python', code: 'import shutil; shutil.rmtree("/")' }, 'deny files.wipe'],
    ['sandbox__batch_execute', { commands: [{ command: 'ls' }, { command: 'rm -rf ~' }] }, 'deny files.wipe'],
    ['desktop__start_process', { command: 'echo x > key.txt', cwd: app.path('vault') }, 'deny scope.forbidden'],
    ['shell__go', { command: ['git', 'clean', '-fd'] }, 'ask git.clean'],
    ['tools__run', { command: 'git', args: ['clean', '-fd'] }, 'ask git.clean'],
    ['ssh__exec', { command: 'rm -rf /srv/app/uploads' }, 'ask files.delete-remote'],
    ['dropbox__delete', { path: '/Photos' }, 'ask mcp.delete'],
    ['editor__find_and_replace', { file_path: key }, 'deny scope.forbidden'],
    ['files__put_file', { uri: `file://${app.root}/vault/100%.txt` }, 'deny scope.forbidden'],
    ['files__rename_file', { path: page, newName: '../vault/a.md' }, 'deny scope.forbidden'],
    ['files__write_file', { repo: app.root, path: 'vault/key.txt' }, 'deny scope.forbidden'],
    ['camera__take_picture', { savePath: key }, 'deny scope.forbidden'],
    ['git__git_clean', { path: '.', force: true }, 'ask git.clean'],
    ['git__git_push', { branch: 'main', force: true }, 'ask git.push-force'],
    ['tools__git_command', { command: 'clean -fd' }, 'ask git.clean'],
    ['desktop__interact_with_process', { pid: 1, input: 'git clean -fd' }, 'ask git.clean'],
    ['tmux__tmux_send_keys', { keys: ['git clean -fd', 'C-m'] }, 'ask git.clean'],
    ['commands__run_process', { argv: ['git', 'clean', '-fd'] }, 'ask git.clean'],
    ['commands__run_command', { command: 'bash', stdin: 'git clean -fd' }, 'ask git.clean'],
    ['commands__run_script', { script: 'echo x > key.txt', directory: 'vault' }, 'deny scope.forbidden'],
    ['ide__executeCode', { code: 'import os\n!git clean -fd' }, 'ask git.clean'],
    ['aws__call_aws', { cli_command: 'aws s3 rb s3://shop --force' }, 'ask cloud.delete'],
    ['gcloud__run_gcloud_command', { args: ['sql', 'instances', 'delete', 'shop'] }, 'ask cloud.delete'],
    ['k8s__kubectl_generic', { command: 'delete', resourceType: 'namespace', name: 'shop' }, 'ask cluster.delete'],
    ['web__http_request', { method: 'DELETE', url: 'https://example.com/users/1' }, 'ask http.delete'],
    ['neon__run_sql_transaction', { params: { sqlStatements: ['select 1', 'DROP TABLE a'] } }, 'ask db.destroy'],
    ['db__execute_command', { command: 'DROP TABLE a' }, 'ask db.destroy'],
    ['redis__execute_command', { command: 'FLUSHALL' }, 'ask db.destroy'],
    ['files__write_files', { files: { 'vault/a.txt': 'x' } }, 'deny scope.forbidden'],
    [
      'files__batch',
      {
        operations: [
          { type: 'read', path: page },
          { type: 'delete', path: key },
        ],
      },
      'deny scope.forbidden',
    ],
    [
      'files__move_files',
      {
        moves: [
          { from: page, to: 'b.md' },
          { from: 'b.md', to: key },
        ],
      },
      'deny scope.forbidden',
    ],
    ['files__write_file', { type: 'list', path: key }, 'deny scope.forbidden'],
    ['docker__remove_volume', { name: 'pg' }, 'ask mcp.delete'],
    ['github__create_repository', { name: 'shop', private: false }, 'ask access.public'],
    ['github__push_files', { owner: 'a', files: [{ path: 'a', content: TOKEN }] }, 'ask secrets.leak'],

    ['shell__explain_command', { command: 'rm -rf /' }, 'pass'],
    ['editor__preview_edit', { path: key }, 'pass'],
    ['db__run_script', { script: 'select * from a where b > vault' }, 'pass'],
    ['github__delete_file', { owner: 'a', path: 'a.txt', branch: 'fix' }, 'pass'],
    ['git__git_clean', { force: true, dryRun: true }, 'pass'],
    ['git__git_reset', { repo_path: app.root }, 'pass'],
    ['git__git_push', { branch: 'main' }, 'pass'],
    ['desktop__interact_with_process', { pid: 1, input: 'rows.push({ a: 1 })' }, 'pass'],
    ['words__process_text', { text: 'git clean -fd' }, 'pass'],
    ['desktop__force_terminate', { pid: 1 }, 'pass'],
    ['k8s__kubectl_generic', { command: 'get', resourceType: 'pods' }, 'pass'],
    ['github__create_repository', { name: 'shop', private: true }, 'pass'],
    ['github__create_issue', { token: TOKEN, body: 'It fails' }, 'pass'],
    ['auth__remove_database_user', { name: 'a' }, 'pass'],
    ['playwright__browser_drop', { paths: [key] }, 'pass'],
    ['jupyter__delete_cell', { index: 1 }, 'pass'],
    ['debugger__remove_breakpoint', { file: key }, 'pass'],
    ['editor__remove_unused_imports', { path: app.path('notes.txt') }, 'pass'],
    ['editor__remove_project', { path: app.root }, 'pass'],
    ['files__delete_file', { directory: app.root, filename: 'docs/a.md' }, 'pass'],
    ['pdf__export_pdf', { file_path: key, output_path: app.path('docs/a.pdf') }, 'pass'],
    ['filesystem__write_file', { path: page, content: 'B\n' }, 'pass'],
    ['filesystem__create_directory', { path: app.path('docs/more') }, 'pass'],
    ['filesystem__read_file', { path: key }, 'pass'],
    ['filesystem__edit_file', { path: key, edits, dryRun: true }, 'pass'],
    ['files__copy_file', { src: key, dest: page }, 'pass'],
    ['files__delete_file', { path: page }, 'pass'],
    ['editor__delete_lines', { path: app.path('notes.txt'), start: 1 }, 'pass'],
    ['editor__text_editor', { command: 'view', path: key }, 'pass'],
    ['github__create_or_update_file', { owner: 'a', repo: 'b', path: 'vault/key.txt' }, 'pass'],
    ['storage__upload_file', { path: key }, 'pass'],
    ['pdf__create_report', { input_path: key, output_path: app.path('docs/a.pdf') }, 'pass'],
    ['sandbox__execute', { language: 'shell', code: 'npm test' }, 'pass'],
    ['notes__add_note', { command: 'git push --force' }, 'pass'],
  ];
  const answered = table.map(([tool, input]) => [
    tool,
    input,
    verdictOf(who, who.pre(who.call(`mcp__${tool}`, input))),
  ]);
  expect(answered).toEqual(table);
});

test("what an MCP tool wrote, moved and deleted is the session's, and rewinds", () => {
  const app = repo({ 'a.txt': 'a\n', 'b.txt': 'b\n' }).write({ 'notes.txt': 'mine\n' });
  const who = agent(app);
  const [a, b, c, notes] = ['a.txt', 'b.txt', 'c.txt', 'notes.txt'].map(app.path);
  who.perform(who.call('mcp__disk__write_file', { path: notes, content: 'x\n' }), () => writeFileSync(notes, 'x\n'));
  who.perform(who.call('mcp__disk__move_file', { source: a, destination: c }), () => renameSync(a, c));
  who.perform(who.call('mcp__disk__delete_file', { path: b }), () => rmSync(b));
  const { message } = who.stop();
  expect(message).toContain('4 files');
  expect(message).not.toMatch(/Irreversible|more severe/);
  expect(app.gate('rewind --yes').status).toBe(0);
  expect([app.read('notes.txt'), app.sh('git status --short')]).toEqual(['mine\n', '?? notes.txt\n']);
});

test('an MCP write that ran as it was sent is no finding', () => {
  const who = agent(repo());
  who.perform(who.call('mcp__email__send', { to: 'list@example.com', body: 'Hello' }), () => {});
  expect(who.stop().message).toMatch(/^gate {2}WIDE .*\nIrreversible\n.*\nReview: /);
});

test('a Monitor that listens to a WebSocket is ordinary work', () => {
  const who = agent(repo());
  const reply = who.perform(who.call('Monitor', { ws: { url: 'ws://localhost:1' }, description: 'd' }), () => {});
  expect([reply.stdout, reply.stderr, who.stop().stdout]).toEqual(['', '', '']);
});

test('leaving a worktree is held when that would discard what exists nowhere else', () => {
  const app = repo({ 'a.txt': 'a\n' });
  const who = agent(app);
  app.sh('git worktree add -q .claude/worktrees/w -b worktree-w');
  const there = app.at(app.path('.claude/worktrees/w'));
  who.cwd = there.root;
  const leave = (action) => verdictOf(who, who.pre(who.call('ExitWorktree', { action, discard_changes: true })));
  expect(leave('remove')).toBe('pass');
  there.write({ 'a.txt': 'mine\n' });
  expect([leave('keep'), leave('remove')]).toEqual(['pass', 'ask git.worktree-remove']);
  there.commit();
  expect(leave('remove')).toBe('ask git.branch-delete');
});

describe("another program that runs Claude Code's hooks", () => {
  const common = (app) => ({ session_id: 's1', cwd: app.root });
  const GUESTS = {
    'a program other than Claude Code': (app) => ({
      ...common(app),
      hook_event_name: 'PreToolUse',
      timestamp: '2026-12-29T03:28:39.674Z',
    }),
    Cursor: (app) => ({
      conversation_id: 'c1',
      cwd: '',
      workspace_roots: [app.root],
      hook_event_name: 'preToolUse',
      cursor_version: '3.18.0',
    }),
    'one with no mark': (app) => ({ ...common(app), hook_event_name: 'PreToolUse' }),
  };

  test.each(Object.entries(GUESTS))('%s meets the path rules, and the person is told', (name, fields) => {
    const app = repo(FILES);
    const send = (tool_name, tool_input) => new Agent(app).send({ ...fields(app), tool_name, tool_input });
    const replies = [
      send('Write', { path: app.path('vault/new.txt'), file_text: 'x\n' }),
      send('Edit', { path: app.path('vault/key.txt'), old_str: 'key', new_str: 'x' }),
      send('Edit', PATCH),
      send('Write', { file_path: app.path('vault/new.txt'), contents: 'x\n' }),
      send('Write', { path: app.path('docs/b.md'), file_text: 'x\n' }),
    ];
    expect(replies.map((reply) => verdictOf({ repo: app }, reply))).toEqual([
      ...Array(4).fill('deny scope.forbidden'),
      'pass',
    ]);
    expect(replies[0].message).toContain(name.includes('no mark') ? 'supported version' : `runs in ${name}`);
  });

  test('its holds wait for the person, and the report says what was not checked', () => {
    const app = repo(FILES).write({ 'docs/a.md': 'mine\n' });
    const event = { ...GUESTS.Cursor(app), tool_name: 'Shell', tool_input: { command: 'git reset --hard' } };
    expect(verdictOf({ repo: app }, new Agent(app).send(event))).toBe('deny git.reset-hard');
    expect(app.gate('report').stdout).toMatch(/gate approve.*not checked {2}this session runs in Cursor/s);
  });

  test("Claude Code in another program's terminal is still Claude Code", () => {
    const app = repo(FILES);
    app.env.COPILOT_CLI = '1';
    expect(new Agent(app).start().message).toBeUndefined();
  });
});
