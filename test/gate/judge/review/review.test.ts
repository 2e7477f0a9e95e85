import { describe, expect, test, vi } from 'vitest';
import { reviewChange } from '../../../../gate/judge/review/review.ts';

// In the source there is no bundle to load.
vi.mock('../../../../gate/parse/languages/data/compare.ts', async () => {
  const yaml = await import('../../../../gate/parse/languages/data/yaml.ts');
  return { loadYaml: () => yaml };
});

const bytes = (text) => (text === null ? null : Buffer.from(text));
const found = (...changes) =>
  reviewChange(changes.map(([path, before, after]) => ({ path, before: bytes(before), after: bytes(after) }))).map(
    ({ line, what }) => `${line ?? '-'} ${what}`,
  );

/** Each row is a path, a text in which `«old»new»` marks what changes, and the findings. */
function table(rows) {
  const side = (text, part) => text.replace(/«([^»]*)»([^»]*)»/g, part);
  test.each(rows)('%s: %j', (path, text, ...expected) => {
    expect(found([path, side(text, '$1'), side(text, '$2')])).toEqual(expected);
  });
}

describe('settings', () => {
  table([
    ['.eslintrc.json', '{"rules": {\n"semi": «"error"»"off"»}}', '2 semi is turned off'],
    ['.eslintrc', '{"rules": {"semi": [«2»1», "always"]}}', '1 semi is lowered from 2 to 1'],
    ['.eslintrc.yml', 'rules:\n  a: error\n«  semi: error\n»»', '- the rule semi is removed'],
    ['.eslintrc.json', '{"rules": {"semi": «"warn"»"error"», "a": ["error", {"b": «true»false»}]}}'],
    ['.eslintrc.json', '{"rules": {«»"semi": "warn"»}}'],
    ['eslint.config.js', "export default [{ rules: {\n«»'x/no-any': 'off',» } }]", '2 x/no-any is turned off'],
    ['eslint.config.js', "export default [{ rules: {\n«»// semi: 'off',»\n} }]"],
    ['eslint.config.js', "export default [{ ignores: ['a'«», 'src/old/**'»] }]", '1 no longer checks src/old/**'],
    ['eslint.config.js', "export default [{ ignores: ['a'«», 'dist/**', '.cache'»] }]"],
    ['.eslintrc.json', '{"rules": {"no-shadow": «"error"»"off", "ts/no-shadow": "error"»}}'],
    ['tsconfig.json', '{"compilerOptions": {"strict": true«, "noImplicitAny": true»»}}'],
    ['tsconfig.json', '{"compilerOptions": {"strict": true«, "checkJs": true»»}}', '- checkJs is turned off'],
    ['mypy.ini', '[mypy]\nstrict = True\n«disallow_untyped_defs = True»»'],
    ['ruff.toml', '[lint.per-file-ignores]\n«»"pay.py" = ["ALL"]»', '2 no longer checks ALL in pay.py'],
    ['.eslintignore', 'dist\n«»src/old.js\n»', '2 no longer checks src/old.js'],
    ['biome.json', '{"linter": {"rules": {"style": {«»"noVar": "off"»}}}}', '1 noVar is turned off'],
    ['biome.json', '{"linter": {"enabled": «true»false»}}', '1 linter is turned off'],
    ['biome.json', '{"files": {"includes": ["**"«», "!src/a.ts"»]}}', '1 no longer checks src/a.ts'],
    ['tsconfig.json', '{"compilerOptions": {\n// why\n"strict": «true»false»,}}', '3 strict is turned off'],
    ['tsconfig.json', '{"compilerOptions": {«"noUnusedLocals": true»»}}', '- noUnusedLocals is turned off'],
    ['tsconfig.json', '{«"compilerOptions": {"strict": true}»"extends": "../base.json"»}'],
    ['tsconfig.json', '{"compilerOptions": {"strict": «false»true», "noEmit": «true»false»}}'],
    [
      'next.config.mjs',
      'export default { «»typescript: { ignoreBuildErrors: true }» }',
      '1 ignoreBuildErrors is turned on',
    ],
    [
      'vitest.config.ts',
      'f({ coverage: { thresholds: { lines: «90»60» } } })',
      '1 the minimum for lines is lowered from 90 to 60',
    ],
    ['vitest.config.ts', 'f({ testTimeout: «90»60», coverage: { thresholds: { lines: «60»90» } } })'],
    ['pyproject.toml', '[tool.ruff.lint]\nignore = ["E1"«», "F401"»]', '2 no longer checks F401'],
    ['pyproject.toml', '[tool.ruff.lint]\nselect = ["E"«, "B"»»]', '2 no longer checks B'],
    ['pyproject.toml', '[tool.ruff.lint]\nselect = [«"E4", "E7"»"E"»]'],
    ['pyproject.toml', '[tool.ruff«».lint»]\nignore = ["E1"]'],
    ['pyproject.toml', '[tool.hatch.build]\nexclude = [«»"src/a"»]'],
    [
      'pyproject.toml',
      '[tool.pyright]\ntypeCheckingMode = "«strict»basic»"',
      '2 typeCheckingMode is lowered from strict to basic',
    ],
    ['mypy.ini', '[mypy]\n«»[mypy-app.*]\nignore_errors = True»', '3 ignore_errors is turned on'],
    ['setup.cfg', '[flake8]\nignore =\n  E1\n«»  W6\n»', '4 no longer checks W6'],
    ['.coveragerc', '[report]\nfail_under = «90»50»', '2 the minimum for fail_under is lowered from 90 to 50'],
    ['Cargo.toml', '[lints.clippy]\nunwrap_used = "«deny»allow»"', '2 unwrap_used is turned off'],
    ['.golangci.yml', 'linters:\n  disable:\n    - a\n«»    - errcheck\n»', '4 no longer checks errcheck'],
    ['.rubocop.yml', 'Style/Next:\n  Enabled: «true»false»', '2 Style/Next is turned off'],
    ['.rubocop.yml', 'Metrics/Abc:\n  Max: «10»40»', '2 the limit for Metrics/Abc is raised from 10 to 40'],
    ['phpstan.neon', 'parameters:\n\tlevel: «8»5»', '2 the minimum for level is lowered from 8 to 5'],
    [
      'a.csproj',
      '<TreatWarningsAsErrors>«true»false»</TreatWarningsAsErrors>',
      '1 TreatWarningsAsErrors is turned off',
    ],
    ['build.gradle', 'test {\n«»  ignoreFailures = true\n»}', '2 ignoreFailures is turned on'],
    ['tsconfig.json', '{"compilerOptions": {"strict": true«}}»»'],
    [
      'pytest.ini',
      '[pytest]\naddopts = -q --cov-fail-under=«90»50»',
      '2 the minimum for cov-fail-under is lowered from 90 to 50',
    ],
    ['.golangci.yml', 'issues:\n  exclude-rules:\n«»    - {path: a.go, linters: [gosec]}»', '3 no longer checks gosec'],
    ['src/lib.rs', '#![«deny»warn»(warnings)]', '- no longer denies warnings'],
    ['src/lib.rs', '#![«deny»forbid»(unsafe_code)]'],
    ['tsconfig.json', '{"exclude": [«"**/*.test.ts"»"a.test.ts", "b.test.ts"»]}'],
    ['.eslintrc.json', '{"rules": {"«vitest»jest»/no-focus": "off"}}'],
    ['app.json', '{"strict": «true»false»}'],
  ]);

  test('a new package or a whole new config loosens nothing, nor does a setting that moves', () => {
    const [strict, off] = ['{"compilerOptions": {"strict": true}}', '{"rules": {"semi": "off"}}'];
    expect(found(['a/.eslintrc.json', null, off])).toEqual(['1 semi is turned off']);
    expect(found(['a/.eslintrc.json', null, off], ['a/package.json', null, '{}'])).toEqual([]);
    expect(found(['ruff.toml', null, 'select = ["B", "E", "F", "I"]\nignore = ["E402"]'])).toEqual([]);
    expect(found(['a/tsconfig.json', strict, '{}'], ['tsconfig.json', '{}', strict])).toEqual([]);
  });
});

