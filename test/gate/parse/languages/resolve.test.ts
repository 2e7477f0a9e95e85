import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ts } from 'ts-morph';
import { describe, expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';
import { assess, places, usersOf } from './support.ts';

const PRICE = 'export function price(n: number) {}\n';
const RENAMED = 'export function cost(n: number) {}\n';
const use = (specifier) => `import { price } from '${specifier}';\nprice(1);\n`;
const config = (options, rest = {}) => ({
  compilerOptions: { module: 'preserve', moduleResolution: 'bundler', ...options },
  ...rest,
});
const LIB = {
  'lib/package.json': { name: 'lib', main: 'src/main.ts' },
  'lib/src/main.ts': PRICE,
  'lib/index.ts': PRICE,
};

/** Each row: the specifier in app/a.ts, the files around it, the links that an install would make, and the config in force. */
const ROWS = {
  'a root config with only references': {
    specifier: '#shared/price',
    files: {
      '.gitignore': '.nuxt',
      'tsconfig.json': { files: [], references: [{ path: './.nuxt/tsconfig.app.json' }] },
      '.nuxt/tsconfig.app.json': config({ paths: { '#shared/*': ['../shared/*'] } }, { include: ['../app/**/*'] }),
      'shared/price.ts': PRICE,
    },
    tsconfig: '.nuxt/tsconfig.app.json',
  },
  'two configs in one folder that differ': {
    specifier: '$/price',
    files: {
      'tsconfig.a.json': config({ paths: { '$/*': ['./main/*'] } }, { include: ['main'] }),
      'tsconfig.web.json': config({ paths: { '$/*': ['./app/*'] } }, { include: ['app'] }),
      'main/price.ts': PRICE,
      'app/price.ts': PRICE,
    },
    tsconfig: 'tsconfig.web.json',
  },
  'paths that lead to a package': {
    specifier: '@x/ui',
    files: { ...LIB, 'tsconfig.json': config({ paths: { '@x/ui': ['./lib'] } }) },
  },
  'a relative path to a package': { specifier: '../lib', files: LIB },
  rootDirs: {
    specifier: './price',
    files: { 'tsconfig.json': config({ rootDirs: ['app', 'generated/app'] }), 'generated/app/price.ts': PRICE },
  },
  moduleSuffixes: {
    specifier: './price',
    files: {
      'tsconfig.json': config({ moduleSuffixes: ['.tv', ''] }),
      'app/price.tv.ts': PRICE,
      'app/price.ts': PRICE,
    },
  },
  'moduleSuffixes on an index': {
    specifier: './price',
    files: { 'tsconfig.json': config({ moduleSuffixes: ['.tv', ''] }), 'app/price/index.tv.ts': PRICE },
  },
  'a file: dependency': {
    specifier: 'money',
    files: { ...LIB, 'app/package.json': { dependencies: { money: 'file:../lib' } } },
    links: { 'app/node_modules/money': 'lib' },
  },
  'a workspace: alias': {
    specifier: 'money',
    files: { ...LIB, 'app/package.json': { dependencies: { money: 'workspace:lib@*' } } },
    links: { 'app/node_modules/money': 'lib' },
  },
  'a workspace: path': {
    specifier: 'money/src/main',
    files: { ...LIB, 'app/package.json': { devDependencies: { money: 'workspace:../lib' } } },
    links: { 'app/node_modules/money': 'lib' },
  },
  'imports that name a package': {
    specifier: '#money',
    files: { ...LIB, 'app/package.json': { imports: { '#money': { default: 'lib' } } } },
    links: { 'node_modules/lib': 'lib' },
  },
  'a base config behind exports, with configDir': {
    specifier: 'price',
    files: {
      'tsconfig.json': { extends: 'base/web' },
      'tools/package.json': { name: 'base', exports: { './web': './configs/browser.json' } },
      'tools/configs/browser.json': config({ baseUrl: `$\{configDir}/src` }),
      'src/price.ts': PRICE,
    },
    links: { 'node_modules/base': 'tools' },
  },
};

describe('an import means the file that it does to the compiler', () => {
  test.each(Object.entries(ROWS))('%s', (_, { specifier, files, links = {}, tsconfig = 'tsconfig.json' }) => {
    const made = repo({
      '.gitignore': 'node_modules',
      'tsconfig.json': config({}),
      ...files,
      'app/a.ts': use(specifier),
    });
    const at = (path) => join(made.root, path);
    for (const [link, target] of Object.entries(links)) {
      mkdirSync(dirname(at(link)), { recursive: true });
      symlinkSync(at(target), at(link));
    }
    const { config: json } = ts.readConfigFile(at(tsconfig), ts.sys.readFile);
    const { options } = ts.parseJsonConfigFileContent(json, ts.sys, dirname(at(tsconfig)));
    const meant = realpathSync(
      ts.resolveModuleName(specifier, at('app/a.ts'), options, ts.sys).resolvedModule.resolvedFileName,
    );
    for (const path of Object.keys(files).filter((file) => files[file] === PRICE)) {
      const exact = usersOf(made, `${path}#price`).filter((place) => !place.endsWith('?'));
      expect(exact, path).toEqual(at(path) === meant ? ['app/a.ts:2'] : []);
    }
  });
});

test('components and MDX are read, whatever their script tags say', () => {
  const script = "\nimport { price } from './price';\n";
  const users = {
    'Generic.vue': `<script setup lang="ts" generic="T extends Array<string>">${script}price(1);</script>`,
    'Jsx.vue': `<script lang="tsx">${script}export default () => <b>{price(1)}</b>;</script>`,
    'Generics.svelte': `<script lang="ts" generics="T extends Map<A, B>">${script}price(1);</script>`,
    'Data.svelte': `<script>${script}</script><p>{price(1)}</p><script type="application/ld+json">{"a": 1, "b": 2}</script>`,
    'Template.vue': `<script setup>${script}</script><template><p title="price" :a="{ price: 1 }">price {{ price(1) }}</p>\n<i v-if="'price'"/></template><!-- <script> ( </script> -->`,
    'Page.astro': `---${script}price(1);\n---\n<p>It's here</p>`,
    'page.mdx': `${script}export const total = price(1);\n\n# It's a {title\n\n\`\`\`js\n\nimport { price } from './price'; price(\n\`\`\`\n`,
  };
  const made = repo({ ...users, 'price.ts': PRICE });
  const expected = Object.keys(users).map((path) => `${path}:3`);
  const { breaks, missing_evidence } = assess(made, {
    'price.ts': 'export function price(n: number, tax: number) {}\n',
  });
  expect([places(breaks), missing_evidence]).toEqual([expected.sort(), []]);
});

test("a template's uses of its own script are checked, but not those of a prop or a loop's variable", () => {
  const view = (script) =>
    `<script setup lang="ts">${script}</script>\n<template><p @click="save()">\n{{ title }}<i v-for="row in 3">{{ row }}</i></p></template>`;
  const made = repo({ 'A.vue': view('const title = 1, row = 1; function save() {}') });
  const { breaks } = assess(made, { 'A.vue': view('defineProps<{ title: 1 }>(); function store() {}') });
  expect(places(breaks)).toEqual(['A.vue:2']);
});

test('a file for one platform is used by those who import it without its suffix', () => {
  const made = repo({ 'price.ios.ts': PRICE, 'price.android.ts': PRICE, 'a.ts': use('./price') });
  expect(usersOf(made, 'price.android.ts#price')).toEqual(['a.ts:2']);
});

test.each([
  ['references', { files: [], references: [{ path: '.gen/tsconfig.json' }] }],
  ['extends', { extends: './.gen/tsconfig.json' }],
])('a generated config that appears later is read: %s', (_, tsconfig) => {
  const made = repo({
    '.gitignore': '.gen',
    '.gen/keep': '',
    'tsconfig.json': tsconfig,
    'lib/price.ts': PRICE,
    'a.ts': use('$lib/price'),
  });
  expect(made.json('dependents lib/price.ts#price').missing_evidence.join()).toContain('which is missing');
  made.write({ '.gen/tsconfig.json': config({ paths: { '$lib/*': ['../lib/*'] } }) });
  expect(made.json('dependents lib/price.ts#price')).toMatchObject({
    dependents: [{ path: 'a.ts' }],
    missing_evidence: [],
  });
});

test("another package's missing config is missing evidence only for what that package imports", () => {
  const made = repo({
    'docs/tsconfig.json': { extends: './.nuxt/tsconfig.json' },
    'docs/a.ts': use('#app/price'),
    'price.ts': `${PRICE}export const tax = 1;\n`,
  });
  expect(made.json('dependents price.ts#tax').missing_evidence).toEqual([]);
  expect(made.json('dependents price.ts#price').missing_evidence.join()).toContain('docs/a.ts:1 imports #app/price');
});

describe('an import that does not resolve', () => {
  const ROWS = {
    "a bundler's alias": ["import { NAME } from '$lib/other';", true],
    'an alias that reads like a package': ["import * as all from '@ui';\nall.NAME;", true],
    'a relative path': ["import { NAME } from './generated/all';", true],
    'a default import of a module of that name': ["import x from 'lib/NAME';", true, 'default'],
    'a default import of another module': ["import x from 'lib/other';", false, 'default'],
    'a glob': ["import.meta.glob('./src/NAME*.ts');", true],
    'a glob of other files': ["import.meta.glob(['./src/*.vue', './lib/*.ts']);", false],
    'a computed path': ['import(`./src/NAME${part}.js`);', true],
    'another name': ["import { other } from '$lib/other';", false],
    'a dependency': ["import { NAME } from 'left-pad/more';", false],
    "Node's own module": ["import { NAME } from 'path';", false],
  };
  const rows = Object.entries(ROWS).map(([title, [text, missing, symbol]], at) => ({
    title,
    text,
    missing,
    symbol,
    name: `n${at}x`,
  }));
  function project() {
    const files = rows.flatMap(({ name, text }) => [
      [`src/${name}.ts`, `export const ${name} = 1;\nexport default 1;\n`],
      [`use-${name}.ts`, text.replaceAll('NAME', name)],
    ]);
    return repo({ ...Object.fromEntries(files), 'package.json': { private: true, dependencies: { 'left-pad': '1' } } });
  }

  test('is missing evidence for the symbols that it may mean', () => {
    const made = project();
    for (const { title, name, symbol = name, missing } of rows) {
      const { missing_evidence } = made.json(`dependents src/${name}.ts#${symbol}`);
      const said = missing_evidence.filter((text) => text.includes('cannot resolve'));
      expect.soft(said, title).toEqual(missing ? [expect.stringContaining(`use-${name}.ts:`)] : []);
    }
  });

  test('is said of a change that could break it, and of no other', () => {
    const made = project();
    const missing = (text) => assess(made, { 'src/n0x.ts': `${text}\nexport default 1;\n` }).missing_evidence;
    expect(missing('export const renamed = 1;').join()).toContain('use-n0x.ts:1 imports $lib/other');
    expect(missing('export const n0x = 2;')).toEqual([]);
  });
});

describe('auto-imports', () => {
  const globals = (...more) =>
    `export {}\ndeclare global {\n  const price: typeof import('../../composables/price').price\n${more.join('\n')}\n}\n`;
  const NUXT = {
    '.gitignore': '.nuxt',
    'package.json': { private: true },
    'tsconfig.json': { files: [], references: [{ path: './.nuxt/tsconfig.app.json' }] },
    '.nuxt/tsconfig.app.json': config({}, { include: ['./nuxt.d.ts', '../**/*'] }),
    '.nuxt/nuxt.d.ts': '/// <reference path="types/imports.d.ts" />\n',
    '.nuxt/types/imports.d.ts': globals(),
    'composables/price.ts': PRICE,
    'a.ts': 'export const a = price(1);\n',
    'b.ts': "import { price } from '#imports';\n",
    'C.vue': '<template>{{ price(1) }}</template>\n',
    'Prop.vue': '<script setup lang="ts">defineProps<{ price: 1 }>();</script><template>{{ price }}</template>\n',
    'local.ts': 'export const f = (price: number) => price;\n',
  };
  const USES = ['C.vue:1', 'a.ts:1', 'b.ts:1'];

  test('are uses, of a name that may move between the folders that are imported', () => {
    const made = repo(NUXT);
    expect(places(assess(made, { 'composables/price.ts': RENAMED }).breaks)).toEqual(USES);
    expect(assess(made, { 'composables/price.ts': RENAMED, 'composables/new.ts': PRICE }).breaks).toEqual([]);
  });

  test('are still broken at Stop, though the generated declarations lag', () => {
    const claude = agent(repo(NUXT));
    claude.write('composables/price.ts', RENAMED);
    expect(claude.stop().sentBack).toContain('a.ts:1 no longer fits price');
  });

  test('follow the declarations when they are generated again', () => {
    const made = repo({ ...NUXT, 'utils/tax.ts': 'export const tax = 1;\n', 'd.ts': 'tax;\n' });
    expect(usersOf(made, 'utils/tax.ts#tax')).toEqual([]);
    made.write({ '.nuxt/types/imports.d.ts': globals("  const tax: typeof import('../../utils/tax').tax") });
    expect(usersOf(made, 'utils/tax.ts#tax')).toEqual(['d.ts:1']);
  });
});
