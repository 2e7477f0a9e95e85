import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Every file and symlink under a folder but `.git`, with its mode and its exact bytes. */
export function diskOf(root, folder = '') {
  const files = {};
  for (const name of readdirSync(join(root, folder)).filter((entry) => entry !== '.git')) {
    const path = join(folder, name);
    const stat = lstatSync(join(root, path));
    if (stat.isDirectory()) Object.assign(files, diskOf(root, path));
    else if (stat.isSymbolicLink()) files[path] = `-> ${readlinkSync(join(root, path))}`;
    else files[path] = `${(stat.mode & 0o7777).toString(8)} ${readFileSync(join(root, path), 'latin1')}`;
  }
  return files;
}