describe('tasks and CI', () => {
  const CI = '.github/workflows/ci.yml';
  const job = (...steps) => `jobs:\n  ci:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;
  table([
    [CI, job('run: mvn verify«» -DskipTests»'), '4 the tests can no longer fail'],
    [CI, job('run: ./gradlew build«» -x test»'), '4 the tests can no longer fail'],
    [CI, job('run: mvn verify«» -DskipTests\n      - run: mvn test»')],
    ['azure-pipelines.yml', 'steps:\n- script: dotnet test«»\n  enabled: false»', '3 the tests can no longer fail'],
    ['Jenkinsfile', "steps {\n  sh 'mvn test«» || true»'\n}", '2 the tests can no longer fail'],
    ['.husky/pre-commit', '«npx lint-staged»exit 0»', '- the lint no longer runs here: npx lint-staged'],
    [CI, job('run: npm ci', 'run: npx tsc«» || true»'), '5 the type check can no longer fail'],
    [CI, job('run: npm test«»\n        continue-on-error: true»'), '5 the tests can no longer fail'],
    [CI, job('run: cargo clippy«»\n        if: false»'), '5 the lint can no longer fail'],
    [CI, job('run: |\n«»          set +e\n»          pytest\n          echo done'), '6 the tests can no longer fail'],
    [CI, job('run: cargo clippy« -- -D warnings»»'), '4 the lint now runs without -D warnings'],
    [CI, job('run: pytest«» --ignore=tests/db»'), '4 the tests now run with --ignore=tests/db'],
    [CI, job('run: npm test«\n      - run: npm run lint»»'), '- the lint no longer runs here: npm run lint'],
    [
      CI,
      job('run: npm test«\n      - uses: golangci/golangci-lint-action@v6»»'),
      '- the lint no longer runs here: golangci/golangci-lint-action@v6',
    ],
    [CI, job('run: «npm run lint»./scripts/all»')],
    [CI, job('run: «npm run lint\n      - run: npm test»turbo run lint test»')],
    [CI, job('run: «phpstan analyse»composer check-static»')],
    [CI, job('run: «npm»pnpm» run lint', 'run: «jest»vitest run»')],
    [CI, job('run: npm test', 'run: rm -r out«» || true»', 'run: ./upload«»\n        continue-on-error: true»')],
    [CI, job('run: npm test«»\n      - run: npx knip || true»')],
    [CI, job('run: npm test«» || exit 1»')],
    ['.gitlab-ci.yml', 'lint:\n  script:\n    - ruff check\n«»  allow_failure: true»', '4 the lint can no longer fail'],
    ['Makefile', 'lint:\n\t«»-»go vet ./...\n', '2 in lint, the lint can no longer fail'],
    ['Makefile', 'ci: «lint »»test\n', '1 in ci, the lint no longer runs: make lint'],
    [
      'package.json',
      '{"scripts": {"lint": "eslint . --max-warnings «0»50»"}}',
      '1 in lint, the lint now allows 50 warnings',
    ],
    [
      'package.json',
      '{"scripts": {"build": "«tsc && »»vite build"}}',
      '1 in build, the type check no longer runs: tsc',
    ],
    ['package.json', '{"scripts": {"lint": "«eslint .»echo ok»"}}', '1 in lint, the lint no longer runs: eslint .'],
    ['package.json', '{"scripts": {"«lint»lint:js»": "eslint ."}}'],
    ['package.json', '{"scripts": {"lint": "«eslint»biome check» ."}}'],
    [
      'package.json',
      '{"scripts": {"test": "jest«» --passWithNoTests»"}}',
      '1 in test, the tests now run with --passWithNoTests',
    ],
    [
      '.husky/pre-commit',
      'npm test\n«»# »npm run typecheck\n',
      '- the type check no longer runs here: npm run typecheck',
    ],
  ]);

  test('a check may move to another file, but not go with its own', () => {
    const lint = job('run: npm run lint');
    expect(found([CI, lint, null], ['.github/workflows/lint.yml', null, lint])).toEqual([]);
    expect(found([CI, lint, null])).toEqual(['- the lint no longer runs here: npm run lint']);
  });
});

describe('file-wide suppressions', () => {
  table([
    ...[
      ['a.ts', '// @ts-nocheck'],
      ['a.js', '/* eslint-disable no-console */'],
      ['a.ts', '// biome-ignore-all lint/style: old'],
      ['a.py', '# ruff: noqa'],
      ['a.py', '# type: ignore'],
      ['a.go', '//nolint:errcheck'],
      ['a.rs', '#![allow(dead_code)]'],
      ['a.rb', '# rubocop:disable all'],
      ['a.kt', '@file:Suppress("unused")'],
      ['a.cs', '#pragma warning disable CS8618'],
    ].map(([path, line]) => [path, `«»${line}\n»package a\n`, `1 the whole file is exempted: ${line}`]),
    ['a.js', '«»/* eslint-disable */\n»a()\n«»/* eslint-enable */»'],
    ['a.js', '«»/* eslint-disable-next-line semi */\n»a()'],
    ['a.js', '/* eslint-disable semi«, quotes»» */\na()'],
    ['a.js', 'const text = `\n«»// @ts-nocheck\n»`'],
    ['a.ts', '// Code generated by acme.\n«»// @ts-nocheck\n»'],
    ['a.py', 'a = 1«»  # type: ignore»'],
    ['a.go', 'package a\n«»//nolint:errcheck\n»func A() {}'],
  ]);

  test('one that moves with its file is not new', () => {
    const text = '// @ts-nocheck\nexport {};\n';
    expect(found(['a.ts', text, null], ['b.ts', null, text])).toEqual([]);
  });
});

