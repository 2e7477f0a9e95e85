import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The text of THIRD-PARTY.txt, for the packages in these folders. */
export function licences(root, packages) {
  const licenceIn = (folder) => {
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return file ? readFileSync(join(root, folder, file), 'utf8') : '';
  };
  const texts = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    return `${name} ${version} (${license})\n\n${licenceIn(folder)}`;
  });
  // ts-morph holds a copy of TypeScript without its licence.
  const typescript = `TypeScript, inside @ts-morph/common (Apache-2.0), copyright Microsoft Corporation\n\n${licenceIn('node_modules/typescript')}`;
  return [...texts, typescript].join(`\n${'-'.repeat(80)}\n\n`);
}
