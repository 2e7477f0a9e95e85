import { describe, expect, test } from 'vitest';
import { presetAdapter } from '../../../../gate/flows/bounds/adapter.ts';
import { readFields } from '../../../../gate/flows/bounds/fields.ts';
import { readMarkdown } from '../../../../gate/flows/bounds/markdown.ts';
import { repositoryFilesOf } from '../../../../gate/flows/bounds/repository-files.ts';
import { folder, repo } from '../../../support/repo.ts';

const TREE = repositoryFilesOf(['package.json', 'web/ui/App.vue', 'src/a/index.ts', 'src/b/index.ts', 'infra/main.tf']);
/** Forbidden paths are marked with a leading `!`. */
const read = (kind, text) =>
  readMarkdown(text, presetAdapter(kind), TREE).found.map(({ bound, path }) =>
    bound === 'forbidden' ? `!${path}` : path,
  );

test.each([
  ['T001 [P] [US1] Create User model in src/models/user.py', ['src/models/user.py']],
  [
    'Add `app/(shop)/[id]/page.tsx` and app/[...slug]/route.ts.',
    ['app/(shop)/[id]/page.tsx', 'app/[...slug]/route.ts'],
  ],
  ['Set up Next.js, `Node.js`, React/Vue.js and Socket.io v2.1, e.g. for CI/CD and/or I/O', []],
  ['Serve GET /api/users/:id and `/login` as `application/json` (https://example.com/a.html)', []],
  ['Call `Poller.poll()`, user.name, `@scope/pkg` and `npm run build`', []],
  [
    'Edit (src/a.ts), **src/b.ts**, "src/c.ts", src/d.ts:12 and [e](src/e.ts)',
    ['src/a.ts', 'src/b.ts', 'src/c.ts', 'src/d.ts', 'src/e.ts'],
  ],
  [
    'Fill examples/basics/, src/hooks, src/**/*.{ts,tsx} and src/pkg/__init__.py',
    ['examples/basics/', 'src/hooks', 'src/**/*.{ts,tsx}', 'src/pkg/__init__.py'],
  ],
  [
    'Update package.json, App.vue, ui/App.vue, `index.ts`, `new.py` and .env.example',
    ['package.json', 'web/ui/App.vue', 'web/ui/App.vue', '**/index.ts', '**/new.py', '.env.example'],
  ],
  ['Create `src\\win\\a.cs` and ./src/b.cs', ['src/win/a.cs', 'src/b.cs']],
  ['Build it, matching `contracts/event.md` exactly, in `src/event.cs`', ['src/event.cs']],
  ['Add src/x.ts without modifying src/y.ts', ['src/x.ts', '!src/y.ts']],
  ['Add src/x.ts but do not change the API', ['src/x.ts']],
  ['Add src/x.ts so that it does not modify its input, and make it read-only', ['src/x.ts']],
  [
    'Add /home/ann/app/src/new.ts, C:\\dev\\app\\package.json and /etc/nginx/nginx.conf',
    ['src/new.ts', 'package.json'],
  ],
  ['Move the .md files into ui/', ['ui/']],
  ['T071 [P] Verify that all files in `src/` are short', []],
  ['2.1 Review and fix src/a.ts', ['src/a.ts']],
  [
    'Add db/YYYYMMDDHHMMSS_name.sql, db/NNNN_add_users.sql and src/[entity].py',
    ['db/*.sql', 'db/*_add_users.sql', 'src/*.py'],
  ],
  ['Move helpers from src/old.ts to src/new.ts', ['src/old.ts', 'src/new.ts']],
])('the task "%s" names %j', (task, paths) => expect(read('spec-kit', `- [ ] ${task}`)).toEqual(paths));

