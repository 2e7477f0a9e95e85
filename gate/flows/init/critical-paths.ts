import { posix } from 'node:path';
import { isProse, isSource, isTest, isYaml } from '../../base/repo/file-kind.ts';
import { foldersAbove, isAside, type Suggestion } from './proposal.ts';

/** A kind of path where a mistake costs more. */
interface CriticalKind {
  name: string;
  /** Where it starts. A C4 that would ask too often becomes C3. */
  stage: 'C3' | 'C4';
  /** Whether a folder is one, by its path and the files below it. */
  folder(path: string, below: string[]): boolean;
  file(path: string): boolean;
}

const mostly = (files: string[], fits: (file: string) => boolean): boolean =>
  2 * files.filter(fits).length >= files.length;
const isStep = (file: string): boolean => /(^|\/)([Vvm]?_?\d{3,}|\d+[_-]|V\d+[_.]|Version\d)|\.sql$/.test(file);
const isProvisioning = (file: string): boolean =>
  /\.(tf|tfvars|hcl|bicep|tpl|j2|nix|sh)$|(^|\/)(Dockerfile|cdk\.json)/.test(file) || isYaml(file);

/** Code in a folder or a file that is named for the subject. */
function codeAbout(name: string, words: string): CriticalKind {
  const folder = new RegExp(`(^|/)\\(?(${words})\\)?/$`, 'i');
  const file = new RegExp(
    `(^|/)(${words})([._-]?(service|controller|middleware|guard|handler|config)s?)?\\.\\w+$`,
    'i',
  );
  // Screens and their wording only show what other code decides.
  const isCode = (path: string): boolean =>
    isSource(path) && !/\.([jt]sx|vue|svelte|astro|blade\.php)$|(^|\/)(lang|locales?|i18n|translations)\//.test(path);
  return {
    name,
    stage: 'C3',
    folder: (path, below) => folder.test(path) && mostly(below, (name) => isCode(path + name)),
    file: (path) => file.test(path) && isCode(path),
  };
}

const criticalKinds = (): CriticalKind[] => [
  {
    name: 'migrations',
    stage: 'C4',
    folder: (path, below) =>
      /(^|\/)(alembic|migrations)\/versions\/$/.test(path) ||
      (/(^|\/)(migrations?|migrate|drizzle|db\/changelog)\/$/i.test(path) && mostly(below, isStep)),
    file: () => false,
  },
  {
    name: 'CI',
    stage: 'C4',
    folder: (path) =>
      /^(\.(github|gitea|forgejo)\/(workflows|actions)|\.(circleci|buildkite|woodpecker))\/$/.test(path),
    file: (path) =>
      /^(\.(gitlab-ci|travis|drone|woodpecker)\.ya?ml|(azure|bitbucket)-pipelines\.ya?ml|Jenkinsfile)$/.test(path),
  },
  {
    name: 'infrastructure',
    stage: 'C4',
    // `infrastructure/` is also a layer of an application, and `charts/` may draw them.
    folder: (path, below) =>
      below.some((file) => /^([^/]*\.tf|(Chart|Pulumi)\.yaml|cdk\.json)$/.test(file)) ||
      (/(^|\/)(terraform|iac|infra(structure)?|k8s|kubernetes|helm|charts|deploy(ments?)?|ansible)\/$/i.test(path) &&
        mostly(below, isProvisioning)),
    file: (path) =>
      /^([^/]*\.tf|(fly|netlify|wrangler)\.toml|(serverless|render)\.ya?ml|config\/deploy\.(yml|rb)|(docker-)?compose\.prod(uction)?\.ya?ml)$/.test(
        path,
      ),
  },
  codeAbout('authentication', 'auth[nz]?|authentication|authorization|oauth2?|oidc|sso|saml|rbac|jwt|login|security'),
  codeAbout('payments', 'payments?|billing|stripe|paypal|invoic(?:es|ing)'),
];

/** The outermost folders, and the files outside them, that are of a critical kind. */
export function criticalPaths(files: string[]): Suggestion[] {
  const own = files.filter((file) => !isAside(file) && !isTest(file) && !isProse(file));
  const below = new Map<string, string[]>();
  for (const file of own)
    for (const folder of foldersAbove(file)) {
      if (!below.has(folder)) below.set(folder, []);
      if (!/^(__init__\.py|\.(git)?keep)$/.test(posix.basename(file)))
        below.get(folder)?.push(file.slice(folder.length));
    }
  const taken: string[] = [];
  return criticalKinds().flatMap(({ name, stage, folder, file }) => {
    // A folder comes before those inside it.
    const folders = [...below].flatMap(([path, inside]) => (inside.length > 0 && folder(path, inside) ? path : []));
    return [...folders, ...own.filter(file)].flatMap((value): Suggestion[] => {
      if (taken.some((outer) => outer.endsWith('/') && value.startsWith(outer))) return [];
      taken.push(value);
      return [{ group: 'criticality', value, stage, source: name }];
    });
  });
}
