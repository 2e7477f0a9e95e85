import { posix } from 'node:path';
import { isSource, isTest } from '../../base/repo/file-kind.ts';
import { checksFor, kindsOfCommand, type RepositoryCheck } from '../../judge/checks/repository-checks.ts';
import { toolchainOfCommand, toolchainOfFile } from '../../judge/runs/toolchains.ts';
import type { Surroundings } from '../../parse/shell/core/effect.ts';
import { isAside, type ProposedLine } from './proposal.ts';

/** A configured check is required after every change, so it must bear on this share of the source. */
const MIN_SHARE = 0.2;

/** It would never end, or would change the files that it checks. */
const isUnfit = ({ command, body = '' }: RepositoryCheck): boolean =>
  /\s--(watch(All)?|fix|write)(?![\w=-])/.test(`${command} ${body}`);

/** A required check counts only as it is spelt, and a Python project's tools are run through its own manager. */
function asTyped({ command, toolchain, source }: RepositoryCheck, files: string[]): string {
  const isLockedBy = (tool: string): boolean =>
    ['.', posix.dirname(source)].some((folder) => files.includes(posix.join(folder, `${tool}.lock`)));
  const manager = toolchain === 'python' && ['uv', 'poetry'].find(isLockedBy);
  return manager ? command.replace(/(^|&& )(?=pytest|mypy|pyright|ruff|flake8)/, `$1${manager} run `) : command;
}

/** The checks to require. `configured` are those that already are, and `history` has each recent commit's paths. */
export function proposeChecks(
  surroundings: Surroundings,
  files: string[],
  configured: string[],
  history: string[][],
): ProposedLine[] {
  const source = files.filter((file) => toolchainOfFile(file) && !isAside(file) && !isTest(file));
  const isMain = ({ toolchain, command, source: from }: RepositoryCheck): boolean => {
    const folder = command.startsWith('cd ') ? `${posix.dirname(from)}/` : '';
    const own = source.filter((file) => file.startsWith(folder) && (!toolchain || toolchainOfFile(file) === toolchain));
    return own.length >= MIN_SHARE * source.length;
  };
  // With no source of a known toolchain, an empty name stands for any file at the root.
  const found = checksFor(surroundings, source.length > 0 ? source : ['']).filter(
    (check) => isMain(check) && !isUnfit(check),
  );
  const telling = found.filter(({ kind }) => kind !== 'build' && kind !== 'format');
  const isConfigured = ({ command, kind, toolchain }: RepositoryCheck): boolean =>
    configured.some(
      (other) =>
        other === command ||
        (kindsOfCommand(other, surroundings).includes(kind) &&
          (!toolchain || (toolchainOfCommand(other.replace(/^cd .*?&& /, '')) ?? toolchain) === toolchain)),
    );
  const commits = history.filter((paths) => paths.some(isSource)).length;
  return (telling.length > 0 ? telling : found)
    .map((check) => ({ ...check, command: asTyped(check, files) }))
    .filter((check) => !isConfigured(check))
    .map(({ command, source: from }) => ({ group: 'checks', value: command, source: from, commits }));
}
