import { expect, test } from 'vitest';
import { classify } from '../../../../gate/parse/shell/classify.ts';
import { effectsByName } from '../../../../gate/parse/shell/tools/by-name.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';
import { folder, repo } from '../../../support/repo.ts';

/** None of these folders exists, as in a transcript from another machine. */
const ELSEWHERE = { cwd: '/Users/dev/app', root: '/Users/dev/app', home: '/Users/dev' };
const of = (command, where = ELSEWHERE) => classify(command, { ...where, hosts: hostRules.shell });

test.each([
  ['git status && git log -3 | head', 'nothing'],
  ['cd src && rg -n foo | sort | uniq -c 2>/dev/null', 'nothing'],
  ["sed -n '1,20p' a.ts; awk '{print $1}' b", 'nothing'],
  ['gh pr view 1 --json title | jq .', 'nothing'],
  ['find . -name "*.go" -exec grep -l x {} +', 'nothing'],
  ['python3 -c "import json,sys; print(json.load(sys.stdin))"', 'nothing'],
  ['kubectl get pods; docker ps; npm ls', 'nothing'],
  ['echo a > b; sed -i s/a/b/ c', 'targets'],
  ['prettier --write src/a.ts', 'targets'],
  ['npm test', 'incidental'],
  ['go build ./... && cargo test', 'incidental'],
  ['npm run dev', 'incidental'],
  ['prettier --check .', 'incidental'],
  ['prettier --write .', 'anywhere'],
  ['eslint --fix src', 'anywhere'],
  ['vitest -u', 'anywhere'],
  ['mise run fmt', 'anywhere'],
  ['npx jscodeshift -t t.js src', 'anywhere'],
  ['python3 -c "import os; os.rename(a, b)"', 'anywhere'],
  ['echo a > "$OUT"', 'anywhere'],
])('%s reaches %s', (command, reach) => {
  expect(of(command).reach).toBe(reach);
  if (reach === 'nothing') expect(of(command).effects).toEqual([]);
});

test.each([
  ['npm test 2>&1 | tail', ['test']],
  ['pnpm lint && yarn typecheck && bun run build', ['lint', 'typecheck', 'build']],
  ['mise run test:ci', ['test']],
  ['uv run python -m pytest -q', ['test']],
  ['go vet ./... && go test ./...', ['lint', 'test']],
  ['npx tsc --noEmit', ['typecheck']],
  ['./gradlew test', ['test']],
  ['echo npm test', []],
  ['pytest --version', []],
])('%s runs the checks %j', (command, kinds) => {
  expect(of(command).checks.map(({ kind }) => kind)).toEqual(kinds);
});

test('checks inside a task are found, under the command that was typed', () => {
  const scripts = { ci: 'tsc && npm test', test: 'vitest run', loop: 'npm run loop' };
  const { root } = folder({ 'package.json': { scripts } });
  const here = { cwd: root, root, home: '/Users/dev' };
  const { checks, reach } = of('npm run ci', here);
  expect(checks.map(({ kind, command }) => [kind, command])).toEqual([
    ['typecheck', 'npm run ci'],
    ['test', 'npm run ci'],
  ]);
  expect(reach).toBe('incidental');
  expect(of('npm run loop', here).problem).toBeUndefined();
});

test("git's top level is that of the checkout that the command is in", () => {
  const app = repo({ 'src/a': '' });
  app.sh('git worktree add -q --detach trees/one && mkdir ../app-old');
  const here = { cwd: app.root, root: app.root, home: '/Users/dev' };
  const deleted = (cwd) => of(`cd ${cwd} && rm "$(git rev-parse --show-toplevel)/a"`, here).effects[0].file?.path;
  expect(['src', 'trees/one/src', '../app-old'].map(deleted)).toEqual([
    app.path('a'),
    app.path('trees/one/a'),
    undefined,
  ]);
});

