import { expect, test } from 'vitest';
import { HOSTS, installed } from './hosts.ts';

const FILES = { 'src/auth/a.txt': 'a\n', 'src/pay/p.txt': 'p\n', 'db/1.txt': '1\n' };

test.each(Object.entries(HOSTS))("%s: a task's scope holds, and the agent can only tighten it", (_, host) => {
  const app = installed(FILES, ['--mcp']);
  app.gate('scope src --forbid db');
  const { results, opening } = host.session(app, [
    host.shell('gate scope src/auth'),
    host.shell('gate scope --clear'),
    host.shell('echo --clear | xargs gate scope'),
    host.mcp('scope', { paths: ['src'] }),
    host.mcp('scope', { max_files: 5 }),
    host.write(app, 'db/2.txt', '2\n'),
    host.write(app, 'src/auth/b.txt', 'b\n'),
    host.write(app, 'src/pay/q.txt', 'q\n'),
  ]);
  expect(opening).toContain('keep your changes in src; never change db');
  expect(results[0]).toMatch(/editable +src\/auth +from gate scope/);
  for (const refused of results.slice(1, 4)) expect(refused).toContain('only the person can loosen');
  expect(app.json('scope')).toMatchObject({
    editable_paths: ['src/auth'],
    forbidden_areas: ['db'],
    churn_budget: { max_files: 5 },
  });
  expect(app.exists('db/2.txt')).toBe(false);
  expect(app.json('report').scope).toMatchObject({ verdict: 'WARN', out_of_scope: ['src/pay/q.txt'] });
});
