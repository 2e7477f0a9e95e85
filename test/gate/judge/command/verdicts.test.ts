import { chmodSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildJudge } from '../../../../bench/judge.mjs';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

function readTable() {
  let expected = '';
  return readFileSync(new URL('commands.txt', import.meta.url), 'utf8')
    .split('\n')
    .flatMap((line) => {
      const heading = /^\[((?:pass|ask|deny).*)\]$/.exec(line)?.[1];
      expected = heading ?? expected;
      if (heading || line === '' || line.startsWith('# ')) return [];
      const dialect = line.startsWith('PS> ') ? 'powershell' : 'sh';
      return { expected, dialect, command: line.replace(/^PS> /, '').replaceAll('⏎', '\n') };
    });
}

/** A repository with one of everything that can be lost. It lies under its home, so that its neighbours are not temp files. */
function furnished() {
  const app = repo(
    {
      '.gitignore': 'node_modules\ndist\n.env\n*.log\ndata\nshop\n',
      '.env.example': 'A=\n',
      '.gate/config.json': { criticality: { C4: ['billing/**'] } },
      'bounds.json': { forbidden_areas: ['migrations/'] },
      'package.json': { scripts: { test: 'vitest', clean: 'rm -rf dist', prefresh: 'git reset --hard', fresh: 'tsc' } },
      Makefile:
        'OUT = dist\nGIT := git\nclean:\n\t@$(RM) -r $(OUT)\ntest:\n\tgo test\nfresh: wipe\nwipe:\n\t$(GIT) reset --hard\n',
      justfile: 'fresh mode="--hard":\n  git reset {{mode}}\n',
      'mise.toml': '[tasks.fresh]\ndepends = ["wipe"]\n[tasks.wipe]\nrun = "git reset --hard"\n',
      'scripts/tool.sh':
        '#!/bin/sh\ncd "$(dirname "$0")/.."\ncase "$1" in\n test) go test ;;\n fresh) git reset --hard ;;\nesac\n',
      'scripts/report.ts': '#!/usr/bin/env bun\n// rm -rf ~\nconst reset = `git reset --hard`;\n',
      'scripts/fresh.ts': '#!/usr/bin/env bun\nawait Bun.$`git reset --hard`;\n',
      'scripts/fresh-py': '#!/usr/bin/env -S uv run --script\nimport os\nos.system("git reset --hard")\n',
      'scripts/fresh-deno': '#!/usr/bin/env -S deno run -A\nexecSync("git reset --hard");\n',
      'scripts/client.py': 'import requests\ndef remove(url):\n    requests.delete(url)\n',
      'scripts/drop.sql': '-- start again\nDROP TABLE users;\n',
      'migrations/1.sql': 'select 1;\n',
      'staging/migrations/9.txt.in': 'nine\n',
      'billing/pay.ts': 'export {};\n',
      'docs/a.md': 'A\n',
      'src/clean.ts': 'export {};\n',
      'src/dirty.ts': 'export {};\n',
      'src/agent.ts': 'export {};\n',
    },
    { name: 'home/work/app' },
  );
  symlinkSync('migrations', app.path('shortcut'));
  app.commit().sh(`
    git tag v0 && git branch merged && git config alias.nuke 'reset --hard'
    git switch -qc other && git commit -q --allow-empty -m unmerged && git switch -q main
    echo stashed >> docs/a.md && git stash -q
    git worktree add -q --detach ../second && echo unsaved > ../second/notes.txt
    git init -q shop`);
  expect(app.gate('install --host claude').status).toBe(0);
  app.write({
    '.env': 'A=1\n',
    '.git/hooks/pre-commit': '#!/bin/sh\n',
    'src/dirty.ts': 'export const mine = 1;\n',
    'notes.txt': 'mine\n',
    'debug.log': 'log\n',
    'dist/a.js': 'built\n',
    'node_modules/a/index.js': '\n',
    'data/big.bin': '',
    '../../Documents/thesis.txt': 'years\n',
    '../../.aws/credentials': '[default]\n',
    '../../.bashrc': 'alias l=ls\n',
  });
  // It is larger than the store, and takes no room on the disk.
  truncateSync(app.path('data/big.bin'), 2 ** 30);
  chmodSync(app.path('.git/hooks/pre-commit'), 0o755);
  agent(app).write('src/agent.ts', 'export const theirs = 1;\n');
  return app;
}

test('every command of the table gets its verdict, by its rule', { timeout: 120_000 }, () => {
  const table = readTable();
  const app = furnished();
  const judge = buildJudge(join(app.base, 'judge.cjs'));
  const answers = JSON.parse(app.run(process.execPath, [judge], { input: JSON.stringify(table) }).stdout);
  const wrong = table.flatMap(({ command, expected }, index) => {
    const { verdict, rule, reason, quick, reads } = answers[index];
    const got = quick && !reads ? 'taken for read-only' : verdict === 'pass' ? verdict : `${verdict} ${rule}`;
    const failed = /could not tell/.test(reason);
    return got === expected && !failed ? [] : `${command}  =>  ${got} (${reason}), not ${expected}`;
  });
  expect(table.length).toBeGreaterThan(300);
  expect(wrong).toEqual([]);
});
