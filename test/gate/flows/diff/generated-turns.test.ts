// Every line is unique, and the model knows who added it and who removed it. It knows nothing of gate.
import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { diskOf, seeded } from '../../../support/disk.ts';
import { repo } from '../../../support/repo.ts';
import { applyInReverse, playTurn } from '../../../support/turns.ts';

/** `GATE_SEEDS=200 npm test -- generated-turns` runs a longer search. */
const SEEDS = Array.from({ length: Number(process.env.GATE_SEEDS ?? 6) }, (_, index) => index + 1);
const TURNS = [1, 2, 3];
const PERSON = 'person';

const isAgent = (author) => TURNS.includes(author);
const present = (file) => file.lines.filter(({ removedBy }) => !removedBy);
const textOf = (file) =>
  present(file)
    .map(({ text }) => text + file.end)
    .join('');
const texts = (lines) => lines.map(({ text }) => text);

function model(random) {
  let made = 0;
  const upTo = (most) => Math.floor(random.next() * (most + 1));
  const linesBy = (addedBy, amount) =>
    Array.from({ length: amount }, () => ({ text: `${addedBy} ${++made}`, addedBy }));
  const newFile = (author, amount) => {
    const name = `d${upTo(1)}/file ${++made}.txt`;
    return { names: [name], end: random.pick(['\n', '\n', '\r\n']), lines: linesBy(author, amount) };
  };
  /** Adds, removes or replaces a few lines anywhere, so that changes often touch and sometimes overlap. */
  function edit(file, author) {
    const lines = present(file);
    const start = upTo(lines.length - 1);
    const removed = lines.slice(start, start + Math.min(upTo(2), lines.length - 1));
    for (const line of removed) line.removedBy = author;
    if (author === PERSON && removed.some(({ addedBy }) => isAgent(addedBy))) file.overlaps = true;
    file.lines.splice(
      file.lines.indexOf(lines[start]),
      0,
      ...linesBy(author, removed.length > 0 ? upTo(2) : 1 + upTo(1)),
    );
  }
  return { upTo, newFile, edit, files: [30, 30, 60].map((amount) => newFile('base', amount)) };
}

function play(random) {
  const { upTo, newFile, edit, files } = model(random);
  const app = repo(Object.fromEntries(files.map((file) => [file.names[0], textOf(file)])));
  const who = agent(app);
  const pickFile = () => random.pick(files.filter((file) => present(file).length > 0));
  const save = (file) => void app.write({ [file.names.at(-1)]: textOf(file) });
  const write = (file) =>
    random.next() < 0.5
      ? who.write(file.names.at(-1), textOf(file))
      : who.perform(who.call('Bash', { command: 'some-tool' }), () => save(file));
  const personSaves = () => {
    const file = pickFile();
    edit(file, PERSON);
    save(file);
  };
  const agentEdits = (turn, file = pickFile()) => {
    edit(file, turn);
    write(file);
  };
  const rarer = [
    (turn) => {
      files.push(newFile(turn, 8));
      write(files.at(-1));
    },
    (turn, file = pickFile()) => {
      file.names.push(`${file.names.at(-1)}.${turn}`);
      who.bash(`mv '${file.names.at(-2)}' '${file.names.at(-1)}'`, { yes: true });
    },
    (turn, file = pickFile()) => {
      if (file === files[0]) return;
      for (const line of present(file)) line.removedBy = turn;
      who.bash(`rm '${file.names.at(-1)}'`, { yes: true });
    },
  ];
  for (const turn of TURNS) {
    playTurn(who, `turn ${turn}`, () => {
      agentEdits(turn);
      for (let step = upTo(3); step >= 0; step--) random.pick([personSaves, agentEdits, random.pick(rarer)])(turn);
    });
    personSaves();
  }
  return { app, files };
}

const linesOnDisk = (app, { names }) =>
  names.filter((name) => app.exists(name)).flatMap((name) => app.read(name).split(/\r?\n/).slice(0, -1));

/** The file has all its lines but those that `isGone` authors added, in order, and gets back what they removed. */
function expectWithout(app, file, isGone, { mayLack = false } = {}) {
  const found = linesOnDisk(app, file);
  const others = file.lines.filter(({ addedBy }) => !isGone(addedBy));
  const back = texts(others.filter(({ removedBy }) => isGone(removedBy)));
  expect(
    found.filter((text) => !back.includes(text)),
    file.names[0],
  ).toEqual(texts(others.filter(({ removedBy }) => !removedBy)));
  if (!mayLack) expect(found.filter((text) => back.includes(text)).sort(), file.names[0]).toEqual(back.sort());
}

const undone = { merged: 0, conflicts: 0 };

test.each(SEEDS)("a turn goes back alone, and the diff is the agent's work alone (seed %i)", (seed) => {
  const { app, files } = play(seeded(seed));
  const later = diskOf(app.root);
  for (const turn of TURNS) {
    const rewind = app.json(`rewind --turn ${turn} --yes`);
    const now = diskOf(app.root);
    expect(rewind.status).toBe(rewind.left.length > 0 ? 1 : 0);
    for (const file of files) {
      if (rewind.left.some(({ path }) => file.names.includes(path)))
        expect(file.names.map((name) => now[name])).toEqual(file.names.map((name) => later[name]));
      else expectWithout(app, file, (author) => author === turn);
    }
    undone.merged += rewind.files.filter(({ merged }) => merged).length;
    undone.conflicts += rewind.left.length;
    if (rewind.rewound) expect(app.gate('rewind --undo --yes').status).toBe(0);
    expect(diskOf(app.root)).toEqual(later);
  }

  expect(applyInReverse(app)).toMatchObject({ status: 0 });
  for (const file of files) {
    // Where the person replaced the agent's lines, what those had replaced need not come back.
    expectWithout(app, file, isAgent, { mayLack: file.overlaps });
    expect(file.names.slice(1).filter((name) => app.exists(name))).toEqual([]);
  }
});

test('refusing every file is no way to pass', () => {
  expect(undone.merged).toBeGreaterThan(undone.conflicts / 2);
});