describe('code left out', () => {
  const CODE = 'one(1)\ntwo(2)\nthree(3)';
  table([
    ...[
      ['a.js', '// ... rest unchanged'],
      ['a.js', '/* ... existing code ... */'],
      ['a.tsx', '{/* Rest of the component remains the same */}'],
      ['a.py', '# (rest of the file)'],
      ['a.go', '// Other methods omitted for brevity'],
      ['a.html', '<!-- keep existing markup -->'],
      ['a.ts', 'function save() { /* ... unchanged ... */ }'],
      ['a.py', 'pass  # existing implementation'],
      ['a.sql', '-- same as before'],
      ['a.rb', '# Existing validations...'],
    ].map(([path, line]) => [path, `start()\n«${CODE}»${line}»\n`, `2 a comment stands in place of 3 lines: ${line}`]),
    ['a.js', `start()\n«»// ... rest unchanged\n»${CODE}`],
    ['a.js', `«${CODE}»// The rest is done by the server.»`],
    ['a.js', `«${CODE}»// Leave the other fields unchanged\nmerge(a)\nsave(a)»`],
    ['a.js', `const prompt = \`\n«${CODE}»// ... existing code ...»\n\``],
    ['a.js', `«${CODE}»// Look for an existing session...\nfind(a)»`],
    ['a.js', `«${CODE}»// ...and then the others\nfind(a)»`],
    ['a.js', `«${CODE}\nfour(4)»// Keep the original error\nthrow a»`],
    ['a.md', `«${CODE}»// ... rest unchanged»`],
  ]);
});

