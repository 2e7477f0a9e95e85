import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadGate } from '../breakage/source.mjs';

const EDITS_PER_SESSION = 25;
const STEP_MS = 60_000;
const AREAS = 100;
/** Breaks are drawn at the priors' odds times this, so that there is something to learn. */
const ODDS = 4;
const FITS = ['body', 'body', 'body', 'unused', 'inferred', 'widened', 'indirect', 'retyped', 'retyped', 'broken'];
const NO_HISTORY = { undoesOwnChanges: false, heldBy: [], tries: 0, checkouts: [], testsNotRun: [] };

const hash = (text) => createHash('sha256').update(text).digest('hex');
/** A number in [0, 1) that is the same for the same words. */
const draw = (...words) => Number.parseInt(hash(words.join()).slice(0, 8), 16) / 2 ** 32;

/** The evidence is made up. The scores and the decision are gate's own. */
function assessed(gate, n) {
  const pick = (what, size) => Math.floor(draw(what, n) * size);
  const [area, fit, exposed] = [pick('area', AREAS), FITS[pick('fit', FITS.length)], 1 + pick('exposed', 8)];
  const path = `src/area${area}/file${pick('file', 20)}.ts`;
  const kind = /body|unused|inferred/.test(fit) ? 'behavioural' : 'contract';
  const stage = area < 8 ? 'C3' : 'C2';
  const change = { path, operation: 'modify', kind, added: 1 + pick('added', 40), removed: pick('removed', 20) };
  const breaks = fit === 'broken' ? [{ path: 'src/main.ts', line: 1 + pick('line', 200), symbol: `value${area}` }] : [];
  const files = [{ ...change, stage, missing: [], impact: { fit, exposed, tests: [] } }];
  const tests = [`test/area${area}.test.ts`];
  const evidence = { files, breaks, affectedTests: tests, publicBreaks: [], complexityDelta: 0 };
  const inputs = gate.scoreInput(evidence, []);
  const scores = gate.score(inputs);
  const symbols = [{ name: `value${area}`, change: 'changed', kind, fan_in: exposed }];
  const hashes = { before: hash(`before ${n}`), after: hash(`after ${n}`) };
  const assessment = {
    id: hash(`candidate ${n}`),
    ...gate.decide({ evidence, scores, history: NO_HISTORY, strict: false, maxExpectedLoss: 0.45 }),
    scores,
    files: [{ ...change, ...hashes, criticality: stage, out_of_scope: false, symbols, fit, exposed, fan_in: exposed }],
    breaks,
    affected_tests: tests,
    missing_evidence: [],
  };
  return { assessment, inputs };
}

/** One edit: held, or landed and then type-checked. */
function* edit(gate, n, now) {
  const { assessment, inputs } = assessed(gate, n);
  const { id, decision, requires_confirmation, rule, reason, files } = assessment;
  const [{ path, before, after }] = files;
  const [call, since] = [`edit-${n}`, now()];
  yield { type: 'assessment', call, worktree: '', head: null, assessment, inputs };
  if (decision !== 'proceed' || requires_confirmation)
    return yield { type: 'hold', call, id, rule, reason, observed: false };
  yield { type: 'landed', call, id, files: [{ path, before, after }], match: 'exact' };
  const prior = inputs.events.find(({ event }) => event === 'dependency_break').p_event;
  const passed = draw('break', n) >= (ODDS * prior) / (ODDS * prior + 1 - prior);
  const check = { call: `check-${n}`, command: 'npx tsc --noEmit' };
  yield { type: 'command', ...check, cwd: '/work', denied: false };
  yield { type: 'command-end', call: check.call, ran: true, changed: [] };
  const result = { passed, since, baseline: true, changed: [[path, after]], blamed: passed ? [] : ['src/main.ts'] };
  yield { type: 'run', ...check, kind: 'typecheck', ...result };
}

function* sessions(gate, now) {
  for (let first = 0; ; first += EDITS_PER_SESSION) {
    const session = hash(`session ${first}`).slice(0, 32);
    yield { session, type: 'session', host: 'claude', worktree: '', head: null, transcript: null };
    for (let n = first; n < first + EDITS_PER_SESSION; n++)
      for (const entry of edit(gate, n, now)) yield { session, ...entry };
    yield { session, type: 'report', turn: null, tier: 'CONTAINED', verdict: 'PASS', findings: [] };
  }
}

/** Appends generated sessions to the ledger in a state folder, a record a minute up to now. Only their times differ between runs. */
export function fillLedger(stateDir, { records }) {
  const folder = mkdtempSync(join(tmpdir(), 'gate-bench-'));
  const gate = loadGate(folder);
  rmSync(folder, { recursive: true });
  mkdirSync(stateDir, { recursive: true });
  const start = Date.now() - records * STEP_MS;
  let [written, lines] = [0, ''];
  const now = () => start + written * STEP_MS;
  for (const entry of sessions(gate, now)) {
    lines += `${gate.seal({ v: 1, at: new Date(now()).toISOString(), ...entry })}\n`;
    if (++written % 1000 !== 0 && written < records) continue;
    appendFileSync(join(stateDir, 'ledger.jsonl'), lines);
    lines = '';
    if (written >= records) return;
  }
}