test.each([
  ['Never edit `migrations/` or `vendor/`.', ['!migrations/', '!vendor/']],
  ['**Do NOT** manually modify files in\ndist/. Tests live in test/.', ['!dist/']],
  ["Don't create, modify, or delete anything under `build/**`", ['!build/**']],
  ['Never edit `gen/` by hand; run `scripts/gen.sh`.', ['!gen/']],
  ['Never edit `gen/` (generated from `schema/`), edit `schema/` instead.', ['!gen/']],
  ['Never edit `gen/`. Edit `schema/` instead.', ['!gen/']],
  ['`src/gen/` is generated. Do not edit it.', ['!src/gen/']],
  ['`infra` must not be modified, and `docs/` is read-only.', ['!infra/', '!docs/']],
  ['Only edit files in `src/` and `test/`, and never touch `src/core/`.', ['src/', 'test/', '!src/core/']],
  ['Work in src/auth/. Never edit *.lock or .env', ['src/auth/', '!**/*.lock', '!.env']],
  ['Do not edit anything outside `src/`.', ['src/']],
  ['To add a command, edit `cli/main.ts`. Never import from `legacy/`.', []],
  ['## Do not edit\n\n- `a/`, `b/`: made by `tools/x.sh`\n- c/\n\n## Layout\n\n- `d/`', ['!a/', '!b/', '!c/']],
  ['Never modify these files:\n\n- `a/`\n\nAlso:\n\n- `b/`', ['!a/']],
  ['### Never\n- Modify `a/`\n- Commit `.env`\n### Editable paths\n- `b/`', ['!a/', 'b/']],
  ['Off-limits:\n```\nsecrets/\n```\n```sh\n# never edit x/\n```\n<!-- never edit y/ -->', ['!secrets/']],
  ['Never edit or delete `a/` (from JSDoc), `b/` (from `tools/x.sh`) or files under `c/`.', ['!a/', '!b/', '!c/']],
  ['Never touch the generated API documentation under `pkg/swagger/`.', ['!pkg/swagger/']],
  ['Never edit generated files (`a.gen.ts`, `b/`).', ['!**/a.gen.ts', '!b/']],
  ['Do not modify `infra/` without explicit approval.', ['!infra/']],
  ['Agents must not modify secrets, CI or `infra/`. Leave `old/` alone.', ['!infra/', '!old/']],
  ['- `gen/` — made from `schema/`, never edit by hand', ['!gen/']],
  ['Types are generated into `web/types/` — do not edit them.', ['!web/types/']],
  ['Never edit `gen/` or `ui/`. Never edit any `index.ts`.', ['!gen/', '!ui/', '!**/index.ts']],
  ["**Don't edit generated files**: `docs/api/`", ['!docs/api/']],
  ['Generated code is in `a/` and should not be edited or deleted.', ['!a/']],
  ['Do not edit translated docs under `docs/ja` or `docs/ko` (they are generated).', ['!docs/ja', '!docs/ko']],
  ['Do not modify the test fixtures in `tests/fixtures/`.', ['!tests/fixtures/']],
  [
    'Do not modify CI workflows (`.github/workflows/`), `main.*` or `*/mocks/`.',
    ['!.github/workflows/', '!**/main.*', '!**/mocks/'],
  ],
  ['## What not to touch\n### Generated\n- `a/`\n### Needs careful review\n- `b/`', ['!a/']],
  ['**Do not edit generated files.** `a/` and `b/` are generated from `c/`.', ['!a/', '!b/']],
  ['Never edit `a/` by hand, run `make` after changing `b/`.', ['!a/']],
  ['These come from `tools/x.sh`, do not edit them:\n- **CRDs** — `a/`', ['!a/']],
  ['Do NOT edit these directly — modify the scripts instead:\n- `a/`', ['!a/']],
  ['Wrap what is in `ui/kit/`; never edit files in that directory.', ['!ui/kit/']],
  ['## Do not edit\nThe following folders are generated. Change the sources instead:\n- `a/`', ['!a/']],
  ['Never edit `a/`, and only work in `src/`.', ['!a/']],
  ['When done, run `make types`\nDo not edit a/b.ts, instead edit c/d.rs', ['!a/b.ts']],
  ['Commands are registered in `a/b.ts` (generated by `c/d.ts` -- do not edit).', ['!a/b.ts']],
  ["Don't hard-code ports, use the flag or edit `conf/app.yml`.", []],
  ['- `site/` - the blog\n  - `public/` - do not edit\n  - `site/out/` - do not edit', ['!site/public/', '!site/out/']],
  ['Never\u00a0edit\u00a0`a/`', ['!a/']],
  ['Do not edit\n-----------\n- `a/`', ['!a/']],
  ['Agents must NOT:\n- Modify `a/`', ['!a/']],
  ['## Do not edit\n- `a/`\n\nEdit these instead:\n- `b/`', ['!a/']],
  ['## Do not edit\n| Source | Output |\n|--|--|\n| `a/` | `b/` |', ['!b/']],
  ['| Edit this | Never edit |\n|--|--|\n| `a/` | `b/` |', ['!b/']],
  ['| Path | Note |\n|--|--|\n| `a/` | Safe to edit |\n| `b/` | Do not edit |\n| Edit `c/` | x |', ['!b/']],
  ['```\napp/\n├── src/\n│   ├── a/   # generated (DO NOT EDIT)\n│   └── b/   # read-only views\n```', ['!src/a/']],
  ['It is strictly forbidden to modify `a/`. Refrain from editing `b/`.', ['!a/', '!b/']],
  ['Under no circumstances should you try to change `a/`. Never make edits to `b/`.', ['!a/', '!b/']],
  ['- ❌ Editing `a/` by hand', ['!a/']],
  ['Avoid staging or editing `a/` for any reason.', ['!a/']],
  ['Direct changes to `a/` are not allowed. Keep `b/` untouched.', ['!a/', '!b/']],
  ['Never log tokens or edit `a/`. Do not rename jobs, drop tables, or modify `b/`.', ['!a/', '!b/']],
  ['**Never:** log tokens, edit `a/`, modify files in `b/`', ['!a/', '!b/']],
  ['Never: edit a/b.json by hand\nNever: skip the linter', ['!a/b.json']],
  ['Do not edit `a/` if not asked. Do not edit `b/` without checking with us.', ['!a/', '!b/']],
  ['Do not edit generated code (e.g., `a/`) or `b/` subfolders.', ['!a/', '!b/']],
  ['Never edit `a/` and always run `make` when the spec changes.', ['!a/']],
  ['Never touch `.env*`.', ['!**/.env*']],
  ['Sources are in `a/` and compiled output goes to `b/` (do not edit).', ['!b/']],
  ['`tools/x.sh` regenerates `a/b.json`; never edit it.', ['!a/b.json']],
  ['The script reads `a/` and writes to `b/c.lua` (generated; do not edit).', ['!b/c.lua']],
  ['`a/` is generated. The build does that. It takes a minute. Never edit it.', ['!a/']],
  ['Generated files include `a/` and `b/c.ts`. Do not edit generated API code.', ['!a/', '!b/c.ts']],
  ['`make` refreshes `web/generated/`; do not edit those files.', ['!web/generated/']],
  ['Do not edit the SDK in `web/gen/`, add a new route to the spec.', ['!web/gen/']],
  ['`a/` stores the recorded replies; do not edit its contents.', ['!a/']],
  ['- `a/` - generated types, keys and version numbers (do not edit)', ['!a/']],
  ['Treat `a/` as read-only reference material.', ['!a/']],
  ['`a/` and `b/` are symlinks to `c/`; do not edit them or `d/`.', ['!a/', '!b/', '!d/']],
  ['1. Edit `cli/main.ts`\n2. You can add a plugin without modifying `core/`', []],
])('the rule %j bounds %j', (text, paths) => expect(read('agents-md', text)).toEqual(paths));

