import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { npmEnvironment } from './throwaway-home.mjs';

const manifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** Installs the pinned dependencies of a folder's own package.json, unless they are there already. None of their scripts run. */
export function installTools(folder) {
  const current = Object.entries(manifest(folder).dependencies).every(([name, version]) => {
    const installed = join(folder, 'node_modules', name);
    return existsSync(installed) && manifest(installed).version === version;
  });
  if (!current)
    execFileSync('npm', ['install', '--ignore-scripts', '--no-package-lock', '--no-audit', '--no-fund'], {
      cwd: folder,
      env: npmEnvironment(),
      stdio: 'inherit',
    });
}
