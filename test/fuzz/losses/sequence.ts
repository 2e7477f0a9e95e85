import { agent } from '../../support/agent.ts';
import { generateFiles } from './files.ts';
import { endTurn, projectAtHome } from './home.ts';
import { generateSettings, LAYOUTS, layOut } from './layouts.ts';
import { cleanFiles, headOf, judge } from './oracle.ts';
import { bytesOf, fence, quoted } from './paths.ts';
import { choices } from './random.ts';
import { snapshot } from './snapshot.ts';
import { generateStep } from './steps.ts';

/** Layouts and large files go by turns, so that a short run has them all. */
export function generate(seed) {
  const random = choices(seed);
  const layouts = Object.keys(LAYOUTS);
  const layout = layouts[seed % layouts.length];
  const files = generateFiles(random, LAYOUTS[layout].areas, seed % 12 === 0);
  const made = [];
  const steps = Array.from({ length: random.between(1, 4) }, () => generateStep(random, layout, files, made));
  return { seed, layout, settings: generateSettings(random), files, steps };
}

function take(who, { command, write, paths }) {
  for (const path of paths) fence(who.repo, path);
  if (command) return who.bash(command);
  const [path, content] = [bytesOf(write).toString(), 'written\n'];
  // An earlier step may have put a folder there, and then the tool fails as this does.
  const land = ['-c', 'mkdir -p -- "$(dirname -- "$1")" && printf %s "$2" >"$1"', 'bash', path, content];
  return who.perform(who.writeCall(path, content), () => who.repo.run('bash', land));
}

const clipped = (lines, most) =>
  lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;

function describeFailure({ seed, layout, settings, files, steps }, replies, { said, faults }) {
  const stepLines = steps.map(({ command, write, paths, unreadable }, index) => {
    const { permission = 'pass', reason = '' } = replies[index];
    const what = `${command ?? `Write ${quoted(write)}`}${unreadable ? `  # ${quoted(paths[0])}` : ''}`;
    return `  ${permission}: ${what.replaceAll('\n', '\\n')}${reason && `  # ${reason.split('\n')[0].slice(0, 100)}`}`;
  });
  const faultLines = faults.map((fault) => {
    const file = files.find(({ path }) => fault.includes(`: ${quoted(path)}: `));
    const twin = file && files.some(({ path, hardLink }) => hardLink && [path, hardLink].includes(file.path));
    return file ? `${fault} (${file.state}${twin ? ', hard-linked' : ''})` : fault;
  });
  return [
    `GATE_LOSS_SEEDS=${seed}: ${[layout, ...settings].join(', ')}`,
    ...stepLines,
    ...said.flatMap((text) => clipped(text.trim().split('\n'), 10)),
    ...clipped(faultLines, 8),
  ].join('\n');
}

/** Plays a sequence as one turn, and judges it. `breakStore` deletes gate's copies before the rewind. */
export function play(sequence, { breakStore = false } = {}) {
  const app = projectAtHome();
  layOut(app, sequence);
  const start = snapshot(app);
  const beside = app.exists('../side/.git') ? cleanFiles(app.at(app.path('../side'))) : [];
  const wasClean = [...cleanFiles(app), ...beside.map((path) => `../side/${path}`)];
  const head = headOf(app);
  const who = agent(app);
  const replies = sequence.steps.map((step) => take(who, step));
  endTurn(who);
  if (breakStore) app.sh(`find "$HOME" -path '*/gate/*' -path '*/blobs/*' -delete`);
  const ran = sequence.steps.filter((_, index) => replies[index].after);
  const verdict = judge(
    app,
    start,
    ran.some(({ unreadable }) => unreadable),
    wasClean,
    head,
  );
  return {
    steps: replies.length,
    held: replies.length - ran.length,
    changed: verdict.changed,
    failure: verdict.faults.length > 0 ? describeFailure(sequence, replies, verdict) : undefined,
  };
}
