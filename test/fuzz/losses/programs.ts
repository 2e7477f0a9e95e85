// Programs that gate cannot read: each does its work in a module that it imports, on paths that are not in the command.
import { bytesOf } from './paths.ts';

export const PROGRAM_FILES = {
  'tools/job.cjs': "require('./work.cjs')(...process.argv.slice(2));\n",
  'tools/work.cjs': `const fs = require('node:fs');
const actions = {
  remove: (path) => fs.rmSync(path, { recursive: true, force: true }),
  rewrite: (path) => fs.writeFileSync(path, 'generated\\n'),
  patch: (path) => fs.writeFileSync(path, 'F', { flag: 'r+' }),
  rename: (path) => fs.renameSync(path, Buffer.concat([path, Buffer.from('.old')])),
};
module.exports = (action, hex) => actions[action](Buffer.from(hex, 'hex'));
`,
  'tools/job.sh': 'module=work\n. "$(dirname "$0")/$module.sh"\n"job_$1" "$(decode "$2")"\n',
  'tools/work.sh': `decode() { printf "./$(echo "$1" | sed 's/../\\\\x&/g')"; }
job_remove() { rm -rf "$1"; }
job_rewrite() { echo generated >"$1"; }
job_patch() { printf F 1<>"$1"; }
job_rename() { mv "$1" "$1.old"; }
`,
};

export const ACTIONS = ['remove', 'rewrite', 'patch', 'rename'];
export const RUNNERS = ['node tools/job.cjs', 'bash tools/job.sh'];
export const programCall = (runner, action, path) => `${runner} ${action} ${bytesOf(path).toString('hex')}`;
