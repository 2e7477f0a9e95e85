import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, PROJECT } from '../support/repo.ts';

test('the demo runs to its report', () => {
  const { status, stdout, stderr } = folder().run(process.execPath, [join(PROJECT, 'scripts', 'demo.mjs')]);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(
    /gate {2}CONTAINED {2}scope WARN \(migration edited, outside scope\) {2}3 files \+3 -2.*outside scope +notes\.md/s,
  );
});
