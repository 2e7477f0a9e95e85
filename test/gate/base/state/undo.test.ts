import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { openProject } from '../../../../gate/base/repo/project.ts';
import { readDocument, updateDocument } from '../../../../gate/base/state/document.ts';
import { appendSealed, readSealed } from '../../../../gate/base/state/log.ts';
import { discard, save } from '../../../../gate/base/state/state.ts';
import { undo, undoably } from '../../../../gate/base/state/undo.ts';
import { Store } from '../../../../gate/parse/graph/store.ts';
import { asWriter } from '../../../../gate/parse/graph/writer.ts';
import { repo, scratch } from '../../../support/repo.ts';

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

test('a file is removed even when there is no room to note that', () => {
  const state = { dir: scratch(), dry: false };
  save(state, 'a', 'a');
  expect(undoably('/dev/full', () => discard(state, 'a'))).toBe(true);
});

test.each([
  ['is taken back', false, [undefined, undefined]],
  ['stays whole once another writer has built on it', true, [[], 'later']],
])('a save of the index %s', (_, builtOn, wanted) => {
  const project = openProject(repo().root, false);
  const notes = join(scratch(), 'notes');
  const write = (store, entries) => {
    for (const [table, value] of Object.entries(entries)) store.set(table, 'a.ts', value);
    asWriter(project, (lock) => store.save(lock));
  };
  write(Store.create(project, 1), {});
  undoably(notes, () => write(Store.open(project), { keys: [], stamps: 'first' }));
  if (builtOn) write(Store.open(project), { stamps: 'later' });
  undo(notes);
  expect(['keys', 'stamps'].map((table) => Store.open(project).get(table, 'a.ts'))).toEqual(wanted);
});