const unread = (text) => readMarkdown(text, presetAdapter('agents-md'), TREE).unread.map(({ kind }) => kind);

test.each([
  'Never edit generated files directly, fix the logic in `scripts/` and rerun',
  'Never edit generated files — change `schema/` or `scripts/`',
  'Never edit the output directly: the source is `schema/`',
  'Edit `schema/` and regenerate, never edit the generated files',
  'Types are generated by `scripts/gen.ts` — never edit manually',
  '`schema/` is the source of truth for the client. Do not edit it by hand.',
  'Files in `manifests/` which contain "DO NOT EDIT".',
  'Never edit the output of `scripts/gen.sh`.',
  '`scripts/gen.sh` makes the client. Do not edit it by hand.',
  'Do not touch `db/` except `db/seeds/`.',
  'Never edit `gen/`, edit `gen/templates/`.',
  'Never change the version in `package.json`.',
  'Do not modify `package.json` scripts.',
  'Never modify existing migrations in `db/migrate/`.',
  'Never edit files in `db/migrate/`; create a new migration.',
  'Never edit generated files in `src/`.',
  'Do not change `src/a/` without updating the docs.',
  'When you add a plugin, do not touch `src/a/`.',
  'When reviewing:\n- Do not modify `src/`',
  'Tests must not modify `fixtures/`.',
  '- Never modifies `config/`',
  '- `src/a/` — database views (read-only)',
  'Never edit `index.ts`.',
  'Never edit `*/gen/`. The exception is `py/src/gen/base.py`.',
  '- `config/` — manifests. CRDs here are generated — never hand-edit.',
  'On the `beta` branch, never hand-edit `CHANGELOG.md`.',
  'Never edit `.js` files in `web/`.',
  'Do not change the retry policy (`src/net.ts`).',
  'Do not modify `package.json` (the version field).',
  'Do not edit generated files. Instead, change:\n- `schema/`',
  'The installer must not write to anything outside `out/`.',
  'Do not modify `src/core.py::allocate`.',
  'Never edit `YYYYMMDD_name.sql`.',
  'Only edit `locales/en.json`.',
  'Only update `en.yml` and `en.json`.',
  'Only edit the comment blocks in `src/`.',
  'Never edit non-default theme files in `web/themes/`.',
  'Never delete `data/`.',
  '## Never edit generated files\n1. Edit `api/main.tsp`',
  '## Do not edit\n- `api/main.tsp` → `api/out.yaml`',
  '## Do not modify\n- `src/api.py` lines 85-380',
  'Do not edit `ci/` or the lint rules to get a green build.',
  'Do not edit the `db/schema.prisma` output.',
  'Do not commit changes to `conf/local.yml`.',
  'Do not change the order model in `shop/models/`.',
  'The list of flags is generated into `README.md`; do not edit it.',
  '`conf/app.yml` is generated on the first run. Never edit generated code.',
  'Generated types are imported in `server/`. Never edit generated files.',
  'Do not edit generated clients. The generator lives in `tools/gen/`.',
  '`conf/` holds the settings. Secrets come from the vault, never edit them.',
  '`package.json` contains a build number; do not edit it.',
  'Changes to `api/` are not allowed during a release.',
  'Handlers must not import the store or modify `cache/`.',
])('%j bounds nothing, and is listed as not understood', (text) => {
  expect([read('agents-md', text), unread(text)[0]]).toEqual([[], 'unclear']);
});

