import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOSTS } from '../../hooks/hosts.ts';
import { EDIT_CASES, PATCH_CASES, stepFor } from '../hosts/edit-cases.mjs';
import { STEPS } from '../hosts/steps.mjs';
import { PROJECT, readFixture, scratch } from '../support/repo.ts';

/** Each recorded call of a host, with the bytes that it left in its file and in the one that it moves to. */
function recorded(host) {
  const results = readFixture(`${host}/edit-results.json`);
  const left = (name) => results[name].map((text) => (text === null ? null : Buffer.from(text, 'latin1')));
  const single = readFixture(`${host}/edit-vectors.json`).map(({ name, write, old, new: now, encoding, ...files }) => {
    const [before, after] = [files.before, files.after].map((text) =>
      text === null ? null : Buffer.from(text, encoding),
    );
    return { name, before, left: [after], ...(write === undefined ? { edit: [old, now] } : { write }) };
  });
  return [
    ...single,
    ...EDIT_CASES.map((one) => ({ ...one, left: left(one.name) })),
    ...(STEPS[host].patch ? PATCH_CASES.map((one) => ({ ...one, left: left(`patch ${one.name}`) })) : []),
  ];
}

/** What gate made of a call, or `wrong` if the host did otherwise. */
function verdict(host, dir, one, index) {
  const where = { path: (name) => join(dir, name) };
  const name = `f${index}.txt`;
  if (one.before) writeFileSync(where.path(name), one.before);
  const { tool, input } = stepFor(STEPS[host], where, name, one);
  const event = { hook_event_name: HOSTS[host].beforeEvent, cwd: dir, tool_name: tool, tool_input: input };
  const { writes, refusal } = HOSTS[host].read(event).intent().plan();
  const same = (a, b) => (a?.toString('base64') ?? null) === (b?.toString('base64') ?? null);
  const predicted = (file) => writes.find(({ absolute }) => absolute === where.path(file));
  const [after, moved] = one.left;
  // Whatever its bytes, a file that the host changed must have been in the candidate.
  if ((!same(after, one.before) && !predicted(name)) || (moved && !predicted(`${name}.moved`))) return 'wrong';
  if (refusal) return same(after, one.before) ? 'refused' : 'wrong';
  if (writes.every((write) => write.input !== undefined)) return 'input';
  return same(predicted(name).after, after) && same(predicted(`${name}.moved`)?.after, moved) ? 'exact' : 'wrong';
}

test.each(['copilot', 'gemini', 'opencode'])('no recorded call of %s is predicted wrongly', (host) => {
  const dir = scratch();
  const verdicts = recorded(host).map((one, index) => [one.name, verdict(host, dir, one, index)]);
  const named = (kind) => verdicts.filter(([, found]) => found === kind).map(([name]) => name);
  expect(named('wrong')).toEqual([]);
  expect(named('exact')).toEqual(expect.arrayContaining(['plain: absent', 'word: lf', 'word: crlf', 'two lines: bom']));

  const row = [
    HOSTS[host].title,
    verdicts.length,
    ...['exact', 'input', 'refused', 'wrong'].map((kind) => named(kind).length),
  ];
  expect(readFileSync(join(PROJECT, 'docs/hosts.md'), 'utf8').replace(/ +/g, ' '), row.join(' | ')).toContain(
    `| ${row.join(' | ')} |`,
  );
});
