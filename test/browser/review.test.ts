import { expect, test } from 'vitest';
import { diskOf } from '../support/disk.ts';
import { folder } from '../support/repo.ts';
import { hosted } from './hosted.ts';
import { dashboard, region, shown, textsOf, visit } from './support.ts';

const LONG = 600_000;
const numbered = (lines) => Array.from({ length: lines }, (_, at) => `line ${at + 1}.\n`).join('');
const FILES = {
  'notes.txt': numbered(40),
  'old.txt': 'moved whole\n',
  'gone.txt': 'goes\n',
  'run.sh': 'true\n',
  "pages/it's $HOME.txt": 'old a\n',
  'pages/[id].txt': 'old b\n',
};

const SED = 'sed -i s/old/new/ pages/*';
const MIXED = 'mv old.txt new.txt && chmod +x run.sh && echo PLACE=cellar > .env';
/** Each change to a file, as shell text that makes it alone, with the agent's turn and command. The person's has no turn. */
const CHANGES = [
  { turn: 1, path: 'notes.txt', sh: "sed -i 's/^line 2.$/second/' notes.txt" },
  { turn: 1, path: 'made.txt', sh: 'echo made > made.txt' },
  { path: 'notes.txt', sh: "sed -i 's/^line 20.$/mine/' notes.txt" },
  { turn: 2, call: SED, path: "pages/it's $HOME.txt", sh: 'sed -i s/old/new/ pages/it*' },
  { turn: 2, call: SED, path: 'pages/[id].txt', sh: "sed -i s/old/new/ 'pages/[id].txt'" },
  { turn: 2, call: MIXED, path: 'new.txt', sh: 'mv old.txt new.txt' },
  { turn: 2, call: MIXED, path: 'run.sh', sh: 'chmod +x run.sh' },
  { turn: 2, call: MIXED, path: '.env', sh: 'echo PLACE=cellar > .env' },
  { turn: 3, path: 'notes.txt', sh: "sed -i 's/^line 39.$/last but one/' notes.txt" },
  { turn: 3, call: 'rm gone.txt', path: 'gone.txt', sh: 'rm gone.txt' },
];

const workOf = (app) =>
  Object.fromEntries(Object.entries(diskOf(app.root)).filter(([path]) => !/^\.(claude|codex|gate|git)/.test(path)));

/** The disk as it would be had some changes never been made. gate has no part in working it out. */
function without(isTakenBack) {
  const model = folder(FILES);
  model.sh(
    ['true', ...CHANGES.flatMap((change) => (change.turn && isTakenBack(change) ? [] : change.sh))].join(' && '),
  );
  return workOf(model);
}

/** Each command on the page, with its label and the changes that this says it takes back. */
async function offersOn(page) {
  const found = await page.locator('main [data-copy]').evaluateAll((buttons) =>
    buttons.map((button) => {
      const row = button.closest('.moment');
      const stops = [...document.querySelectorAll('[data-kind="report"]')];
      return {
        command: button.dataset.copy,
        label: button.nextElementSibling?.textContent ?? '',
        path: button.closest('.changed')?.dataset.key,
        // In the timeline, what came next is above it, and the turns that had ended are below.
        next: row?.previousElementSibling.querySelector('.subject > *').textContent,
        ended: stops.filter((stop) => row?.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING).length,
      };
    }),
  );
  return found.map(({ command, label, path, next, ended }) => {
    const turns = /turns? ([\d, ]+)/.exec(label)?.[1].split(',').map(Number) ?? [];
    const first = CHANGES.findIndex(({ call }) => call === next);
    const takes = (change) =>
      next === undefined
        ? turns.includes(change.turn) && (!path || path === change.path)
        : change.turn > ended && CHANGES.indexOf(change) >= first;
    return { command, label, takes };
  });
}

test.each(['claude', 'codex'])(
  '%s: every command that the page offers does to the disk what its label says',
  async (name) => {
    const { app, host, turn } = hosted(name, FILES);
    turn('Reword the notes', [host.edit(app, 'notes.txt', 'line 2.', 'second'), host.write(app, 'made.txt', 'made\n')]);
    app.sh(CHANGES[2].sh);
    turn('Rename things', [SED, MIXED, 'touch refused.txt && git push --force origin main'].map(host.shell));
    turn('Finish up', [host.edit(app, 'notes.txt', 'line 39.', 'last but one'), host.shell('rm gone.txt')]);
    expect(workOf(app)).toEqual(without(() => false));

    const { origin, linkTo, stop } = await dashboard(app);
    const page = await visit(linkTo('/'));
    const offers = await offersOn(page);
    for (const query of ['', '&turn=1', '&turn=2', '&turn=3']) {
      await page.goto(`${origin}/sessions/latest?open=all${query}`);
      await page.locator('.changed .diff').first().waitFor();
      expect(await page.locator('.changed:not(:has([data-copy]))').count()).toBe(0);
      expect(await page.content()).not.toContain('+PLACE');
      expect(await textsOf(page.locator('.diff :is(.add, .remove)'))).not.toContain('+mine');
      offers.push(...(await offersOn(page)));
    }
    const pushes = page.locator('.moment[data-kind="command"]', { hasText: 'git push --force' });
    expect(await pushes.count()).toBe(1);
    await stop();

    const distinct = [...new Map(offers.map((offer) => [offer.command, offer])).values()];
    // Nine changes of a file, that file's two together, three turns, all of them, the start and three commands.
    expect(distinct.filter(({ command }) => command.startsWith('gate rewind')).length).toBeGreaterThanOrEqual(17);
    app.sh('cp -a . ../kept');
    for (const { command, label, takes } of distinct) {
      const isRewind = command.startsWith('gate rewind');
      const run = app.run('bash', ['-c', /^gate (rewind|approve)/.test(command) ? `${command} --yes` : command]);
      expect([run.status, run.stderr, /^Takes back/.test(label)], `${command}\n${run.stdout}`).toEqual([
        0,
        '',
        isRewind,
      ]);
      expect(workOf(app), `${command}: ${label}`).toEqual(without(takes));
      app.sh('find . -mindepth 1 -delete && cp -a ../kept/. .');
    }
  },
  LONG,
);

