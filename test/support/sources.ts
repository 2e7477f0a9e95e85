import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './repo.ts';

/** gate's own source files, with paths from the project's root. */
export const SOURCES = ['cli', 'install', 'hooks', 'gate', 'math'].flatMap((top) =>
  readdirSync(join(PROJECT, top), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => ({
      path: `${top}/${name.replaceAll('\\', '/')}`,
      text: readFileSync(join(PROJECT, top, name), 'utf8'),
    })),
);
