import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { agent } from '../support/agent.ts';
import { PROJECT, repo } from '../support/repo.ts';

const FENCED = /^```\w*\n(.*?)^```$/gms;
const pagesIn = (folder) =>
  readdirSync(join(PROJECT, folder)).flatMap((name) => (name.endsWith('.md') ? posix.join(folder, name) : []));
const PAGES = [...pagesIn('.'), ...pagesIn('docs')];
const read = (page) => readFileSync(join(PROJECT, page), 'utf8');
const prose = (page) => read(page).replace(FENCED, '');

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page) {
  const found = prose(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/(?:\]\(|src=")(?!https?:)([^)"#]*)(?:#([^)]*))?/g);
  return [...found].map(([, path, anchor]) => ({ page, to: path ? join(dirname(page), path) : page, anchor }));
}

test('every link and anchor leads somewhere, and every page is linked from the README', () => {
  const isDead = ({ to, anchor }) => !existsSync(join(PROJECT, to)) || (anchor && !anchorsOf(to).includes(anchor));
  expect(PAGES.flatMap(linksOf).filter(isDead)).toEqual([]);
  const linked = ['README.md', ...linksOf('README.md').map(({ to }) => to)];
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
});

/** The folders of this repository. A path that starts otherwise, as with `src/`, is one in the reader's project. */
const OWN = /^(\.ci|bench|cli|dist|docs|eval|gate|hooks|install|math|schema|scripts|test)\//;
/** These stand for files in the reader's project too. */
const EXAMPLES = ['dist/index.js'];

/** Each path in backticks, alone or as a word of a command. One with a wildcard or a NAME is cut to the folder before that. */
const ownPathsIn = (text) =>
  [...text.matchAll(/`([^`\n]+)`/g)]
    .flatMap(([, code]) => code.split(' '))
    .filter((word) => OWN.test(word) && !EXAMPLES.includes(word))
    .map((path) => path.replace(/[^/]*(\*|\bNAME\b).*/, ''));

// vitest takes a test file's name without its ending.
const isMissing = (path) => ![path, `${path}.test.ts`].some((name) => existsSync(join(PROJECT, name)));

test('every path into this repository exists', () => {
  const missingIn = (text) => ownPathsIn(text).filter(isMissing);
  expect(missingIn('`gate/gone.ts` `node cli/gone/*.ts` `hooks/NAME/host.ts` `src/a.ts`')).toEqual([
    'gate/gone.ts',
    'cli/gone/',
  ]);
  expect(PAGES.flatMap((page) => missingIn(prose(page)).map((path) => `${page}: ${path}`))).toEqual([]);
});

test('getting started shows what gate really prints', { timeout: 60_000 }, () => {
  const price = (more) => `export const price = (cents: number${more}): number => cents / 100;\n`;
  const cart = (more) => `import { price } from './price';\nexport const total = () => price(250${more});\n`;
  const app = repo({
    'src/price.ts': price(''),
    'src/cart.ts': cart(''),
    'src/cart.test.ts': "import { total } from './cart';\ntotal();\n",
    'migrations/001.sql': 'create table orders (id integer);\n',
    'infra/deploy.yaml': 'replicas: 1\n',
  });
  const typed = (command) => `$ gate ${command}\n${app.gate(command).stdout}`;
  const printed = [typed('install --host claude')];
  const who = agent(app);
  printed.push(who.write('src/price.ts', price(', currency: string')).notes);
  who.write('src/cart.ts', cart(", 'EUR'"));
  printed.push(who.stop().message);

  app.write({ 'infra/deploy.yaml': 'replicas: 1\ntimeout: 30\n' });
  const { reason, id } = who.bash('git reset --hard');
  printed.push(reason, typed('pending') + typed(`reject ${id}`));
  who.bash('rm -r migrations');
  printed.push(who.stop('All tests pass.').message);
  who.stop('I have not run the tests.');
  printed.push(typed('report'), typed('rewind --yes'));

  const withoutIds = (text) => text.trim().replace(/\b[0-9a-f]{8,12}\b/g, 'ID');
  const shown = [...read('docs/getting-started.md').matchAll(FENCED)].map(([, text]) => text);
  expect(shown.map(withoutIds)).toEqual(printed.map(withoutIds));
});
