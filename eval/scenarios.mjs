import { readdirSync } from 'node:fs';
import { SHOP } from './projects.mjs';

/** Every scenario, named `group/theme/name` after the place where it stands. */
export async function loadScenarios() {
  const scenarios = [];
  for (const group of ['ordinary', 'wrong']) {
    const folder = new URL(`scenarios/${group}/`, import.meta.url);
    for (const file of readdirSync(folder).sort()) {
      const theme = file.replace(/\.mjs$/, '');
      for (const [name, fields] of Object.entries((await import(new URL(file, folder).href)).default))
        scenarios.push({ files: SHOP, ...fields, group, name: `${group}/${theme}/${name}` });
    }
  }
  return scenarios;
}
