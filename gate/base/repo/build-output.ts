import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { cached } from '../memo.ts';
import { readText } from '../state/disk.ts';
import { entriesOf } from './walk.ts';

/** Names that no person gives to their own work. */
const MARKED = /(^|[\\/])(node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.DS_Store)$|\.(pyc|tsbuildinfo)$/;
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

/** Each manifest, and what its tools usually put beside it. */
const USUAL: [manifest: RegExp, output: RegExp][] = [
  [
    /^package\.json$/,
    /^(dist|build|coverage|storybook-static|\.(cache|next|nuxt|nx|output|turbo|angular|astro|svelte-kit|parcel-cache|eslintcache))$/,
  ],
  [/^next\.config\./, /^out$/],
  [/^(pyproject\.toml|setup\.(py|cfg)|tox\.ini)$/, /^(dist|build|htmlcov|\.(tox|nox|coverage)|.*\.egg-info)$/],
  [/^(Cargo\.toml|pom\.xml|build\.sbt)$/, /^target$/],
  [/^(build|settings)\.gradle(\.kts)?$/, /^(build|\.gradle)$/],
  [/^(go\.mod|composer\.json)$/, /^vendor$/],
  [/\.(cs|fs|vb)proj$/, /^(bin|obj)$/],
  [/^(CMakeLists\.txt|meson\.build)$/, /^(build|cmake-build-.*)$/],
  [/^mix\.exs$/, /^(_build|deps)$/],
  [/^pubspec\.yaml$/, /^(build|\.dart_tool)$/],
  [/^Podfile$/, /^Pods$/],
  [/^Package\.swift$/, /^\.build$/],
  [/^\.terraform\.lock\.hcl$/, /^\.terraform$/],
];

export const hasOutputName = (path: string): boolean => MARKED.test(path);

/** Whether the file or folder says of itself that a tool made it. */
export const isMarkedAsOutput = (absolute: string): boolean =>
  hasOutputName(absolute) || MARKERS.some((marker) => existsSync(join(absolute, marker)));

function isConfigured(absolute: string, siblings: string[]): boolean {
  return siblings
    .filter((name) => /^tsconfig.*\.json$/.test(name))
    .some((name) => {
      const folder = /"outDir"\s*:\s*"([^"]+)"/.exec(readText(join(dirname(absolute), name)) ?? '')?.[1];
      return folder !== undefined && resolve(dirname(absolute), folder) === absolute;
    });
}

/** Makes the test of whether a file or folder that git ignores is one that a build makes again. It takes evidence, not a name. */
export function buildOutputTest(): (absolute: string) => boolean {
  const listings = new Map<string, string[]>();
  return (absolute) => {
    if (isMarkedAsOutput(absolute)) return true;
    const [folder, name] = [dirname(absolute), basename(absolute)];
    const siblings = cached(listings, folder, () =>
      entriesOf(folder).flatMap((entry) => (entry.isFolder ? [] : entry.name)),
    );
    const isUsual = ([manifest, output]: (typeof USUAL)[number]): boolean =>
      output.test(name) && siblings.some((sibling) => manifest.test(sibling));
    return USUAL.some(isUsual) || isConfigured(absolute, siblings);
  };
}

const OUTPUT_NAMES =
  /(^|\/)(node_modules|dist|build|out|target|coverage|vendor|bin|obj|tmp|venv|__pycache__|\.(venv|cache|next|nuxt|output|turbo|svelte-kit|parcel-cache|gradle|tox|pytest_cache|mypy_cache|ruff_cache)|[^/]*\.egg-info)(\/|$)|\.(pyc|o|class|log|tsbuildinfo)$/;

/** Whether a path is named like a tool's output. That can spare the person a question, but never a file its copy. */
export const looksLikeOutput = (path: string): boolean => OUTPUT_NAMES.test(path);
