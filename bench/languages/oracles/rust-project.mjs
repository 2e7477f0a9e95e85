import { execFileSync, spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';

const isLibrary = ({ kind }) => kind.some((name) => /lib$|^proc-macro$/.test(name));
const crateName = (name) => name.replaceAll('-', '_');

/**
 * The repository's crates, with every feature on, as rust-analyzer's project description. Left to itself it would ask cargo
 * to download their dependencies, and without those it would not link the repository's own crates either.
 */
export function rustProject({ root, paths }) {
  const packages = new Map();
  for (const manifest of paths.filter((path) => /(^|\/)Cargo\.toml$/.test(path))) {
    const args = [
      'metadata',
      '--no-deps',
      '--offline',
      '--format-version=1',
      `--manifest-path=${join(root, manifest)}`,
    ];
    const { status, stdout } = spawnSync('cargo', args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
    for (const found of status === 0 ? JSON.parse(stdout).packages : [])
      packages.set(dirname(found.manifest_path), found);
  }
  const targets = [...packages].flatMap(([folder, owner]) =>
    owner.targets.map((target) => ({ folder, owner, target })),
  );
  const libraryIn = (folder) => targets.findIndex((entry) => entry.folder === folder && isLibrary(entry.target));
  const crates = targets.map(({ folder, owner, target }, index) => ({
    display_name: crateName(target.name),
    root_module: target.src_path,
    edition: target.edition,
    is_workspace_member: true,
    source: { include_dirs: [root], exclude_dirs: [] },
    cfg: ['test', 'debug_assertions', ...Object.keys(owner.features).map((name) => `feature="${name}"`)],
    deps: [...owner.dependencies, { path: folder }]
      .map(({ path, rename }) => ({ crate: libraryIn(path), rename }))
      .filter(({ crate }) => crate !== -1 && crate !== index)
      .map(({ crate, rename }) => ({ crate, name: crateName(rename ?? targets[crate].target.name) })),
  }));
  const sysroot = execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).trim();
  return { sysroot, sysroot_src: join(sysroot, 'lib/rustlib/src/rust/library'), crates };
}