test(
  'each of the 230 files of a sed opens its diff, for the session or one turn, and a rewind shows at once',
  async () => {
    const names = Array.from({ length: 230 }, (_, at) => `src/f${String(at).padStart(3, '0')}.txt`);
    const { app, host, turn } = hosted(
      'claude',
      Object.fromEntries(names.map((path) => [path, `old ${path}\n${numbered(9)}`])),
    );
    turn('Say new for old', [host.shell("find src -name '*.txt' | xargs sed -i s/old/new/")]);
    turn('Sign the last one', [host.shell('echo signed >> src/f229.txt')]);
    const page = await visit((await dashboard(app)).linkTo('/sessions/latest'));
    const [files, turns] = [region(page, 'Files'), region(page, 'Turns')];
    const changedLines = files.locator('.diff :is(.add, .remove)');
    await shown(turns.locator('a.title')).toEqual([
      'The whole session',
      'Turn 2: Sign the last one',
      'Turn 1: Say new for old',
    ]);
    await shown(files.locator('.aside')).toEqual(['The whole session · 230 files +231 −230 · Open all']);

    await files.getByRole('link', { name: 'Show more' }).click();
    await files.getByRole('link', { name: 'src/f228.txt' }).focus();
    for (const key of ['j', 'Enter']) await page.keyboard.press(key);
    await shown(changedLines).toEqual(['-old src/f229.txt', '+new src/f229.txt', '+signed']);
    await files.getByRole('link', { name: 'turn 2', exact: true }).click();
    await shown(changedLines).toEqual(['+signed']);

    await region(page, 'Timeline')
      .getByRole('link', { name: /changed src\/f000.txt.* 227 more/ })
      .click();
    await files.getByRole('link', { name: 'Show more' }).click();
    for (const name of ['Close all', 'Open all']) await files.getByRole('link', { name }).click();
    await shown(files.locator('.diff .add')).toEqual(names.map((path) => `+new ${path}`));

    await page.goto(page.url().replace(/\?.*/, ''));
    app.sh(`${await turns.locator('[data-copy$="--turn 1"]').getAttribute('data-copy')} --yes`);
    await shown(files.locator('.name')).toEqual(['src/f229.txt +1 −0']);
    await shown(turns.locator('.badge')).toEqual(['rewound']);
    await shown(turns.locator('[data-copy]')).toEqual([expect.stringMatching(/--turn 2$/)]);
    await page.goto(`${page.url()}?turn=9`);
    await shown(files.locator('.none')).toEqual([expect.stringContaining('has no turn 9')]);
  },
  LONG,
);

test(
  'the page tells of checks, routine sharing and what was not checked in the words of the Stop report',
  async () => {
    const scripts = { test: 'node --test', lint: 'eslint .' };
    const { app, host, turn } = hosted('claude', {
      'package.json': { scripts },
      'a.test.mjs': "import test from 'node:test';\ntest('a', () => {});\n",
      'job.rb': 'def run(a)\nend\n',
    });
    app
      .commit()
      .sh('git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -q origin main');
    const { shown: atStop } = turn('Add a parameter', [
      host.edit(app, 'job.rb', 'def run(a)', 'def run(a, b)'),
      host.write(app, 'b.mjs', 'export const b = 1;\n'),
      ...['npm test', 'git checkout -qb feat && git commit -qam b && git push -q origin feat'].map(host.shell),
    ]);
    const page = await visit((await dashboard(app)).linkTo('/sessions/latest'));
    const checks = await textsOf(page.locator('.figure .chips .badge'));
    const remarks = await textsOf(page.locator('.remarks > div'));
    expect(checks).toEqual(['tests passed', 'lint not run']);
    expect(remarks).toEqual(['Shared: pushed feat', expect.stringMatching(/^Not checked: .*Ruby/)]);
    for (const words of [checks.join(', '), ...remarks]) expect(atStop.join('\n')).toContain(words);
    expect(await textsOf(page.locator('.figure dt'))).not.toContain('Scope');
    expect(await region(page, 'Irreversible').count()).toBe(0);
  },
  LONG,
);
