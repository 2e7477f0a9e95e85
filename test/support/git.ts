import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { openProject } from '../../gate/base/repo/project.ts';
import { ruleOnCommand } from '../../gate/flows/guard/command-rules.ts';
import { classify } from '../../gate/parse/shell/classify.ts';
import { openContext } from '../../hooks/context.ts';

/** gate's ruling on each command, worked out in this process with the environment of `app`. */
export function rulings(app, commands) {
  for (const [name, value] of Object.entries<string>(app.env)) vi.stubEnv(name, value);
  try {
    const { root } = app;
    const context = openContext(openProject(root, true), null);
    const surroundings = { cwd: root, root, home: app.env.HOME, hosts: context.hosts.shell, live: true };
    return commands.map((command) => ruleOnCommand(context, classify(command, surroundings)));
  } finally {
    vi.unstubAllEnvs();
  }
}

/**
 * For each `[setup, command]`: gate's ruling, and what `check` prints once the command has really run. After that, the refs
 * and config of `app` and of the bare remotes beside it are put back, and so are its files.
 */
export function trials(app, rows, check) {
  const saved = join(app.base, 'saved.tar');
  const files = 'HEAD,config,packed-refs';
  app.sh(`shopt -s nullglob; for dir in .git ../*.git; do git -C $dir pack-refs --all; done; ls -A .. > ${saved}.list
    cd .. && tar cf ${saved} app/.git/{${files}} *.git/{${files}}`);
  const restore = `cd ${app.root}/..; ls -A | grep -vxFf ${saved}.list | xargs rm -rf
    rm -rf {app/.git,*.git}/refs/*/* app/.git/{worktrees,hooks}; tar xf ${saved}
    cd app; git reset -q --hard; git clean -qffdx`;
  return rows.map(([setup, command]) => {
    if (setup) app.sh(setup);
    const [ruling] = rulings(app, [command]);
    return { ...ruling, seen: app.sh(`(${command}) >/dev/null 2>&1; ${check}; ${restore}`) };
  });
}

/** Makes `app` use the git that GATE_TEST_NEW_GIT names, or skips the test. */
export function useNewGit(app, { skip }) {
  const program = process.env.GATE_TEST_NEW_GIT;
  skip(!program, 'it needs git 2.54 or later: set GATE_TEST_NEW_GIT to the path of one');
  const bin = join(app.base, 'new-git');
  mkdirSync(bin);
  symlinkSync(program, join(bin, 'git'));
  app.env.PATH = `${bin}:${app.env.PATH}`;
  return app;
}
