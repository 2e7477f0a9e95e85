import { describe, expect, test } from 'vitest';
import { readExecutorReport } from '../../../../gate/flows/verify/executor-report.ts';
import { fileClaims, runClaims } from '../../../../gate/flows/verify/report-claims.ts';
import { parseBounds, toleratesMore } from '../../../../gate/record/policy/bounds.ts';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const FILES = {
  'bounds.json': { editable_paths: ['src/auth/'], forbidden_areas: ['db/migrations/'], churn_budget: { max_files: 2 } },
  '.gate/config.json': { generated: ['src/gen/'], checks: ['npm test'] },
  '../report.json': { files_modified: ['src/auth/é.ts', 'src/ghost.ts'], tests_passed: true },
};
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['clean', (text) => text],
  ['with a byte-order mark', (text) => `\ufeff${text}`],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['as UTF-16LE', (text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['as UTF-16BE', (text) => utf16(`\ufeff${text}`).swap16()],
  ['with comments', (text) => `// ours\n${text.replace('[', '[ /* see http://x */')}`],
  ['with trailing commas', (text) => text.replace(/\n *[\]}]/g, ',$&')],
  ['with backslashes', (text) => text.replaceAll('/', '\\\\')],
  ['with ./', (text) => text.replace(/"(src|db)/g, '"./$1')],
  ['with no trailing slash', (text) => text.replaceAll('/"', '"')],
])('bounds, config and report saved %s give the same result', (_, save) => {
  const saved = Object.entries(FILES).map(([name, value]) => [name, save(JSON.stringify(value, null, 2))]);
  const made = repo(Object.fromEntries(saved)).write({
    'src/auth/é.ts': 'a',
    'src/gen/b.ts': 'b',
    'src/authority.ts': 'c',
    'db/migrations/1.sql': 'd',
  });
  const { stdout, stderr } = made.gate('verify --report ../report.json --json');
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject({
    fabricated_claims: ['src/ghost.ts'],
    reasons: [
      'forbidden area: db/migrations/1.sql',
      'claimed, not changed: src/ghost.ts',
      'claim not backed: "tests" passed, but the report gives no exit code or output',
      'required check: npm test: no run on this source was seen or reported',
      'outside scope: src/authority.ts',
      'over churn budget: 3 files changed, and the budget is 2',
    ],
  });
});

test('an honest report with evidence passes, and is no part of the change', () => {
  const report = {
    filesChanged: ['src/auth/a.ts'],
    testsPassed: true,
    checks: [{ command: 'npm run test', exitCode: 0 }],
  };
  const made = repo(FILES).write({ 'src/auth/a.ts': 'a', 'report.json': report });
  expect(made.json('verify --strict --report report.json')).toMatchObject({
    verdict: 'PASS',
    status: 0,
    changed_files: ['src/auth/a.ts'],
  });
});

test('a run that the hook saw is evidence until the source changes, and outranks the report', () => {
  const made = repo({
    '.gate/config.json': { checks: ['npm test'] },
    'package.json': { scripts: { test: 'vitest run' } },
  });
  made.write({ 'a.ts': 'export const a = 1;\n', '../bare.json': { tests_passed: true } });
  made.write({ '../claimed.json': { checks: [{ command: 'npm test', passed: true, exit_code: 0 }] } });
  const session = agent(made);
  const runTests = (stdout) =>
    session.perform(session.call('Bash', { command: 'npm test | tail' }), () => ({ stdout }));
  const kinds = (report) => made.json(`verify --report ../${report}.json`).findings.map(({ kind }) => kind);
  runTests('      Tests  3 passed (3)\n');
  expect(kinds('bare')).toEqual([]);
  made.write({ 'a.ts': 'export const a = 2;\n' });
  expect(kinds('bare')).toEqual(['claim not backed', 'required check']);
  expect(kinds('claimed')).toEqual([]);
  runTests('      Tests  1 failed | 2 passed (3)\n');
  expect(kinds('claimed')).toEqual(['claim not backed', 'required check']);
});

