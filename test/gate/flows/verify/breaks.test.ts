import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diskOf } from '../../../support/disk.ts';
import { PROJECT, repo } from '../../../support/repo.ts';

const price = (name, type = 'number') => `export const ${name} = (a: ${type}) => a;\n`;
const user = (name) => `import { ${name} } from './price';\nconst a = 1;\n${name}(a);\n`;
const FILES = { 'price.ts': price('netTotal'), 'cart.ts': user('netTotal'), 'ci.yml': 'a: 1\n' };
const rows = ({ findings }) => findings.map(({ level, kind, path, line }) => `${level} ${kind} ${path}:${line}`);
const BROKEN = ['WARN broken use cart.ts:1', 'WARN broken use cart.ts:3'];

function branch(files, start = {}) {
  const made = repo({ ...FILES, ...start });
  made.sh('git switch -qc task');
  return made.commit(files);
}

test('a branch has the breaks that an assessment of it has, as annotations, and nothing is written', () => {
  const made = branch(
    { 'price.ts': price('total'), 'ci.yml': 'a: [\n' },
    { 'a.html': '{{ netTotal(1) }}', '.gitignore': 'tools' },
  );
  cpSync(join(PROJECT, 'dist'), made.path('tools'), {
    recursive: true,
    filter: (path) => !/\.(cache|tmp)$/.test(path),
  });
  const disk = () => [diskOf(made.base), diskOf(made.path('.git'))];
  const before = disk();
  const { status, stdout } = made.run(
    process.execPath,
    'tools/cli.cjs verify --base main --strict --format github'.split(' '),
  );
  expect(JSON.stringify(disk()) === JSON.stringify(before)).toBe(true);
  expect([status, ...stdout.split('\n').map((line) => line.split(',title')[0])]).toEqual([
    1,
    'scope WARN  2 files +2 -2',
    '::warning file=ci.yml,line=2',
    '::warning file=cart.ts,line=1',
    '::warning file=cart.ts,line=3',
    '::notice file=a.html,line=1',
    'There is no bounds file, so every path is in scope.',
    '',
  ]);
  made.sh('git diff main > ../change.diff && git switch -q main');
  const places = (found) => found.map(({ path, line }) => `${path}:${line}`);
  const uses = made.json('verify --diff ../change.diff').findings.slice(1);
  expect(places(uses)).toEqual(places(made.json('assess ../change.diff').breaks));
});

test('a whole rename, a moved file that was broken and a broken fixture pass', () => {
  const made = branch(
    { 'price.ts': price('total'), 'cart.ts': user('total'), 'a.json': null, 'b.json': '{', 'fixtures/c.json': '[' },
    { 'a.json': '{' },
  );
  made.sh('ln -s b.json link.json');
  expect(made.json('verify --base main --strict')).toMatchObject({ status: 0, findings: [] });
});

test('--staged judges what would be committed, whatever else is on the disk', () => {
  const made = repo(FILES).write({ 'price.ts': price('total') });
  made.sh('git add -A');
  made.write({ 'cart.ts': user('total'), 'scratch.ts': user('netTotal') });
  expect(rows(made.json('verify --staged'))).toEqual(BROKEN);
  made.sh('git add cart.ts');
  made.write({ 'cart.ts': user('netTotal') });
  expect(rows(made.json('verify --staged'))).toEqual([]);
});

test('--deep finds what only the compiler can', () => {
  const made = branch({ 'price.ts': price('netTotal', 'Date') });
  expect(made.json('verify --base main').verdict).toBe('PASS');
  expect(rows(made.json('verify --base main --deep'))).toEqual(['WARN broken use cart.ts:3']);
});

test('what was not checked is a note', () => {
  const made = branch({ 'a.rb': 'b', 'b.rb': 'b' }, { 'a.rb': 'a', 'b.rb': 'a' });
  expect(made.json('verify --base main --strict')).toMatchObject({
    status: 0,
    findings: [{ kind: 'not checked', text: expect.stringMatching(/a\.rb.*b\.rb: gate does not index/) }],
  });
});

const SCRIPT = { 'lib.ts': 'export function «netTotal|sum»(a: 1) {}\n' };
const CRATE = { 'Cargo.toml': '[package]\nname = "a"\n' };

/** Each row: files with `«old|new»` where they are edited, and the places, with `?` after an approximate one. */
const USES = {
  'a name in __all__': [{ 'a.py': '__all__ = [\n  "other",\n  "total",\n]\ndef «total|add»(): pass\n' }, ['a.py:3?']],
  'a capture in a format string': [
    { ...CRATE, 'src/lib.rs': 'const «LIMIT|MOST»: u8 = 1;\nfn f() { println!("{LIMIT:?}"); }\n' },
    ['src/lib.rs:2?'],
  ],
  'a function that an attribute names': [
    {
      ...CRATE,
      'src/lib.rs': 'fn «first_port|port»() {}\nstruct A {\n  #[serde(default = "first_port")]\n  a: u8,\n}\n',
    },
    ['src/lib.rs:3?'],
  ],
  "a spy, but not a test's title": [
    {
      ...SCRIPT,
      'a.ts': "import * as lib from './lib';\ntest('netTotal', () => {\n  vi.spyOn(lib, 'netTotal');\n});\n",
    },
    ['a.ts:3?'],
  ],
  'a name taken out of a namespace': [
    { ...SCRIPT, 'a.ts': "import * as lib from './lib';\nconst { netTotal } = lib;\n" },
    ['a.ts:2'],
  ],
  'MDX straight after its front matter': [
    {
      'lib.ts': 'export function netTotal(a: 1«|, b: 1») {}\n',
      'a.mdx': "---\na: 1\n---\nimport { netTotal } from './lib'\n\n# {netTotal(1)}\n\nWrite `{netTotal(1)}`.\n",
    },
    ['a.mdx:6'],
  ],
  'the same name from a dependency': [
    {
      'package.json': '{ "dependencies": { "@acme/react-form": "^1.0.0" } }',
      'form.ts': 'export function «useForm|useDraft»() {}\n',
      'a.ts': "import { useForm } from '@acme/react-form';\nuseForm();\n",
    },
    [],
  ],
  'a Ruby alias keeps the name': [
    { 'a.rb': 'class A\n  def «net_total|sum»\n  end\n  «|alias net_total sum»\nend\n', 'b.rb': 'a.net_total\n' },
    [],
  ],
  'a static import replaces a private method': [
    {
      'A.java':
        '«|import static java.lang.Math.max;»\nclass A {\n  «private int max(int a, int b) { return a; }|»\n  int f() { return max(1, 2); }\n}\n',
    },
    [],
  ],
};

test.each(Object.entries(USES))('uses that no plain import shows: %s', (_, [files, expected]) => {
  const side = (group) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/«(.*?)\|(.*?)»/g, group)]));
  const { findings } = repo(side('$1')).write(side('$2')).json('verify');
  const uses = findings.filter(({ line }) => line);
  expect(uses.map(({ path, line, level }) => `${path}:${line}${level === 'NOTE' ? '?' : ''}`)).toEqual(expected);
});
