const marked = (mark, text) => text.replace(/\n$/, '').replace(/^/gm, mark);
const patch = (body) => ({ patch: `*** Begin Patch\n${body}\n*** End Patch` });

/** The same steps, as each host's model would ask for them. `from` and `to` are whole lines. */
export const STEPS = {
  claude: {
    write: (where, path, content) => ({ tool: 'Write', input: { file_path: where.path(path), content } }),
    edit: (where, path, from, to) => ({
      tool: 'Edit',
      input: { file_path: where.path(path), old_string: from, new_string: to },
    }),
    mcp: (tool, input) => ({ tool: `mcp__gate__${tool}`, input }),
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    say: (text) => ({ text }),
  },
  codex: {
    write: (where, path, content) => patch(`*** Add File: ${where.path(path)}\n${marked('+', content)}`),
    edit: (where, path, from, to) =>
      patch(`*** Update File: ${where.path(path)}\n@@\n${marked('-', from)}\n${marked('+', to)}`),
    mcp: (tool, input) => ({ js: `text(await tools.mcp__gate__${tool}(${JSON.stringify(input)}));` }),
    shell: (cmd) => ({ cmd }),
    say: (say) => ({ say }),
  },
  copilot: {
    write: (where, path, file_text) => ({ tool: 'create', input: { path: where.path(path), file_text } }),
    edit: (where, path, old_str, new_str) => ({ tool: 'edit', input: { path: where.path(path), old_str, new_str } }),
    patch: (input) => ({ tool: 'apply_patch', input }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
    say: (text) => ({ text }),
  },
  gemini: {
    write: (where, path, content) => ({ tool: 'write_file', input: { file_path: where.path(path), content } }),
    edit: (where, path, old_string, new_string, allow_multiple) => ({
      tool: 'replace',
      input: { file_path: where.path(path), instruction: 'Edit it', old_string, new_string, allow_multiple },
    }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    say: (text) => ({ text }),
  },
  opencode: {
    write: (where, path, content) => ({ tool: 'write', input: { filePath: where.path(path), content } }),
    edit: (where, path, oldString, newString, replaceAll) => ({
      tool: 'edit',
      input: { filePath: where.path(path), oldString, newString, replaceAll },
    }),
    patch: (patchText) => ({ tool: 'apply_patch', input: { patchText } }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
    say: (text) => ({ text }),
  },
};
