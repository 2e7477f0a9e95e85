import { join } from 'node:path';

const HOOK = { type: 'command', command: 'node "/app/.git/gate/runtime/hook.cjs" --host claude' };
export const GROUPS = { PreToolUse: { matcher: '*', hooks: [HOOK] }, Stop: { hooks: [HOOK] } };
export const SERVER = { command: 'node', args: ['cli.cjs', 'mcp'] };

export function documentParsers({ gate, root }) {
  const tree = gate.repositoryFilesOf(['src/a.ts', 'src/api/b.ts', 'docs/c.md', 'package.json']);
  const adapter = { ...gate.presetAdapter('spec-kit'), editable_fields: ['globs', 'a.b'] };
  const deep = (start) => [start, '{"a":', '1', '}', '}'];
  const edited = (file) => (text) => file.read(text, 'it') ?? file.take(file.put(text, SERVER, 'it'), 'it');
  const guide = gate.guideExtras({ root }, [gate.HOSTS.codex]).at(-1);
  return [
    {
      name: 'config, bounds and adapter',
      read(text) {
        if (/^\W*(mode|checks)/.test(text)) return gate.parseConfig(text);
        if (/^\W*extends/.test(text)) return gate.parseAdapter(text, 'it');
        return gate.findPattern(gate.parseBounds(text, 'it').editable, 'src/api/version-2/generated-client.test.ts');
      },
      usual: ['{\n  // why\n  "editable_paths": [\n', (n) => `    "src/part${n}/*.ts",\n`, '  ],\n}\n'],
      samples: [
        '{"mode": "guard", /* why */ "criticality": {"C4": ["a/**"]}, "rules": {"git.push": "ask"}, "chekcs": [1]}',
        '{"editable_paths": ["./src/**/*a*.{js,tsx}", "+(a|b)/[id]/(c)"], "churn_budget": {"max_files": 3}, "branch": "a"}',
        '{"extends": "kiro", "files": ["*.md"], "forbidden_phrases": ["nicht (ändern)"], "one_task": true}',
      ],
      nest: deep('{"sources": '),
    },
    {
      name: 'executor report',
      read: (text) =>
        gate.fileClaims(root, gate.readExecutorReport(text, 'it'), ['src/a.ts', 'docs/generated-reference.md']),
      usual: ['{"tests_passed": true, "files_modified": [', (n) => `"src/file${n}.ts", `, '"a"]}'],
      samples: [
        'Done.\n  ```json\n{"filesChanged": "M src/*a.ts (new)", "changes": ["M `src/a.ts` - why", "a/b: c"], "checks": [{"cmd": "npm test", "status": "pass", "exit code": 0}, "lint"]}\n```\n',
        '{"result": "{\\"tests\\": {\\"passed\\": 3, \\"output\\": \\"ok\\"}}"}',
      ],
      nest: deep('{"tests": '),
    },
    {
      name: 'Markdown',
      read: (text) => [gate.readMarkdown(text, adapter, tree, 'it'), gate.readLinks(text, ['@test'])],
      usual: [
        '# Tasks\n\n',
        (n) => `- [ ] T${n} Add a route in \`src/api/route${n}.ts\`, but do not edit docs/c.md.\n`,
      ],
      samples: [
        '## Do not edit:\n<!-- why -->\n> 1. **src/a.ts**, (docs/{a,b}.md) and [b](src/api/b.ts#L1)\n```sh\nsrc/ # all\n```\n',
        '- [x] 1.2 [P] Verify /home/me/app/src/a.ts:12. Never ever, or directly change it; see `a.ts` e.g. here\n| a | b |\n',
        '[@test](<../a b.ts> "c") [@test](a(1).ts) `[@test] ../b.ts`\nYou may only edit src/. package.json is read-only.',
      ],
      nest: ['', '> - ', 'src/a.ts', '', '\n'],
    },
    {
      name: 'front matter',
      read: (text) => gate.readFields(gate.splitDocument(text.replace(/\r\n?/g, '\n'), 'a.md').data, 'a.md', adapter),
      usual: ['---\nglobs:\n', (n) => `  - src/part${n}/*.ts\n`, '---\nText\n'],
      samples: [
        '---\ndescription: Rules: all\nglobs: *.ts, src/{a,b} # why\nother: ["a", "b"]\nlast: [*.js]\n---\n',
        '\n---\nlist: &all ["a", \'b\']\na: { b: [*all] }\ntext: |\n  c\n...\n',
      ],
      nest: ['---\nglobs: ', '[', 'a', ']', '\n---\n'],
    },
    {
      name: 'host settings',
      read(text) {
        const bytes = Buffer.from(text);
        gate.hostRules.unhooks(join(root, '.claude/settings.json'), bytes, bytes);
        const settings = gate.withGate(gate.parseSettings(bytes, 'it'), GROUPS, ['clone']);
        return gate.printSettings(gate.withoutGate(settings, ['clone']), bytes);
      },
      usual: [
        '{"hooks": {"Stop": [\n',
        (n) => `  {"hooks": [{"type": "command", "command": "echo ${n}"}]},\n`,
        '{}]}}',
      ],
      samples: [JSON.stringify({ env: { PATH: '/bin' }, hooks: { Stop: [GROUPS.Stop] } }, null, 1)],
      nest: deep('{"env": '),
    },
    {
      name: 'MCP servers, JSON',
      read: edited(gate.JSON_SERVERS),
      usual: ['{\n  "mcpServers": {\n', (n) => `    "s${n}": { "command": "serve", "args": ["${n}"] },\n`, '"a": {}}}'],
      nest: deep('{"projects": '),
    },
    {
      name: 'MCP servers, TOML',
      read: edited(gate.TOML_SERVERS),
      usual: ['model = "a"\n', (n) => `\n# why\n[mcp_servers.s${n}]\ncommand = "serve"\nargs = ["${n}"]\n`],
      nest: ['a = ', '[', '1', ']', '\n'],
    },
    {
      name: 'AGENTS.md block',
      read: (text) => guide.remove(guide.add(text)),
      usual: ['', (n) => `Rule ${n} of the project.\n`, '\n<!-- gate:begin a -->\nb\n<!-- gate:end -->\n'],
    },
  ];
}
