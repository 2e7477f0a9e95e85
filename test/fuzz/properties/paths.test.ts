import { relative } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inside } from '../../../gate/base/repo/paths.ts';
import { holds, oneOf } from '../support.ts';

const path = fc
  .array(oneOf('a', 'a', 'a', 'ab', 'A', '..a', '.a', 'é', '.', '..', ''), { maxLength: 4 })
  .map((parts) => `/${parts.join('/')}`);

test("a path is inside a folder exactly when Node's own way to it does not climb", () =>
  holds(2000, [path, path], (root, target) => {
    const way = relative(root, target);
    expect(inside(root, target)).toBe(way.split('/')[0] === '..' ? null : way);
  }));
