import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { diskOf, gitStateOf, seeded } from '../../../support/disk.ts';
import { repo } from '../../../support/repo.ts';

/** `GATE_SEEDS=200 npm test -- rewind-property` runs a longer search. */
const SEEDS = Array.from({ length: Number(process.env.GATE_SEEDS ?? 5) }, (_, index) => index + 1);
const STEPS = 12;

const NAMES = ['a.txt', 'b b.txt', 'd/c.txt', 'd/é.bin', 'd/e/f.txt', 'new.txt', 'd/new/g.txt'].map(
  (name) => `work/${name}`,
);

function startingPoint(random) {
  const app = repo({
    ...Object.fromEntries(
      NAMES.slice(0, 5).map((name, index) => [name, [`${name}\n`, 'one\r\ntwo\r\n', 'one\r\ntwo\nend'][index % 3]]),
    ),
    'person/notes.txt': 'notes\n',
    'upstream.txt': '0\n',
  });
  app.sh(
    `git config core.autocrlf ${random.pick(['false', 'true', 'input'])}; git add --renormalize . 2>/dev/null; git commit -qm eol --allow-empty`,
  );
  app.sh('echo x >> upstream.txt && git stash -q && git clone -q . ../origin && echo staged > staged.txt');
  return app.write({ [random.pick(NAMES)]: 'uncommitted\n' });
}

/** One thing that happens. The person's saves and what a pull brings go into `others`, since a rewind must keep them. */
function step(app, who, random, others, index) {
  const [file, other] = [random.pick(NAMES), random.pick(NAMES)];
  const save = (path) => {
    app.write({ [path]: `saved ${index}\n` });
    others[path] = diskOf(app.root)[path];
  };
  const shell = (command) =>
    random.next() < 0.5
      ? who.bash(command, { yes: true })
      : who.perform(who.call('Bash', { command: 'some-tool' }), () => app.run('bash', ['-c', command]));
  const writable = () =>
    app.run('bash', ['-c', `test ! -L '${file}' -a ! -d '${file}' && mkdir -p "$(dirname '${file}')"`]).status === 0;
  random.pick([
    () => writable() && who.write(file, `written ${index}\n`),
    () => shell(`printf 'line ${index}\\r\\n' >> '${file}'`),
    () => shell(`sed -i 's/o/${index}/' work/*.txt`),
    () => shell(`rm -f '${file}'`),
    () => shell(`rm -rf ${random.pick(['work/d', 'work/d/e'])}`),
    () => shell(`mv '${file}' '${other}'`),
    () => shell(`mv work/d work/moved${index}`),
    () => shell(`chmod ${random.pick(['755', '700'])} '${file}'`),
    () => shell(`rm -f '${file}' && ln -s nowhere${index} '${file}'`),
    () => shell(`rm -f '${file}' && mkdir -p '${file}' && echo in > '${file}/inner'`),
    () => who.stop(),
    () => save(random.pick(['person/notes.txt', `person/${index}.txt`])),
    () => who.perform(who.call('Bash', { command: 'npx vitest run' }), () => save('person/notes.txt')),
    () => {
      app.sh(`cd ../origin && echo ${index} >> upstream.txt && git commit -qam up`);
      who.bash('git pull -q --ff-only ../origin main');
      others['upstream.txt'] = diskOf(app.root)['upstream.txt'];
    },
  ])();
}

test.each(SEEDS)('after any work, a rewind restores the tree and keeps what others did (seed %i)', (seed) => {
  const random = seeded(seed);
  const app = startingPoint(random);
  const who = agent(app);
  const start = diskOf(app.root);
  const others = {};
  for (let index = 0; index < STEPS; index++) step(app, who, random, others, index);
  who.write('work/last.txt', 'so that there is always something to rewind\n');
  const [later, git] = [diskOf(app.root), gitStateOf(app)];

  const rewind = app.json(`rewind ${app.json('checkpoints').checkpoints.at(-1).id} --yes`);
  expect([rewind.status, rewind.left]).toEqual([0, []]);
  expect(diskOf(app.root)).toEqual({ ...start, ...others });
  expect(app.gate('rewind --undo --yes').status).toBe(0);
  expect(diskOf(app.root)).toEqual(later);
  expect(gitStateOf(app)).toBe(git);
});
