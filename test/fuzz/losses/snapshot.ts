import { createHash } from 'node:crypto';
import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import { join, relative } from 'node:path';
import { bytesOf, fromText } from './paths.ts';

/** git's and gate's own files, and real build output. */
const LEFT_OUT = new Set(['.git', '.local', 'node_modules']);

function hash(path, length) {
  const [fd, bytes] = [openSync(path, 'r'), Buffer.alloc(length)];
  readSync(fd, bytes);
  closeSync(fd);
  return createHash('sha1').update(bytes).digest('hex').slice(0, 12);
}

/** Every file under the home, by its path from the project: its mode, size and hash, or where it links to. */
export function snapshot(app, bytesHashed = Number.POSITIVE_INFINITY) {
  const files = new Map();
  const walk = (folder) => {
    for (const name of readdirSync(bytesOf(folder), 'latin1').filter((entry) => !LEFT_OUT.has(entry))) {
      const path = join(folder, name);
      const [key, place] = [relative(fromText(app.root), path), bytesOf(path)];
      const stat = lstatSync(place);
      if (stat.isDirectory()) walk(path);
      else if (stat.isSymbolicLink()) files.set(key, `-> ${readlinkSync(place, 'latin1')}`);
      else
        files.set(
          key,
          `${(stat.mode & 0o7777).toString(8)} ${stat.size}B ${hash(place, Math.min(stat.size, bytesHashed))}`,
        );
    }
  };
  walk(fromText(app.env.HOME));
  return files;
}

/** The paths of `wanted` that `found` lacks, or has in another form. */
export const notIn = (found, wanted) => [...wanted.keys()].filter((path) => found.get(path) !== wanted.get(path));