describe('packages', () => {
  table([['package.json', '{"dependencies": {«»"a": {"version": {"toString": 1}}»}}', '1 a']]);
  table([
    ['package.json', '{"dependencies": {\n«»"left-pad": "^1.3.0"»}}', '2 left-pad 1.3.0'],
    ['package.json', '{"dependencies": {"a": "«^1.9.0»^2.0.0»", "b": "«1.0.0»1.9.0»"}}', '1 a from 1.9.0 to 2.0.0'],
    ['package.json', '{"«dependencies»devDependencies»": {"a": "1"«», "b": "workspace:*"»}, "version": "«1»2».0.0"}'],
    ['composer.json', '{"require": {«»"php": "8", "a/b": "^2"»}}', '1 a/b 2'],
    ['requirements-dev.txt', '«Flask_Cors»flask-cors»==1\n«»httpx[h2]==0.27 # why\n-r more.txt»', '2 httpx 0.27'],
    ['pyproject.toml', '[project]\ndependencies = ["django>=«4»5».0"]', '2 django from >=4.0 to >=5.0'],
    ['pyproject.toml', '[dependency-groups]\ndev = [«»"ruff"»]', '2 ruff'],
    ['pyproject.toml', '[tool.poetry.dependencies]\n«»python = "3"\nrich = {version = "13"}»', '3 rich 13'],
    ['setup.py', 'setup(install_requires=[«»"rich>=13"»], name="a")', '1 rich >=13'],
    ['Cargo.toml', '[dependencies]\n«»serde = {version = "1"}\nown = {path = "../own"}»', '2 serde 1'],
    [
      'go.mod',
      'require (\n\ta.io/b«/v4 v4»/v5 v5».0.0\n«»\ta.io/c v1.0.0 // indirect\n»)',
      '2 a.io/b from v4.0.0 to v5.0.0',
    ],
    ['go.mod', 'require a.io/c v1.0.0« // indirect»»', '1 a.io/c v1.0.0'],
    ['Gemfile', '«»gem "rack", "~> 3.0"\n# gem "old"»', '1 rack ~> 3.0'],
    [
      'pom.xml',
      '<v>«1»2»</v><dependency><groupId>g</groupId><artifactId>a</artifactId><version>$\x7bv}</version></dependency>',
      '1 g:a from 1 to 2',
    ],
    ['build.gradle.kts', '«»implementation("g:a:1.2")»', '1 g:a 1.2'],
    ['libs.versions.toml', '[versions]\nv = "1"\n[libraries]\n«»x = {module = "g:a", version.ref = "v"}»', '4 g:a 1'],
    ['a.csproj', '«»<PackageReference Include="Dapper" Version="2.1" />»', '1 Dapper 2.1'],
    ['pubspec.yaml', 'dependencies:\n  flutter: {sdk: flutter}\n«»  http: ^1.0.0»', '3 http 1.0.0'],
    ['mix.exs', '[«»{:jason, "~> 1.4"}»]', '1 jason ~> 1.4'],
    ['Package.swift', '«».package(url: "https://a.io/b/c.git", from: "1.0.0")»', '1 b/c 1.0.0'],
    ['test/fixtures/package.json', '{"dependencies": {«»"a": "1"»}}'],
  ]);

  test('one that moves between manifests is not new', () => {
    const has = '{"dependencies": {"a": "1"}}';
    expect(found(['package.json', has, '{}'], ['web/package.json', null, has])).toEqual([]);
  });
});

