import { grouped } from '../../../base/grouped.ts';
import { type ChangedText, lineOfTrail } from '../read/changed-text.ts';
import { readDependencies, registryOf } from '../read/manifests.ts';
import { type Reviewer, remark } from './remark.ts';

const NOT_INSTALLED = /(^|\/)(testdata|_*fixtures?_*)\//;

/** The first number of a version or a range. An upper bound alone says nothing of the version in use. */
const majorOf = (version: string): number => Number(/^(?:[\s^~>=v([]*)(\d+)(?![\da-f]{6})/.exec(version)?.[1]);
const plainVersion = (version: string): string => version.replace(/^[\^~]+(?=\d)/, '');

const isManifest = ({ path }: ChangedText): boolean => registryOf(path) !== undefined && !NOT_INSTALLED.test(path);
/** The package that a manifest itself describes. */
const ownName = ({ after }: ChangedText): string[] =>
  /^[ \t{]*"?name"? ?[:=] ?"([^"]+)"|^module (\S+)/m
    .exec(after ?? '')
    ?.slice(1)
    .filter(Boolean) ?? [];

/** The packages that these manifests use or describe. */
export const packagesIn = (files: ChangedText[]): Set<string> =>
  new Set(
    files
      .filter(isManifest)
      .flatMap((file) => [
        ...ownName(file),
        ...(readDependencies(file.path, file.after) ?? []).map(({ name }) => name),
      ]),
  );

/** A package that no changed manifest had before, or one that goes to a higher major version. */
export const changedPackages: Reviewer = (files) => {
  const manifests = files.filter(isManifest).flatMap((file) => {
    const [old, now] = [file.before, file.after].map((text) => readDependencies(file.path, text));
    return old && now ? [{ file, registry: registryOf(file.path), old, now }] : [];
  });
  const workspace = new Set(manifests.flatMap(({ file }) => ownName(file)));
  const known = grouped(
    manifests.flatMap(({ registry, old }) => old.map((one) => ({ ...one, registry }))),
    ({ registry, name }) => [`${registry} ${name}`],
  );
  const told = new Set<string>();
  return manifests.flatMap(({ file, registry, old, now }) => {
    const own = grouped(old, ({ name }) => [name]);
    return now.flatMap(({ name, version }) => {
      const earlier = own.get(name) ?? known.get(`${registry} ${name}`) ?? [];
      const isUpgrade = earlier.every((one) => majorOf(one.version) < majorOf(version));
      if (!isUpgrade || workspace.has(name) || told.has(`${registry} ${name}`)) return [];
      told.add(`${registry} ${name}`);
      const [line, was, is] = [lineOfTrail(file, name.split(':')), earlier[0]?.version, plainVersion(version)];
      return was === undefined
        ? [remark('new package', file.path, line, `${name} ${is}`.trim())]
        : [remark('major upgrade', file.path, line, `${name} from ${plainVersion(was)} to ${is}`)];
    });
  });
};
