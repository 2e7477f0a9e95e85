import { foldPath } from './fold-path.ts';

const SCRIPT = ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts'];
const OTHER_SOURCE =
  'py pyi go rs java kt kts scala rb php swift c h cpp hpp cxx hxx cc hh m mm cs fs dart ex exs erl hs ml clj lua pl r zig vue svelte astro sh bash ps1 sql proto graphql'.split(
    ' ',
  );
const PROSE = ['md', 'markdown', 'rst', 'adoc'];
const PROSE_NAMES = ['readme', 'licence', 'license', 'changelog', 'notice', 'authors'];
const TEST =
  /(^|\/)(tests?|__tests__|__mocks__|__snapshots__|spec|e2e|testdata)\/|[._-](test|spec)(-d)?\.\w+$|(^|\/)(test_[^/]*|tests|conftest)\.py$|Tests?\.(java|kt|cs)$/;
const LOCKFILE =
  /(^|\/)((package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|bun\.lockb|go\.(work\.)?sum|Package\.resolved|gradle\.lockfile|(yarn|bun|deno|Cargo|poetry|uv|pdm|Pipfile|Gemfile|composer|mix|pubspec|Podfile|flake)\.lock)$/;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1).toLowerCase();
const extensionOf = (path: string): string =>
  nameOf(path).includes('.') ? path.slice(path.lastIndexOf('.') + 1).toLowerCase() : '';

/** TypeScript or JavaScript. */
export const isScript = (path: string): boolean => SCRIPT.includes(extensionOf(path));
/** Markup with a script in it. */
export const isComponent = (path: string): boolean => ['vue', 'svelte', 'astro'].includes(extensionOf(path));
export const isSource = (path: string): boolean => isScript(path) || OTHER_SOURCE.includes(extensionOf(path));
export const isJson = (path: string): boolean => ['json', 'jsonc'].includes(extensionOf(path));
export const isYaml = (path: string): boolean => ['yaml', 'yml'].includes(extensionOf(path));
export const isToml = (path: string): boolean => extensionOf(path) === 'toml';
export const isProse = (path: string): boolean =>
  PROSE.includes(extensionOf(path)) || PROSE_NAMES.some((name) => [name, `${name}.txt`].includes(nameOf(path)));
export const isTest = (path: string): boolean => TEST.test(path);
export const isLockfile = (path: string): boolean => LOCKFILE.test(path);
export const isMigration = (path: string): boolean => /(^|\/)(migrations?|migrate)\//i.test(path);

/** A file that by its name holds keys or credentials. Templates of such files hold none. */
export function isSecretFile(path: string): boolean {
  const name = nameOf(foldPath(path));
  const secret = /^\.env(\.|$)|\.(pem|key|p12|pfx)$|^id_(rsa|dsa|ecdsa|ed25519)$|^\.netrc$/.test(name);
  return secret && !isScript(name) && !/\.(example|sample|template|dist|defaults|schema)(\.|$)/.test(name);
}

const MANIFEST =
  /(^|\/)((package|composer|deno)\.json|pnpm-workspace\.yaml|(Cargo|pyproject)\.toml|go\.(mod|work)|Gemfile|P(ip|od)file|requirements[^/]*\.txt|packages\.config|[^/]*\.(cs|fs)proj|\.pnp\.[^/]*)$/;
const PACKAGES = /(^|\/)(node_modules|vendor|\.yarn|\.?venv|Pods|[^/]*\.egg-info)\//;

export const isManifest = (path: string): boolean => MANIFEST.test(path);

/** What a package manager writes when it installs or removes a package. */
export const isInstallersFile = (path: string): boolean => isLockfile(path) || isManifest(path) || PACKAGES.test(path);