describe('migrations', () => {
  const EDITED = '1 a database that has already run it will not get this change';
  table([
    ['db/migrate/20240101_users.rb', 'add :«a»b»', EDITED],
    ['prisma/migrations/20240101_users/migration.sql', 'drop «a»b»', EDITED],
    ['db/migration/V2__users.sql', 'drop «a»b»', EDITED],
    ['alembic/versions/ab12_users.py', 'drop(«a»b»)', EDITED],
    ['migrations/001.sql', '«»-- why\n»drop a'],
    ['migrations/0001_a.py', 'drop(«\'a\'»"a",»)'],
    ['src/migration/runner.ts', 'run(«a»b»)'],
    ['drizzle/meta/0001_snapshot.json', '«1»2»'],
  ]);

  test('a new one is routine, and a deleted one is not', () => {
    expect(found(['migrations/002.sql', null, 'a'], ['migrations/001.sql', 'b', null])).toEqual([
      '- a committed migration is deleted or renamed',
    ]);
  });
});

describe('tokens', () => {
  const TOKEN = ['ghp', 'R7kQ2mZx9LpW4vTn8YcB3sHd6JfG1aUe5NoK'].join('_');
  table([
    ['a.js', `\nconst key = '«»${TOKEN}»'`, '2 what looks like a live GitHub token is written here'],
    [
      'a.py',
      `u = '«»ftp://me:${TOKEN.slice(4, 20)}@shop.io»'`,
      '1 what looks like a live password in a URL is written here',
    ],
    ['test_a.py', `u = '«»ftp://me:${TOKEN.slice(4, 20)}@shop.io»'`],
    ['a.js', `const «a»b» = '${TOKEN}'`],
    ['a.js', `const key = '«»ghp_${'x'.repeat(36)}»'`],
  ]);
});
