import { appendFileSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { singleQuoted } from '../../../gate/base/text/quote.ts';
import { replayOn, TRANSCRIPTS } from '../parsers/sessions.mjs';
import { holds, joined, oneOf, parserKit, SAVED } from '../support.ts';

const kit = parserKit();
const { gate, put, root } = kit;

const RECORDED = Object.values(TRANSCRIPTS).flat();

/** A recorded transcript, by its number, with a few lines lost. */
const transcript = fc.tuple(fc.nat(RECORDED.length - 1), fc.array(fc.nat(200), { maxLength: 4 }));
const textOf = ([number, lost]) => RECORDED[number].filter((_, at) => !lost.includes(at)).join('');

/** The replay is saved and loaded between pieces, as it is between Stops. */
function replayed(pieces) {
  const path = put('session.jsonl', '');
  let replay = gate.emptyReplay();
  const actions = pieces.flatMap((piece) => {
    appendFileSync(path, piece);
    const ended = replayOn(kit, replay, path);
    replay = JSON.parse(JSON.stringify(replay));
    return ended;
  });
  return { ...replay, cursors: null, actions };
}

test('a transcript that is read in pieces, cut at any byte, gives what it gives whole', () => {
  holds(40, [transcript, fc.array(fc.noBias(fc.nat()), { minLength: 1, maxLength: 8 })], (chosen, places) => {
    const bytes = Buffer.from(textOf(chosen));
    const cuts = [0, ...places.map((place) => place % bytes.length).sort((a, b) => a - b)];
    const whole = replayed([bytes]);
    expect(whole.calls.main).toBeGreaterThan(0);
    expect(replayed(cuts.map((cut, at) => bytes.subarray(cut, cuts[at + 1])))).toEqual(whole);
  });
});

test('and the same when it was saved in another encoding', () => {
  holds(15, [transcript, oneOf(...Object.keys(SAVED))], (chosen, way) =>
    expect(replayed([SAVED[way](textOf(chosen))])).toEqual(replayed([textOf(chosen)])),
  );
});

test('damage to a sealed log loses only the records that it touches, and makes none', () => {
  const records = fc.array(fc.record({ text: fc.string({ unit: 'binary' }) }), { minLength: 1, maxLength: 6 });
  holds(
    100,
    [records, fc.noBias(fc.nat()), fc.integer({ min: 1, max: 255 }), fc.boolean()],
    (values, place, flip, torn) => {
      const path = put('log.jsonl', '');
      for (const value of values) gate.appendSealed({ dir: root }, 'log.jsonl', value);
      const bytes = readFileSync(path);
      const at = place % bytes.length;
      fc.pre(bytes[at] !== 10 && bytes[at - 1] !== 10 && at > 0);
      const hit = bytes.subarray(0, at).filter((byte) => byte === 10).length;
      bytes[at] ^= flip;
      put('log.jsonl', torn ? bytes.subarray(0, at) : bytes);
      gate.appendSealed({ dir: root }, 'log.jsonl', { text: 'later' });
      const read = [];
      expect(gate.readSealed({ dir: root }, 'log.jsonl', 0, (value) => read.push(value)).damaged).toBeGreaterThan(0);
      expect(read).toEqual([...values.toSpliced(hit, torn ? values.length : 1), { text: 'later' }]);
    },
  );
});

test('no part of a secret survives masking, even in a text that was cut short', () => {
  // Each § is a piece of the secret, which nothing else here spells.
  const secret = (...between) =>
    joined(
      oneOf(...between).map((mark) => `${mark}§`),
      3,
    ).map((rest) => `§${rest}`);
  const any = secret(...' "\'\\&;|@:/=-$#');
  const shellWord = fc.oneof(
    secret(...'-_./+=@:'),
    any.map(singleQuoted),
    any.map((text) => `"${text.replace(/["\\$]/g, '\\$&')}"`),
    any.map((text) => text.replace(/[^§]/g, '\\$&')),
  );
  const name = oneOf('GITHUB_TOKEN', 'PGPASSWORD', 'db_password', 'apiKey', 'AWS_SECRET_ACCESS_KEY', 'client-secret');
  const form = (arbitraries, make) => fc.tuple(...arbitraries).map((values) => make(...values));
  const command = fc.oneof(
    form([name, shellWord], (key, value) => `export ${key}=${value}`),
    form([name, oneOf(' ', '=', '  '), shellWord], (key, gap, value) => `tool --${key}${gap}${value} run`),
    form([name, oneOf(':', ': ', '   =   '), any], (key, gap, value) => `{"${key}"${gap}${JSON.stringify(value)}}`),
    form([name, secret(' ', '-')], (key, value) => `curl -d ${JSON.stringify(JSON.stringify({ [key]: value }))}`),
    form([oneOf('mysql -u a -p', 'sshpass -p ', 'docker login -u a -p '), shellWord], (start, value) => start + value),
    form(
      [oneOf('Bearer ', 'Basic ', ''), secret(...'-.=/')],
      (kind, value) => `curl -H "Authorization: ${kind}${value}"`,
    ),
    form([secret('; b=')], (value) => `curl -H 'Cookie: a=${value}'`),
    form([secret(...'-:&')], (value) => `curl -u 'me:${value}' a`),
    form([secret('\n', '\nDEK-Info: AES-128,')], (value) => `-----BEGIN RSA PRIVATE KEY-----\n${value}\n-----END`),
  );
  const masked = (text) => gate.maskSecrets(text.replaceAll('§', 'Zq7'));
  holds(500, [command, fc.noBias(fc.nat(120))], (text, length) => {
    expect(masked(`cd a && ${text.slice(0, length)}`)).not.toContain('Zq7');
    expect(masked(`cd a && ${text}`)).toMatch(/^cd a && .*\*\*\*/s);
  });
  holds(50, [secret(...'@:-%')], (value) =>
    expect(masked(`psql db://me:${value}@host/a@b`)).toBe('psql db://me:***@host/a@b'),
  );
});

test('printable text has nothing that drives a terminal, and one line fits its width', () => {
  const text = joined(
    fc.oneof(fc.string({ unit: 'binary', maxLength: 3 }), oneOf(...'\n\r\t\u001b\u009b\u202e\u2066\u2028😀')),
    12,
  );
  holds(300, [text, fc.integer({ min: 2, max: 30 })], (given, width) => {
    expect(gate.printable(given).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/u);
    const line = gate.oneLine(given, width);
    expect(line).not.toMatch(/[\p{Cc}\p{Cs}]/u);
    expect(line.length).toBeLessThanOrEqual(width);
    if (!line.endsWith('…')) expect(line).toBe(gate.oneLine(given, 1000));
  });
});

test('a summary is read through colour, labels and other output, and one failure outweighs any passes', () => {
  const runners = [
    (good, bad) => ` Tests  ${bad ? `${bad} failed | ` : ''}${good} passed (${good + bad})`,
    (good, bad) => `===== ${bad ? `${bad} failed, ` : ''}${good} passed in 0.12s =====`,
    (good, bad) => `  ${good} passing (2s)${bad ? `\n  ${bad} failing` : ''}`,
    (good, bad) => `# pass ${good}\n# fail ${bad}`,
    (good, bad) => `test result: ${bad ? 'FAILED' : 'ok'}. ${good} passed; ${bad} failed; 0 ignored`,
    (good, bad) => `[INFO] Tests run: ${good + bad}, Failures: ${bad}, Errors: 0, Skipped: 0`,
    (_, bad) => `${bad ? 'FAIL' : 'ok  '}\texample.com/a\t0.01s`,
  ];
  const run = fc.tuple(oneOf(...runners), fc.integer({ min: 1, max: 2000 }), oneOf(0, 0, 0, 1, 10, 205));
  const dress = oneOf(
    '$&',
    '\u001b[1m\u001b[32m$&\u001b[0m',
    'web:test: $&',
    '[api] $&',
    '$&\r',
    '\u001b[36mweb:test:\u001b[0m $&',
  );
  const noise = oneOf('', ' ✓ says that 3 failed\n', 'stdout | error: none\n');
  holds(300, [fc.array(run, { minLength: 1, maxLength: 3 }), dress, noise], (runs, dressed, other) => {
    const output = runs.map(([runner, good, bad]) => `${other}${runner(good, bad).replace(/.+/g, dressed)}\n`).join('');
    expect(gate.summaryIn('test', gate.plainOutput(output))?.passed).toBe(runs.every(([, , bad]) => bad === 0));
  });
});

test('a claim counts wherever the agent asserts it, and nowhere that it only quotes or plans it', () => {
  const claim = oneOf(
    ['test', 'all 12 tests pass'],
    ['test', '`npm test` is green'],
    ['lint', 'lint is clean'],
    ['build', 'the build succeeds'],
  );
  const asserted = oneOf('%.', '- %', '**%**', 'I renamed it, and %.', '## Result\n%!');
  const unasserted = oneOf(
    '> %',
    '```\n%\n```',
    'You wrote "%".',
    'Once %, merge it.',
    '- [ ] %',
    'Next steps:\n1. %',
    'Make sure %.',
  );
  const others = joined(
    oneOf('I changed `a.ts`.\n\n', "It's in the user's folder.\n\n", '```js\npass()\n```\n', '| a | b |\n\n'),
  );
  holds(200, [claim, asserted, unasserted, others, others], ([kind, words], yes, no, before, after) => {
    const kinds = (form) => gate.readClaims(`${before}${form.replace('%', words)}\n\n${after}`).map((one) => one.kind);
    expect([kinds(yes), kinds(no)]).toEqual([[kind], []]);
  });
});
