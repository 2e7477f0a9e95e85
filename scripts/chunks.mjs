// Turns esbuild's split output into the scripts that gate/base/loader/chunks.ts runs.
import { basename } from 'node:path';
import { transform } from 'esbuild';

/** The cache stores a script at one byte per character. esbuild leaves other characters only in regular expressions. */
const ascii = (text) =>
  text.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

const IMPORTED = /(?<=\b(?:from|import)\s*")\.\/[^"]+\.js(?=")/g;

/**
 * Each script costs V8 and Node a fixed amount to load, so chunks that load together share one: those that the entry imports,
 * and those that the same of the `common` modules import. Every other chunk has its own. The entry comes first.
 */
function scriptsOf(texts, common) {
  function importedBy(start) {
    const all = new Set([start]);
    for (const name of all) for (const other of texts.get(name).match(IMPORTED) ?? []) all.add(other);
    return all;
  }
  const always = importedBy('./entry.js');
  const needs = common.map((stem) => {
    const found = [...texts.keys()].filter((name) => name.startsWith(`./${stem}-`));
    if (found.length !== 1)
      throw new Error(`${found.length} modules named ${stem} are loaded on need. Name exactly one.`);
    return importedBy(found[0]);
  });
  const others = new Map();
  for (const name of [...texts.keys()].filter((name) => !always.has(name))) {
    const users = common.filter((_, at) => needs[at].has(name)).join() || name;
    others.set(users, [...(others.get(users) ?? []), name]);
  }
  return [[...always], ...others.values()];
}

/** A chunk as a function that takes `require` and returns its exports. */
async function asFunction(text, minify) {
  // One plain object costs far less than esbuild's defining and copying of each export. So no export may be a `let`.
  const [clause = '', names = ''] = /\bexport\s*\{([^}]*)\};?\s*$/.exec(text) ?? [];
  const fields = [...names.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, local, name = local]) => `${name}:${local}`);
  const code = text
    .slice(0, text.length - clause.length)
    .replace(/REQUIRED\(import\(("[^"]+")\)\)/g, '(m=>m.default??m)(require($1))')
    .replace(/\bawait import\(("[^"]+")\)/g, 'require($1)');
  // A CommonJS library's chunk has an `export default` instead, which esbuild converts.
  const body = clause ? `${code};module.exports={__esModule:true,${fields}}` : code;
  const cjs = await transform(body, { format: 'cjs', minify, supported: { 'dynamic-import': false } });
  return ascii(`(function(require,__dirname){"use strict";var module={};${cjs.code}\nreturn module.exports})`);
}

/** The text of each script: an array of chunks, which name each other by script and place. */
export async function chunkScripts(output, common, minify) {
  const texts = new Map(output.map(({ path, text }) => [`./${basename(path)}`, text]));
  const scripts = scriptsOf(texts, common);
  const places = new Map(scripts.flatMap((names, script) => names.map((name, at) => [name, `./${script}/${at}`])));
  const placed = (name) => texts.get(name).replace(/(?<=")\.\/[^"]+\.js(?=")/g, (other) => places.get(other) ?? other);
  const sources = [];
  for (const names of scripts)
    sources.push(`[${await Promise.all(names.map((name) => asFunction(placed(name), minify)))}]`);
  return sources;
}