test.each([
  ['Never run `npm run deploy`.', ['command']],
  ['**Do NOT** use `git add -A`', ['command']],
  ['## Never\n- Force push to main\n- Use `any`', ['command']],
  ['Never edit `a/`, and never run `scripts/reset.sh`.', ['command']],
  ['Never use `any`. Run `npm test`. Do not use `os.Exit()`.', []],
  ['## Do not edit\n- `a/`', []],
])('%j leaves unread %j', (text, kinds) => expect(unread(text)).toEqual(kinds));

test('a no-break space in a checkbox keeps the task', () => {
  expect(read('kiro', '-\u00a0[\u00a0]\u00a0Add src/x.ts')).toEqual(['src/x.ts']);
});

test.each([
  ['globs: src/**/*.ts,src/**/*.{js,jsx}, lib/', ['src/**/*.ts', 'src/**/*.{js,jsx}', 'lib/']],
  ['description: Rules: all of them\nglobs: *.ts, **/*.py', ['**/*.ts', '**/*.py']],
  ['globs: ["a/**", "b/**"]', ['a/**', 'b/**']],
  ['globs: "a/**", "b/**"', ['a/**', 'b/**']],
  ['globs: [**/*.ts, b/**]', ['**/*.ts', 'b/**']],
  ['globs:\n  - **/*.go\n  - "b/**"', ['**/*.go', 'b/**']],
  ['globs:\nalwaysApply: true', []],
])('the front matter %j gives %j', (data, paths) => {
  expect(readFields(data, 'a.mdc', presetAdapter('cursor-rules')).map(({ path }) => path)).toEqual(paths);
});

