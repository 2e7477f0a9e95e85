import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withLf } from '../../gate/base/text/decode.ts';
import { writeOf } from '../../hooks/claude/writes.ts';
import { planPatch } from '../../hooks/codex/predict.ts';
import { score } from '../../math/score.ts';
import { readFixture, scratch } from '../support/repo.ts';

const bytesOf = (base64) => (base64 === null ? null : Buffer.from(base64, 'base64'));

test.each(readFixture('score-vectors.json').vectors.map((vector, index) => [index, vector]))(
  'score vector %i',
  (_, { input, expected }) => {
    const scores = score(input);
    for (const [name, value] of Object.entries(expected)) expect(scores[name], name).toBeCloseTo(value, 9);
  },
);

describe('Write and Edit', () => {
  const reached = readFixture('claude/edit-vectors.json').vectors.filter(({ tool_input }) => tool_input);

  /** What gate made of a vector, once that is known to agree with what the host did. */
  function verdict({ tool_name, tool_input, before_base64, after_base64, applied, link }) {
    const dir = scratch();
    const file_path = join(dir, 'file');
    const before = bytesOf(before_base64);
    if (link?.kind === 'symlink') symlinkSync('target', file_path);
    if (before) writeFileSync(file_path, before);
    const { writes, refusal } = writeOf({
      hook_event_name: 'PreToolUse',
      tool_name,
      tool_input: { ...tool_input, file_path },
    }).plan();
    const [{ after, input, looseLineEnds }] = writes;
    expect(refusal === undefined).toBe(applied);
    if (refusal) return 'refused';
    if (input !== undefined) return 'declined';
    const comparable = looseLineEnds ? withLf : (bytes) => bytes;
    expect(comparable(after).toString('base64')).toBe(comparable(bytesOf(after_base64)).toString('base64'));
    return looseLineEnds ? 'line-ends' : 'exact';
  }

  test.each(reached.map((vector) => [vector.name, vector]))('%s', (name, vector) => {
    // Declining is allowed only where the host's rule is not known.
    const allowed = /curly/.test(name) ? ['declined'] : /mixed|long/.test(name) ? ['line-ends'] : [];
    expect(['exact', 'refused', ...allowed]).toContain(verdict(vector));
  });
});

describe('apply_patch', () => {
  test.each(readFixture('codex/patch-vectors.json').vectors.map((vector) => [vector.name, vector]))(
    '%s',
    (_, vector) => {
      const root = scratch();
      const rooted = (text) => text.replaceAll('{{ROOT}}', root);
      for (const [name, base64] of Object.entries(vector.before)) {
        mkdirSync(dirname(join(root, name)), { recursive: true });
        writeFileSync(join(root, name), bytesOf(base64));
      }
      for (const [name, target] of Object.entries(vector.symlinksBefore ?? {})) symlinkSync(target, join(root, name));

      const { writes, refusal } = planPatch(rooted(vector.patch), root);
      const files = { ...vector.before };
      const links = { ...vector.symlinksBefore };
      for (const { absolute, after } of writes.filter(({ input }) => input === undefined)) {
        delete links[relative(root, absolute)];
        if (after) files[relative(root, absolute)] = after.toString('base64');
        else delete files[relative(root, absolute)];
      }
      expect(files).toEqual(
        Object.fromEntries(Object.entries(vector.after).map(([name, base64]) => [rooted(name), base64])),
      );
      expect(links).toEqual(vector.symlinksAfter ?? {});
      expect(refusal === undefined).toBe(vector.ok);
    },
  );
});
