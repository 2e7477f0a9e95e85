import { lstatSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { EDITS, fileToEdit, generated, scaled, tracked } from '../index/repositories.mjs';
import { mainLanguage } from '../languages/languages.mjs';

const LINES = 500;
const MANIFEST = /(^|\/)(go\.mod|Cargo\.toml|pom\.xml|pyproject\.toml)$/;

/** Of the files within a fifth of 500 lines, the one whose name most other files mention. */
function mostNamed(texts, language, isTest) {
  const mentions = (path) => {
    const stem = basename(path, language.extension);
    const word = new RegExp(`\\b${/^(mod|lib|__init__)$/.test(stem) ? basename(dirname(path)) : stem}\\b`);
    return texts.filter(([, text]) => word.test(text)).length;
  };
  const [best] = texts
    .filter(([path, text]) => !isTest(path) && language.opening.test(text))
    .filter(([, text]) => Math.abs(text.split('\n').length - LINES) <= LINES / 5)
    .sort(([a], [b]) => mentions(b) - mentions(a));
  if (!best) throw new Error(`There is no ${language.name} file of about ${LINES} lines with a public function in it.`);
  return best;
}

/** The sources of a repository in another language, as they would be in a folder of its name, and an edit of one. */
function guest(bench, root, isTest) {
  const paths = bench.must(root, ['git', 'ls-files', '-z']).split('\0');
  const { language, files: sources } = mainLanguage(paths);
  const read = (some) =>
    some
      .filter((path) => lstatSync(join(root, path)).isFile())
      .map((path) => [`${basename(root)}/${path}`, readFileSync(join(root, path), 'utf8')]);
  const [path, text] = mostNamed(read(sources), language, isTest);
  const edit = (n) =>
    text.replace(language.opening, (all, _head, _rest, indent) => all + language.statement(n, indent));
  return {
    name: language.name,
    files: read([...sources, ...paths.filter((other) => MANIFEST.test(other))]),
    path,
    edit,
  };
}

/** The files of the measured repository at each scale, and the edits that are timed in it. */
export function material(bench, { repo, others }, isTest) {
  const scripts = repo ? tracked(bench, resolve(repo)) : generated();
  const path = fileToEdit(scripts);
  const guests = (others?.split(',') ?? []).map((root) => guest(bench, resolve(root), isTest));
  return {
    filesAt: (times) => ({
      ...scaled(scripts, times),
      ...Object.fromEntries(guests.flatMap(({ files }) => files)),
      'NOTES.md': 'Notes.\n',
      'counted.txt': '0\n',
    }),
    edits: [{ name: 'TypeScript', path, edit: (n) => EDITS.behavioural(scripts[path], n) }, ...guests],
    signature: { path, text: scripts[path], edit: (n) => EDITS.contract(scripts[path], n) },
  };
}