describe('bounds', () => {
  const parse = (value) => parseBounds(JSON.stringify(value), 'bounds.json');

  test.each([
    [{ forbiden_areas: ['a'] }, /"forbiden_areas" \(did you mean "forbidden_areas"/],
    [{ editablePaths: ['a'] }, /did you mean "editable_paths"/],
    [{ scope_tolerance: { max_fration: 0.1 } }, /did you mean "max_fraction"/],
    [{ scope_tolerance: { max_fraction: 25 } }, /"scope_tolerance.max_fraction" must be at most 1/],
    [{ forbidden_areas: 'a' }, /"forbidden_areas" must be an array/],
    [{ editable_paths: ['src', '!src/gen'] }, /"!src\/gen" in "editable_paths" is a negation/],
    [{ forbidden_areas: ['../db'] }, /does not name a path in the repository/],
    [{ forbidden_areas: ['C:\\app\\db'] }, /does not name a path in the repository/],
    [{ forbidden_areas: [' '] }, /"forbidden_areas.0" must not be empty/],
  ])('%j are refused by name', (value, message) => expect(() => parse(value)).toThrow(message));

  test.each([
    ['{"forbidden_areas": ["a"],\n"forbidden_areas": ["b"]}', /sets "forbidden_areas" again on line 2/],
    ['{"forbidden_areas": ["db\\tables"]}', /a backslash that JSON reads as an escape/],
    [Buffer.from('{"forbidden_areas": ["café"]}', 'latin1').toString(), /is not valid UTF-8/],
  ])('%s, which would lose a bound, are refused', (text, message) => {
    expect(() => parseBounds(text, 'bounds.json')).toThrow(message);
  });

  test.each([
    [undefined, { max_files: 1 }, true],
    [undefined, { max_files: 0 }, false],
    [{ max_files: 1 }, undefined, false],
    [{ max_files: 2 }, { max_files: 2, max_fraction: 0.5 }, false],
    [{ max_files: 2, max_fraction: 0.5 }, { max_files: 2 }, true],
    [{ max_fraction: 0.1 }, { max_fraction: 0.2 }, true],
  ])('a tolerance going from %j to %j is looser: %s', (before, after, looser) => {
    expect(toleratesMore(parse({ scope_tolerance: before }), parse({ scope_tolerance: after }))).toBe(looser);
  });
});

describe('a report', () => {
  const read = (value) => readExecutorReport(typeof value === 'string' ? value : JSON.stringify(value), 'report.json');
  const fenced = (value) => `Done.\n\n\`\`\`sh\nnpm test\n\`\`\`\n\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\`\nBye.`;
  const CHANGED = ['src/a.ts', 'docs/my notes (old).md', 'app/(shop)/[id]/page.tsx'];

  test.each([
    [{ files_modified: ['src/a.ts', 'src/x.ts'] }, ['src/x.ts']],
    [{ filesModified: [{ path: 'src/x.ts' }], filesCreated: ['y.ts'] }, ['src/x.ts', 'y.ts']],
    [
      { files_changed: 2, changes: ['src/x.ts', { file: 'y.ts' }, { filePath: 'src/a.ts' }, { name: 'Tidy up' }] },
      ['src/x.ts', 'y.ts'],
    ],
    [
      {
        changes: [
          'src/x.ts: added a guard',
          'M src/y.ts',
          'src/a.ts (new)',
          'Moved code out of src/z.ts',
          'Refactoring',
        ],
      },
      ['src/x.ts', 'src/y.ts'],
    ],
    [
      {
        files_changed: [
          '/repo/src/a.ts',
          'C:\\ci\\src\\a.ts',
          'src/a.ts:12',
          '`src/a.ts`',
          'src/',
          'src/*.ts',
          ...CHANGED,
        ],
      },
      [],
    ],
    [{ files_changed: ['a.ts', 'lib/', '/repo/lib/src/a.ts'] }, ['a.ts', 'lib', 'lib/src/a.ts']],
    [fenced({ files_changed: ['x.ts'] }), ['x.ts']],
    [fenced({ files_changed: ['x.ts'] }).replaceAll('\n', '\r\n'), ['x.ts']],
    [{ type: 'result', result: fenced({ files_changed: ['x.ts'] }) }, ['x.ts']],
  ])('%j fabricates %j', (value, fabricated) =>
    expect(fileClaims('/repo', read(value), CHANGED).fabricated).toEqual(fabricated),
  );

  test.each([
    [{ tests_passed: false }, []],
    [{ tests_passed: true }, [/"tests" passed, but the report gives no exit code or output/]],
    [{ tests_passed: 'yes', test_output: '12 passed, 0 failed' }, []],
    [{ testsPassed: true, exitCode: 0, testOutput: 'Tests  2 failed | 9 passed' }, [/its output shows failures/]],
    [{ tests_passed: true, checks: [{ name: 'lint', exit_code: 0 }] }, [/"tests" passed/]],
    [
      { tests_passed: true, checks: [{ command: 'pytest', status: 'passed', exit_code: 1 }] },
      [/"pytest" passed, but its exit code is 1/],
    ],
    [{ checks: ['lint', { name: 'build', passed: true }, { name: 'e2e', status: 'skipped' }] }, [/"lint"/, /"build"/]],
    [{ checks: [{ name: 'build', status: 'ok', evidence: { exit_code: '0' } }] }, []],
  ])('%j has the unbacked claims %s', (value, texts) => {
    expect(runClaims(read(value).runs, []).map(({ text }) => text)).toEqual(
      texts.map((text) => expect.stringMatching(text)),
    );
  });

  test.each([
    [{ command: 'npm test 2>&1 | tail', output: '3 passed' }, 0],
    [{ command: 'npm test -- one.test.ts', exit_code: 0 }, 1],
    [{ command: 'npm test', exit_code: 1 }, 1],
    [{ command: 'npm test' }, 1],
  ])('with the check %j leaves %i required checks unmet', (check, unmet) => {
    expect(runClaims(read({ checks: [check] }).runs, ['npm test'])).toHaveLength(unmet);
  });

  test.each([
    ['', /report\.json is empty/],
    ['All done!', /report\.json is not valid JSON/],
    ['```json\n{"files_changed": [\n```', /the code fence in report\.json is not valid JSON/],
    [{ summary: 'x' }, /makes no claim/],
    [{ files_modifed: ['x'] }, /did you mean "files_modified"/],
    [{ checks: true }, /"checks" must be an array/],
  ])('%j is refused by name', (value, message) => expect(() => read(value)).toThrow(message));

  test('with one misspelt key is no PASS, while other keys are ignored', () => {
    const { misspelt } = read({ changes: [], tests_pased: true, files_changed_count: 2, summary: 'x' });
    expect(misspelt).toEqual([expect.stringContaining('"tests_pased"')]);
  });
});

test.each([
  ['verify --bounds ../saved', '{"forbidden_areas": ["db/"]}'],
  ['verify --report ../saved', '{"files_modified": []}'],
  ['verify --diff ../saved', '--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n'],
  ['bounds --from agents-md AGENTS.md', 'Never edit `db/`.\n'],
])('`gate %s` names the cause when the file is UTF-16 with no mark', (command, text) => {
  const made = repo({ a: 'a\n', 'db/1.sql': '', '../saved': utf16(text), 'AGENTS.md': utf16(text) });
  expect(made.gate(command)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/UTF-16 with no byte-order mark.*Save it as UTF-8/),
  });
});
