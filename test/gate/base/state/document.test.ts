import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { readDocument, updateDocument, writeDocument } from '../../../../gate/base/state/document.ts';
import { scratch } from '../../../support/repo.ts';

const FORMAT = { version: 1, shape: () => z.object({ count: z.number() }) };

test('a document is written whole, for its owner alone, and leaves nothing beside it', () => {
  const state = { dir: join(scratch(), 'gate'), dry: false };
  writeDocument(state, 'deep/a.json', FORMAT, { count: 1 });
  updateDocument(state, 'deep/b.json', FORMAT, { count: 0 }, (data) => data.count++);
  expect(readdirSync(join(state.dir, 'deep'))).toEqual(['a.json', 'b.json']);
  for (const name of ['deep/a.json', 'deep/b.json']) {
    expect(readDocument(state, name, FORMAT)).toEqual({ count: 1 });
    expect(statSync(join(state.dir, name)).mode & 0o777).toBe(0o600);
  }
});
