import { InputError } from '../../base/errors/errors.ts';
import { decodeText } from '../../base/text/decode.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { Bounds, Config, Policy, PolicyTexts } from '../../record/model/policy.ts';
import { BOUNDS_PATHS, onBranch, parseBounds, toleratesMore } from '../../record/policy/bounds.ts';
import { CONFIG_PATH } from '../../record/policy/config.ts';
import { boundsOf, configOf, withFile } from '../../record/policy/files.ts';
import { boundsWays, loosening, uncovered } from '../../record/policy/loosening.ts';
import type { ChangeSet, FileVersions } from './change-set.ts';

/** A bounds file that was named on the command line. */
export interface NamedBounds {
  /** Relative to the repository, if it lies inside. */
  path: string;
  text: string;
}

interface Judged<T> {
  rules: T;
  findings: Finding[];
}

const withSide = (texts: PolicyTexts, versions: FileVersions[], side: 'before' | 'after'): PolicyTexts =>
  versions.reduce((all, version) => withFile(all, version.path, version[side]), texts);

/** The base's rules. A change that mends an unreadable file is judged by the mended one, and is no PASS. */
function fromBase<T>(base: () => T, current: T): Judged<T> {
  try {
    return { rules: base(), findings: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { rules: current, findings: [finding('cannot be read', `before the change, ${error.message}`)] };
  }
}

const touched = ({ files }: ChangeSet, paths: string[]): ChangeSet['files'] =>
  files.filter(({ path }) => paths.includes(path));

const changedBounds = (path: string): Finding =>
  finding('bounds changed', `${path} is itself part of the change`, { path });

/** A branch may bring bounds of its own, if all that they do is name its editable paths and its budget. */
function ownBounds(
  changes: ChangeSet,
  base: Bounds | null,
  own: Bounds | null,
  branch: string | null,
): Judged<Bounds> | undefined {
  if (!changes.isBranch || !base || !own || touched(changes, [own.file]).length === 0) return undefined;
  const [before, after] = [onBranch(base, branch), onBranch(own, branch)];
  const dropsPaths = before.editable.length > 0 && after.editable.length === 0;
  if (dropsPaths || toleratesMore(base, own) || uncovered(base.forbidden, own.forbidden).length > 0) return undefined;
  const ways = boundsWays(before, { ...after, branch: before.branch });
  const text = `the change is judged by its own ${own.file}${ways.length > 0 ? `, which ${ways.join('; ')}` : ''}`;
  return { rules: own, findings: [finding('own bounds', text, { path: own.file })] };
}

function judgeNamed(changes: ChangeSet, { path, text }: NamedBounds, branch: string | null): Judged<Bounds | null> {
  const current = parseBounds(text, path);
  const changed = touched(changes, [path, ...BOUNDS_PATHS]).filter(({ change }) => change !== 'created');
  const before = changed.some((file) => file.path === path) && changes.versions([path], true)[0]?.before;
  const { rules, findings } = fromBase(() => (before ? parseBounds(decodeText(before), path) : current), current);
  const own =
    findings.length === 0 && changed.length === 1 && before ? ownBounds(changes, rules, current, branch) : undefined;
  return own ?? { rules, findings: [...changed.map((file) => changedBounds(file.path)), ...findings] };
}

/** Otherwise a change cannot choose the bounds that judge it. It may only set some where there were none. */
export function boundsFor(
  policy: Policy,
  changes: ChangeSet,
  branch: string | null,
  named?: NamedBounds,
): Judged<Bounds | null> {
  if (named) return judgeNamed(changes, named, branch);
  const changed = touched(changes, BOUNDS_PATHS);
  const versions = changes.versions(
    changed.map(({ path }) => path),
    true,
  );
  const base = withSide(policy.texts, versions, 'before');
  const hadBounds = BOUNDS_PATHS.some((path) => path in base) || changed.some(({ change }) => change !== 'created');
  const loosened = policy.unapproved.filter(({ path }) => path !== CONFIG_PATH);
  const blocked = new Set([...(hadBounds ? changed : []), ...loosened].map(({ path }) => path));
  const current = boundsOf(policy.texts);
  const { rules, findings } = hadBounds
    ? fromBase(() => boundsOf(base), current)
    : { rules: current ?? boundsOf(withSide(base, versions, 'after')), findings: [] };
  const mayBeOwn = hadBounds && changed.length > 0 && loosened.length + findings.length === 0;
  const own = mayBeOwn ? ownBounds(changes, rules, boundsOf(withSide(base, versions, 'after')), branch) : undefined;
  return own ?? { rules, findings: [...[...blocked].map(changedBounds), ...findings] };
}

/** Nor can a commit or a diff excuse itself through the config, such as by calling its files generated. */
export function configFor(policy: Policy, changes: ChangeSet): Judged<Config> {
  const loosens = (ways: string[]): Finding[] =>
    ways.length > 0
      ? [
          finding('config changed', `${CONFIG_PATH} ${ways.join('; ')}; this is not applied`, {
            path: CONFIG_PATH,
          }),
        ]
      : [];
  if (changes.configStands || touched(changes, [CONFIG_PATH]).length === 0)
    return {
      rules: policy.config,
      findings: loosens(policy.unapproved.find(({ path }) => path === CONFIG_PATH)?.ways ?? []),
    };
  const versions = changes.versions([CONFIG_PATH], true);
  if (versions.length === 0)
    return { rules: policy.config, findings: loosens(['may be loosened, which only a checkout can tell']) };
  const [before, after] = [withSide({}, versions, 'before'), withSide({}, versions, 'after')];
  const { rules, findings } = fromBase(() => configOf(before), policy.config);
  return { rules, findings: findings.length > 0 ? findings : loosens(loosening(before, after)) };
}
