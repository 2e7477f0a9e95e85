import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { readDocument, updateDocument } from '../../../../gate/base/state/document.ts';
import { appendSealed, readSealed } from '../../../../gate/base/state/log.ts';
import { undo, undoably } from '../../../../gate/base/state/undo.ts';
import { scratch } from '../../../support/repo.ts';

const FORMAT = { version: 1, shape: () => z.any() };

test('taking a call back keeps what another call has recorded since', () => {
  const state = { dir: scratch(), dry: false };
  const notes = join(state.dir, 'notes');
  const change = (edit) =>
    updateDocument(state, 'a.json', FORMAT, { tries: ['old'], approvals: [{ id: 1 }], turn: 1 }, edit);
  change(() => {});
  undoably(notes, () => {
    change((data) => Object.assign(data, { tries: ['old', 'same'], approvals: [], turn: 2 }));
    appendSealed(state, 'log', { by: 'engine' });
  });
  change((data) => [data.tries.push('same', 'other'), data.approvals.push({ id: 2 })]);
  appendSealed(state, 'log', { by: 'other' });
  const { length } = readFileSync(join(state.dir, 'log'));

  undo(notes);
  expect(readDocument(state, 'a.json', FORMAT)).toEqual({
    tries: ['old', 'same', 'other'],
    approvals: [{ id: 2 }, { id: 1 }],
    turn: 1,
  });
  const records = [];
  expect(readSealed(state, 'log', 0, (record) => records.push(record))).toEqual({ offset: length, damaged: 0 });
  expect(records).toEqual([{ by: 'other' }]);
});
