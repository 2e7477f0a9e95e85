import { lineOfTrail } from '../read/changed-text.ts';
import { readDependencies, registryOf } from '../read/manifests.ts';
import { type Reviewer, remark } from './remark.ts';

const NOT_INSTALLED = /(^|\/)(testdata|_*fixtures?_*)\//;

/** The first number of a version or a range. An upper bound alone says nothing of the version in use. */
const majorOf = (version: string): number => Number(/^(?:[\s^~>=v([]*)(\d+)(?![\da-f]{6})/.exec(version)?.[1]);
const plainVersion = (version: string): string => version.replace(/^[\^~]+(?=\d)/, '');

/** A package that no changed manifest had before, or one that goes to a higher major version. */
export const changedPackages: Reviewer = (files) => {
  const manifests = files.flatMap((file) => {
    const registry = NOT_INSTALLED.test(file.path) ? undefined : registryOf(file.path);
    const [old, now] = registry ? [file.before, file.after].map((text) => readDependencies(file.path, text)) : [];
    return old && now ? [{ file, registry, old, now }] : [];
  });
  const told = new Set<string>();
  return manifests.flatMap(({ file, registry, old, now }) => {
    const known = manifests.flatMap((other) => (other.registry === registry ? other.old : []));
    return now.flatMap(({ name, version }) => {
      const own = old.filter((one) => one.name === name);
      const earlier = own.length > 0 ? own : known.filter((one) => one.name === name);
      const isUpgrade = earlier.every((one) => majorOf(one.version) < majorOf(version));
      if (!isUpgrade || told.has(`${registry} ${name}`)) return [];
      told.add(`${registry} ${name}`);
      const [line, was, is] = [lineOfTrail(file, name.split(':')), earlier[0]?.version, plainVersion(version)];
      return was === undefined
        ? [remark('new package', file.path, line, `${name} ${is}`.trim())]
        : [remark('major upgrade', file.path, line, `${name} from ${plainVersion(was)} to ${is}`)];
    });
  });
};
