import { isRecord, recordOf } from '../../../base/text/json.ts';
import { readData, scalarText } from './data.ts';

/** A package from outside the repository, and the version or range that is asked for. */
export interface Dependency {
  name: string;
  version: string;
}

type ManifestReader = (text: string, data: Record<string, unknown>) => Dependency[];

const LOCAL = /^(workspace|file|link|portal|catalog):|^\.{0,2}\//;

/** A table of names, each with a version or with a table that has one. */
function inTable(table: unknown): Dependency[] {
  return Object.entries(recordOf(table)).flatMap(([name, spec]) => {
    const { version, git, path, workspace, sdk } = recordOf(spec);
    const text = scalarText(isRecord(spec) ? (version ?? git) : spec);
    return path || workspace || sdk || LOCAL.test(text) ? [] : [{ name, version: text }];
  });
}

/** The tables under any key that fits, however deep. */
const under = (data: unknown, key: RegExp): unknown[] =>
  Object.entries(recordOf(data)).flatMap(([name, inner]) => (key.test(name) ? [inner] : under(inner, key)));

/** A requirement as pip and conda take it. Python's names differ in nothing but their letters and digits. */
function requirement(line: unknown): Dependency[] {
  const [, name, version = ''] =
    /^([A-Za-z][\w.-]*)(?:\[.*?\])?\s*((?:[<>=!~(@][^;#\\]*)?)(?:[;#\\].*)?$/.exec(scalarText(line).trim()) ?? [];
  return name ? [{ name: name.toLowerCase().replace(/[_.]/g, '-'), version: version.trim().replace(/^==/, '') }] : [];
}

function inPython(value: unknown): Dependency[] {
  if (Array.isArray(value)) return value.flatMap((item) => (isRecord(item) ? inPython(item.pip) : requirement(item)));
  const groups = Object.values(recordOf(value)).filter(Array.isArray);
  const named = inTable(value).flatMap(({ name, version }) => requirement(name).map((one) => ({ ...one, version })));
  return (groups.length > 0 ? groups.flatMap(inPython) : named).filter(({ name }) => name !== 'python');
}

const matching =
  (pattern: RegExp): ManifestReader =>
  (text) =>
    [...text.matchAll(pattern)].map(({ groups = {} }) => ({ name: groups.name ?? '', version: groups.version ?? '' }));

function inMaven(text: string): Dependency[] {
  const field = (block: string, tag: string): string =>
    new RegExp(`<${tag.replace(/\W/g, '\\$&')}>\\s*([^<]*?)\\s*<`).exec(block)?.[1] ?? '';
  const blocks = text.replace(/<!--[\s\S]*?(-->|$)/g, '').match(/<dependency>[\s\S]*?(<\/dependency>|$)/g) ?? [];
  return blocks
    .filter((block) => !/\$\{project\./.test(block))
    .map((block) => ({
      name: `${field(block, 'groupId')}:${field(block, 'artifactId')}`,
      version: field(block, 'version').replace(/^\$\{(.*)\}$/, (_, property: string) => field(text, property)),
    }));
}

function inGradleCatalog(_: string, { libraries, versions }: Record<string, unknown>): Dependency[] {
  return Object.values(recordOf(libraries)).map((spec) => {
    const { module, group, name, version } = recordOf(spec);
    const [owner, artifact, inline] = String(isRecord(spec) ? (module ?? `${group}:${name}`) : spec).split(':');
    const given = inline ?? recordOf(versions)[String(recordOf(version).ref)] ?? version;
    return { name: `${owner}:${artifact}`, version: typeof given === 'string' ? given : '' };
  });
}

const inPackageJson: ManifestReader = (_, data) =>
  [data.dependencies, data.devDependencies, data.optionalDependencies, data.catalog, recordOf(data.workspaces).catalog]
    .concat(Object.values(recordOf(data.catalogs)))
    .flatMap(inTable);

/** Each kind of manifest, the registry that its names belong to, and how to read it. */
const MANIFESTS: [file: RegExp, registry: string, ManifestReader][] = [
  [/^(package\.json|pnpm-workspace\.yaml)$/, 'npm', inPackageJson],
  [/^deno\.jsonc?$/, 'npm', matching(/"(?:npm|jsr):(?<name>@?[^@"]+)(?:@(?<version>[^"/]*))?/g)],
  [
    /^composer\.json$/,
    'packagist',
    (_, data) => [data.require, data['require-dev']].flatMap(inTable).filter(({ name }) => name.includes('/')),
  ],
  [
    /^(pyproject\.toml|Pipfile|environment\.ya?ml)$/,
    'pypi',
    (_, data) => under(data, /^((optional-|dev-)?dependencies|dependency-groups|(dev-)?packages)$/).flatMap(inPython),
  ],
  [
    /^[\w-]*requirements[\w.-]*\.(txt|in)$/,
    'pypi',
    // A compiled list is a lockfile.
    (text) => (/^[ \t]*# via\b/m.test(text) ? [] : text.split('\n').flatMap(requirement)),
  ],
  [
    /^setup\.(py|cfg)$/,
    'pypi',
    (text) =>
      (/install_requires\s*=\s*(\[[\s\S]*?\]\s*[,)]|(?:\n?[ \t]*\S.*)(?:\n[ \t]+\S.*)*)/.exec(text)?.[1] ?? '')
        .split(/["'\n]/)
        .flatMap(requirement),
  ],
  [/^Cargo\.toml$/, 'crates', (_, data) => under(data, /^(dev-|build-)?dependencies$/).flatMap(inTable)],
  [
    /^go\.mod$/,
    'go',
    matching(/^(?:require |\t)(?<name>[\w-]+\.\S+?)(?:[/.]v\d+)? (?<version>v\S+)[ \t\r]*(?:\/\/(?! indirect).*)?$/gm),
  ],
  [
    /^(Gemfile|Podfile|.*\.gemspec)$/,
    'gems',
    matching(
      /^[ \t]*(?:gem|pod|\w+\.add_\w*dependency)[ (]+["'](?<name>[^"']+)["'](?!.*\bpath\b)(?:, *["'](?<version>[^"']*))?/gm,
    ),
  ],
  [/^pom\.xml$/, 'maven', inMaven],
  [
    /^build\.gradle(\.kts)?$/,
    'maven',
    matching(/^[ \t]*\w+[ (]+(?:platform\()?["'](?<name>[\w.-]+:[\w.-]+)(?::(?<version>[^"':]*))?["':]/gm),
  ],
  [/\.versions\.toml$/, 'maven', inGradleCatalog],
  [
    /\.((cs|fs|vb)proj|props)$/,
    'nuget',
    matching(/^[ \t]*<Package(?:Reference|Version) +Include="(?<name>[^"]+)"(?:\s+Version="(?<version>[^"]*))?/gm),
  ],
  [/^pubspec\.yaml$/, 'pub', (_, data) => [data.dependencies, data.dev_dependencies].flatMap(inTable)],
  [/^mix\.exs$/, 'hex', matching(/^[^#\n]*?\{:(?<name>\w+), *"(?<version>[~>=\d][^"]*)"/gm)],
  [
    /^Package\.swift$/,
    'swift',
    matching(/^[ \t]*\.package\([^)]*?url: *"[^"]*?(?<name>[^/"]+\/[^/"]+?)(?:\.git)?"[^")]*(?:"(?<version>[^"]*))?/gm),
  ],
];

const manifestOf = (path: string) => MANIFESTS.find(([file]) => file.test(path.slice(path.lastIndexOf('/') + 1)));

export const registryOf = (path: string): string | undefined => manifestOf(path)?.[1];

/** What a manifest asks for, or undefined if it does not parse. */
export function readDependencies(path: string, text: string | null): Dependency[] | undefined {
  const data = /\.(jsonc?|toml|ya?ml)$|Pipfile$/.test(path) ? readData(path, text) : {};
  return data === undefined ? undefined : manifestOf(path)?.[2](text ?? '', recordOf(data));
}
