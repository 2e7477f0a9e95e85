import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseLine } from './steps.mjs';

function emptyBut(folder, ...kept) {
  for (const name of readdirSync(folder))
    if (!kept.includes(name)) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 3 });
}

/**
 * A session's transcript and base, in `folder`. The recorded home and temp folders are renamed to lie in it too.
 * Every git command here is the benchmark's own: none comes from the transcript.
 */
export function checkOut(bench, source, { repo, commit, path, base }, folder) {
  const git = (cwd, ...args) => bench.must(cwd, ['git', '-c', 'core.hooksPath=/dev/null', ...args]).trim();
  const home = join(folder, 'home');
  const lines = git(source, 'show', `${commit}:${path}`)
    .replace(/(?<=[^\w.}-]|\\[nt])\/(?:(?:Users|home)\/[\w-]+|(?:private\/)?(tmp)(?=\/))/g, (_, temp) =>
      temp ? join(folder, 'tmp') : home,
    )
    .split('\n');
  const first = lines
    .slice(0, 50)
    .map(parseLine)
    .find((record) => (record?.payload ?? record)?.cwd);
  const { cwd: root, id } = first.payload ?? first;
  if (!resolve(root).startsWith(`${home}/`)) throw new Error(`${repo} ${path} did not start in a home folder`);

  // A base that was never pushed is replaced by the last commit before the session.
  const exact = bench.run(source, ['git', 'cat-file', '-e', base]).status === 0;
  const start = exact ? base : git(source, 'rev-list', '-1', '--first-parent', `--before=${first.timestamp}`, 'HEAD');
  // The files of the repository's last session are used again, so that git and gate's index read only what differs.
  const spare = join(bench.base, repo.replace('/', '+'));
  mkdirSync(root, { recursive: true });
  if (existsSync(spare)) renameSync(spare, root);
  mkdirSync(join(folder, 'tmp'));
  writeFileSync(join(home, '.gitconfig'), readFileSync(join(bench.env.HOME, '.gitconfig')));
  git(root, 'init', '-q', '-b', 'main');
  const objects = resolve(source, git(source, 'rev-parse', '--git-path', 'objects'));
  writeFileSync(join(root, '.git/objects/info/alternates'), objects);
  git(root, 'update-ref', 'HEAD', start);
  git(root, 'read-tree', '--reset', start);
  git(root, 'clean', '-qffdx');
  // A partial clone lacks its largest files, which are then left out.
  if (bench.run(root, ['git', 'checkout-index', '-afu']).status !== 0) git(root, 'commit', '-qam', 'Base');
  git(root, 'remote', 'add', 'origin', `https://github.com/${repo}.git`);
  git(root, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  git(root, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');

  const holds = (absolute) => resolve(absolute).startsWith(`${folder}/`);
  /** Makes a folder that the session works in. One that is named as a worktree of the project becomes one. */
  function enter(cwd) {
    if (!holds(cwd) || existsSync(cwd)) return;
    const worktree = cwd.startsWith(root) && /^[._]+worktrees\/[^/]+/.exec(cwd.slice(root.length))?.[0];
    if (worktree && !existsSync(root + worktree)) git(root, 'worktree', 'add', '-q', '--detach', root + worktree);
    mkdirSync(cwd, { recursive: true });
  }
  return {
    ...{ lines, root, home, exact, id: id ?? first.sessionId },
    switchTo: (branch) => bench.run(root, ['git', 'checkout', '-q', '-B', branch]),
    enter,
    close() {
      emptyBut(join(root, '.git'), 'index', 'gate');
      emptyBut(join(root, '.git', 'gate'), 'index');
      renameSync(root, spare);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
    /** Null deletes the file. */
    write(absolute, bytes) {
      if (!holds(absolute)) return;
      if (bytes === null) return rmSync(absolute, { force: true });
      mkdirSync(dirname(absolute), { recursive: true });
      writeFileSync(absolute, bytes);
    },
    /** Stands in for a plain `rm` of files, a new worktree, a commit or a push that a command made. */
    follow(command, cwd, output) {
      const made = /\bgit worktree add .*?([\w./-]*worktrees\/[\w.-]+)/.exec(command)?.[1];
      for (const name of /^rm ([\w./ -]+)$/.exec(output === '' ? command : '')?.[1].split(' ') ?? []) {
        const file = resolve(cwd, name);
        if (holds(file) && lstatSync(file, { throwIfNoEntry: false })?.isFile()) rmSync(file);
      }
      if (made && !/^fatal/m.test(output)) enter(resolve(cwd, made));
      if (!`${cwd}/`.startsWith(`${root}/`)) return;
      if (/\bgit commit\b/.test(command) && /^\[\S+ [0-9a-f]{7,}\] /m.test(output)) {
        git(root, 'add', '-A');
        git(root, 'commit', '-q', '--allow-empty', '-m', 'Recorded commit');
      }
      const pushed = /\bgit push\b/.test(command) && /^ [ *+] .* -> (\w[\w./-]*)/m.exec(output)?.[1];
      if (pushed) bench.run(root, ['git', 'update-ref', `refs/remotes/origin/${pushed}`, 'HEAD']);
    },
  };
}