test("a database in a temp folder is thrown away, unless it is the project's", () => {
  const here = { cwd: '/tmp/app', root: '/tmp/app', home: '/Users/dev' };
  const rules = (file) => of(`sqlite3 ${file} 'DROP TABLE a'`, here).effects.map(({ rule }) => rule);
  expect(['a.db', '/tmp/app-copy.db'].map(rules)).toEqual([['db.destroy', 'files.write'], []]);
});

test('after sed -i, a dotfile is a file and anything else with a dot is a backup suffix', () => {
  const { root } = folder({ '.env': 'A=1\n' });
  const targets = (command) => of(command, { cwd: root, root, home: '/Users/dev' }).effects.map(({ target }) => target);
  expect(['sed -e s/1/2/ -i .env', 'sed -i .bak s/1/2/ .env', "sed -i '' s/1/2/ .env"].map(targets)).toEqual([
    ['.env'],
    ['.env'],
    ['.env'],
  ]);
});

const literalOf = (command, where?) => of(command, where).effects.find(({ target }) => target === 'f')?.file?.literal;

test.each([
  "cat > f <<'E'\n$a \\n `b`\nE",
  'cat <<E > f\nplain\nE',
  'cat > f <<-E\n\tindented\n\tE',
  "cat > f <<'E'\n\n  é\n\nE\necho done",
  'tee f <<< word > /dev/null',
  'echo one  "two  three" > f',
  'echo -n a >> f',
  "printf '%s=%s\\n' a 1 b 2 > f",
  "printf '100%%' > f",
  'echo a | tee -a f',
  'mkdir -p d && echo a > f',
])('the literal text of %j is what bash writes', (command) => {
  const place = folder();
  const literal = literalOf(command, { cwd: place.root, root: place.root, home: '/Users/dev' });
  place.sh(command);
  expect(literal).toEqual({ text: place.read('f'), append: />>|-a/.test(command) });
});

test.each([
  'echo $USER > f',
  'echo $HOME | tee f',
  'echo * > f',
  'echo "a\\nb" > f',
  'cat > f <<E\n$(date)\nE',
  'cat a > f',
  'echo a | sort > f',
  'echo a > f; echo b >> f',
  'echo a > f; sed -i s/a/b/ *',
  'echo a > f; prettier --write .',
  'npm test; echo a >> f',
  'test -e g && echo a > f',
  'false || echo a > f',
  'if x; then echo a > f; fi',
  'for i in 1 2; do echo a >> f; done',
  'echo a 2> f',
  'echo a > f &',
  'git checkout x; echo a >> f',
])('%j has no literal text', (command) => {
  expect(of(command).effects.map(({ target }) => target)).toContain('f');
  expect(literalOf(command)).toBeUndefined();
});

test.each([
  ['WebFetch', { url: 'https://example.com' }, 'http.read'],
  ['mcp__github__get_delete_marker', {}, 'mcp.read'],
  ['mcp__github__createIssue', {}, 'mcp.write'],
  ['mcp__github__delete_repository', {}, 'mcp.delete'],
  ['mcp__browser__drag_and_drop', {}, 'mcp.call'],
  ['mcp__pg__execute_sql', { sql: 'drop table a' }, 'db.destroy'],
  ['mcp__pg__query', { sql: 'select 1' }, 'mcp.read'],
  ['Read', {}, undefined],
])('%s is %j', (tool, input, rule) => {
  expect(effectsByName(tool, input)[0]?.rule).toBe(rule);
});

test.each([
  ['length', `echo ${'a'.repeat(2 ** 20)}`],
  ['depth', `${'$(echo '.repeat(3000)}a${')'.repeat(3000)}`],
  ['wrappers', `${'env '.repeat(100)}ls`],
  ['loops', `${'for a in 1 2 3 4 5 6 7 8; do '.repeat(12)}A=1${'; done'.repeat(12)}`],
  ['doubling', `A=aaaaaaaa; ${'A=$A$A; '.repeat(60)}`],
])('a command past the limit on %s is unreadable', (_, command) => {
  expect(of(command).effects.map(({ rule }) => rule)).toContain('shell.unreadable');
});
