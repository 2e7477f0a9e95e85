import { expect, test } from 'vitest';
import { repo } from '../../../support/repo.ts';

test('`gate dependents` says that nothing uses a name only when the text agrees', () => {
  const made = repo({
    'cart.ts': 'export const useCart = 1;\nexport const neverUsed = 1;\nexport const size = 1;\n',
    'page.vue': '<template><a :b="useCart" /></template>\n',
    'main.ts': 'run(box.size);\n',
    'index.html': '<script src="/main.ts"></script>\n',
    'story.rb': 'class Story\n  def short_url\n  end\nend\n',
    'show.erb': '<%= story.short_url %>\n',
  });
  const first = (target) => made.gate(['dependents', target]).stdout.split('\n')[0];
  expect(['cart.ts#useCart', 'story.rb#short_url', 'main.ts', 'cart.ts#size', 'cart.ts#neverUsed'].map(first)).toEqual([
    'page.vue:1  useCart  (approximate)',
    'show.erb:1  Story.short_url  (approximate)',
    'index.html:1  main.ts  (approximate)',
    'No use was found, but evidence is missing.',
    'Nothing in this worktree uses it.',
  ]);
});