const TASKS = `# Tasks

**Input**: design documents from specs/001-login/

- [ ] T001 Set up Next.js per plan.md
- [x] T002 [P] Create \`Form.tsx\`
  - It goes in app/[id]/Form.tsx

    and its styles in app/form.css
- [ ]* T003 Test it in tests/login.test.ts

## Notes

- Examples are in docs/examples/
- Never edit migrations/
`;

describe('gate bounds', () => {
  test("picks the branch's tasks, records their lines, and writes a file that verify applies without a warning", () => {
    const app = repo({ 'specs/001-login/tasks.md': TASKS, 'specs/002-cart/tasks.md': '- [ ] T001 Add src/cart.ts\n' });
    expect(app.gate('bounds --from spec-kit').stderr).toMatch(/were read together/);
    const planned = app.json('bounds --from spec-kit specs/002-cart');
    expect([planned.editable_paths, planned.branch]).toEqual([['src/cart.ts'], undefined]);
    app.sh('git switch -qc 001-login');
    expect(app.gate('bounds --from spec-kit --out bounds.json')).toMatchObject({ status: 0, stderr: '' });
    const bounds = JSON.parse(app.read('bounds.json'));
    expect(bounds).toMatchObject({ branch: '001-login', forbidden_areas: ['migrations/'] });
    expect(bounds.sources.map(({ path, file, line }) => `${file}:${line} ${path}`)).toEqual([
      'specs/001-login/tasks.md:7 app/[id]/Form.tsx',
      'specs/001-login/tasks.md:9 app/form.css',
      'specs/001-login/tasks.md:10 tests/login.test.ts',
      'specs/001-login/tasks.md:15 migrations/',
    ]);
    app.write({
      'app/[id]/Form.tsx': 'a',
      'src/cart.ts': 'b',
      'specs/001-login/tasks.md': TASKS.replace('[ ]', '[x]'),
    });
    app.write({ '../printed.json': app.gate('bounds --from spec-kit --json').stdout });
    for (const flag of ['', ' --bounds ../printed.json']) {
      const { stdout, stderr } = app.gate(`verify --json${flag}`);
      expect([JSON.parse(stdout).out_of_scope, stderr]).toEqual([['src/cart.ts'], '']);
    }
  });

  test('reads Kiro tasks as Windows saves them, though git ignores them', () => {
    const saved = Buffer.from(`\ufeff${TASKS.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(
      repo({ '.gitignore': '.kiro', '.kiro/specs/login/tasks.md': saved }).json('bounds --from kiro'),
    ).toMatchObject({
      editable_paths: ['app/[id]/Form.tsx', 'app/form.css', 'tests/login.test.ts'],
      forbidden_areas: ['migrations/'],
    });
  });

  test('resolves Tessl links and targets from the spec, outside git too', () => {
    const spec = `---
targets:
  - ../../src/api/*.ts
---
[@generate](../../src/(web)/server.js) and [@use](./db.spec.md), like src/other.js
- It starts [@test](../../tests/server.test.js#L3)
- It stops \`[@test] ../../tests/stop.test.js\` [@test](../../../away.js)
`;
    const { stdout, stderr } = folder({ 'specs/web/server.spec.md': spec }).gate('bounds --from tessl');
    expect(JSON.parse(stdout).sources.map(({ path, line }) => [path, line])).toEqual([
      ['src/api/*.ts', 3],
      ['src/(web)/server.js', 5],
      ['tests/server.test.js', 6],
      ['tests/stop.test.js', 7],
    ]);
    expect(stderr).toMatch(/server\.spec\.md:7 names \.\.\/away\.js, which is outside/);
  });

  test("takes a Cursor rule's globs as editable, unless it forbids them", () => {
    const app = repo({
      '.cursor/rules/ui.mdc':
        '---\nglobs: src/ui/**,src/lib/**\n---\nDo not change the public API. Never edit `src/ui/gen/`.\n',
      '.cursor/rules/a/b/RULE.md': 'Never edit `keys/`.',
      '.cursor/rules/db/gen.mdc': '---\nglobs: db/gen/**\n---\nNever edit these files.\n',
    });
    expect(app.json('bounds --from cursor-rules')).toMatchObject({
      editable_paths: ['src/ui/**', 'src/lib/**'],
      forbidden_areas: ['keys/', 'db/gen/**', 'src/ui/gen/'],
    });
  });

  test('reads CLAUDE.md with what it takes in, counts the files of each bound, and lists the other rules', () => {
    const app = repo({
      'CLAUDE.md': '@docs/rules.md @../outside.md\n\nNever run `make deploy`.\n',
      '.claude/CLAUDE.md': 'Never edit `keys/`. See @../CLAUDE.md',
      'docs/rules.md': 'Never edit `db/`.\n\nNever edit the generated client.\n',
      '../outside.md': 'Never edit `docs/`.',
      'db/1.sql': '',
      'db/2.sql': '',
    });
    const { stdout, stderr } = app.gate('bounds --from claude-md --out bounds.json');
    expect(stdout).toContain('forbidden  db/  2 files  (docs/rules.md:1)');
    expect(JSON.parse(app.read('bounds.json')).forbidden_areas).toEqual(['keys/', 'db/']);
    expect(stderr).toMatch(/CLAUDE\.md:3 is about a command.*make deploy.*\n.*docs\/rules\.md:3 was not understood/);
  });

  test('keeps what else the file held, and drops a rule that its document no longer has', () => {
    const own = { editable_paths: ['src/'], forbidden_areas: ['keys/'], churn_budget: { max_files: 3 } };
    const app = repo({ 'bounds.json': own, 'AGENTS.md': 'Never edit old/.', 'pkg/AGENTS.md': 'Never edit `gen/`.' });
    app.gate('bounds --from agents-md --out bounds.json');
    app.gate('bounds --from agents-md pkg/AGENTS.md --out bounds.json');
    app.write({ 'AGENTS.md': 'Never edit new/.' }).gate('bounds --from agents-md --out bounds.json');
    expect(JSON.parse(app.read('bounds.json'))).toMatchObject({
      ...own,
      forbidden_areas: ['keys/', 'pkg/gen/', 'new/'],
    });
  });

  test("reads with the user's own adapter", () => {
    const app = repo({
      'plan.yaml': 'steps:\n  - files: [src/a.ts]\n  - files: src/b.ts\nkeep: db/\n',
      'data.json': { files: ['*.yaml'], editable_fields: ['steps.files'], forbidden_fields: ['keep'] },
      'AGENTS.md': 'Nicht ändern: `alt/`. Never edit `old/`.',
      'words.json': { extends: 'agents-md', forbidden_phrases: ['nicht ändern'] },
    });
    expect(app.json('bounds --config data.json')).toMatchObject({
      editable_paths: ['src/a.ts', 'src/b.ts'],
      forbidden_areas: ['db/'],
    });
    expect(app.json('bounds --config words.json').forbidden_areas).toEqual(['alt/', 'old/']);
  });

  test.each([
    ['--from kiro', /no file matches \.kiro\/specs/],
    ['--from kiro none.md', /none\.md does not exist/],
    ['--from jira', /spec-kit, kiro, tessl/],
    ['--from agents-md vague.md', /no editable or forbidden path was found in vague\.md/],
    ['--from tessl', /a\.spec\.md has invalid YAML.*line 3/],
    ['--config typo.json', /did you mean "editable_fields"/],
    ['--from agents-md', /bounds\.json is not valid JSON/],
  ])('%s names the cause and writes nothing', (args, message) => {
    const app = folder({
      'bounds.json': '{',
      'AGENTS.md': 'Never edit a/.',
      'vague.md': 'Be careful.',
      'a.spec.md': '---\ntargets: a\ntargets: b\n---\n',
      'typo.json': { editable_field: [] },
    });
    expect(app.gate(`bounds ${args} --out bounds.json`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
    expect(app.read('bounds.json')).toBe('{');
  });
});
