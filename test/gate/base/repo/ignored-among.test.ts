import { expect, test } from 'vitest';
import { ignoredAmong } from '../../../../gate/base/repo/git/files.ts';
import { repo } from '../../../support/repo.ts';

test.for([0, 200])('what is tracked is not ignored, when asked about with %i other paths', (count) => {
  const app = repo({ 'kept.log': '', 'out/kept.txt': '' }).commit({ '.gitignore': '*.log\nout/\ndist/\n' });
  const others = Array.from({ length: count }, (_, index) => `src/${index}.ts`);
  const paths = ['kept.log', 'new.log', 'out', 'out/kept.txt', 'out/new.txt', 'dist/', ...others];
  expect([...ignoredAmong(app.root, paths)]).toEqual(['new.log', 'out/new.txt', 'dist/']);
});
