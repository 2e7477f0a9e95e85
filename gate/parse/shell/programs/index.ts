import type { Program } from '../core/invocation.ts';
import { applyPatch } from './apply-patch.ts';
import { COMPRESSORS, compress, tar } from './archives.ts';
import { BUILDERS, builder, CHECKERS, checker, FORMATTERS, formatter } from './checkers.ts';
import { CLOUDS, cloud } from './cloud.ts';
import { CMD_BUILTINS, cmd, cmdBuiltin } from './cmd.ts';
import { commonProgram, findProgram, type Programs } from './common.ts';
import { copy } from './cp.ts';
import { curl, httpie } from './curl.ts';
import { DATABASE_TOOLS, databaseTool, mongo, redis, SQL_CLIENTS, sqlClient } from './databases.ts';
import { adb, runAs, simctl, wipesData } from './devices.ts';
import { docker } from './docker.ts';
import { EDITORS, editor } from './editors.ts';
import { FRAMEWORKS, framework } from './frameworks.ts';
import { gate } from './gate.ts';
import { host } from './host.ts';
import { INSTALLERS, installer } from './installers.ts';
import { deno, node, python, scripting } from './interpreters.ts';
import { helm, kubectl } from './kubernetes.ts';
import { LAUNCHERS, launcher } from './launchers.ts';
import { lerna } from './lerna.ts';
import { make } from './make.ts';
import { mise } from './mise.ts';
import { npm, npx, runAll } from './npm.ts';
import { nx } from './nx.ts';
import { powershell } from './powershell.ts';
import { KILLERS, kill } from './processes.ts';
import { rm } from './rm.ts';
import { ansible, SOCKETS, socket, ssh, transfer } from './ssh.ts';
import { ADMIN_TOOLS, admin, crontab, DISK_TOOLS, disk, permissions, service } from './system.ts';
import { dd, tee, touch } from './tee.ts';
import { PROVISIONERS, provisioner } from './terraform.ts';
import { turbo } from './turbo.ts';
import { unknownProgram } from './unknown.ts';
import { wget } from './wget.ts';
import { zargs } from './wrappers.ts';

const PROGRAMS: Programs = [
  ['rm grm zf_rm rmdir unlink shred srm rimraf del-cli trash trash-put', rm],
  ['cp mv ln install', copy],
  ['zargs', zargs],
  ['tee', tee],
  ['touch truncate', touch],
  ['dd', dd],
  ['tar gtar bsdtar', tar],
  [COMPRESSORS, compress],
  [EDITORS, editor],
  ['apply_patch applypatch', applyPatch],
  ['curl', curl],
  ['wget', wget],
  ['http https xh', httpie],
  ['ssh mosh autossh', ssh],
  ['ansible', ansible],
  ['scp rsync', transfer],
  [SOCKETS, socket],
  ['npm pnpm yarn bun', npm],
  ['npx pnpx bunx', npx],
  ['npm-run-all npm-run-all2 run-s run-p', runAll],
  ['turbo', turbo],
  ['nx', nx],
  ['lerna', lerna],
  ['make gmake just', make],
  ['mise', mise],
  [INSTALLERS, installer],
  [CHECKERS, checker],
  [BUILDERS, builder],
  [FORMATTERS, formatter],
  [FRAMEWORKS, framework],
  ['node nodejs tsx ts-node zx', node],
  ['deno', deno],
  ['python py pypy', python],
  ['perl ruby php lua rscript osascript', scripting],
  ['pwsh powershell', powershell],
  ['cmd', cmd],
  [CMD_BUILTINS, cmdBuiltin],
  [LAUNCHERS, launcher],
  [SQL_CLIENTS, sqlClient],
  ['mongo mongosh', mongo],
  ['redis-cli valkey-cli keydb-cli', redis],
  [DATABASE_TOOLS, databaseTool],
  ['docker podman nerdctl docker-compose podman-compose', docker],
  ['kubectl oc', kubectl],
  ['helm helmfile', helm],
  [PROVISIONERS, provisioner],
  [`${CLOUDS} kafka`, cloud],
  ['chmod chown chgrp setfacl chattr', permissions],
  [KILLERS, kill],
  ['adb', adb],
  ['run-as', runAs],
  ['simctl', simctl],
  ['systemctl service launchctl supervisorctl pm2', service],
  ['crontab', crontab],
  [DISK_TOOLS, disk],
  [ADMIN_TOOLS, admin],
  ['gate gate-hook cli.cjs cli-code.cjs', gate],
];

/** `python3.12`, `mkfs.ext4` and `kafka-topics.sh` each belong to a family. */
const familyOf = (name: string): string =>
  /^(python|pypy|pip|perl|ruby|php|lua)(?=[\d.]+$)|^(mkfs|newfs|kafka)(?=[._-])/.exec(name)?.[0] ?? name;

const unlisted: Program = (call) =>
  call.classifier.surroundings.hosts.programs.includes(call.name) ? host(call) : unknownProgram(call);

/** Tools of many kinds have one verb that erases an app's data. */
export const programFor =
  (name: string): Program =>
  (call) => {
    if (wipesData(call)) call.reach('incidental');
    else (commonProgram(name) ?? findProgram(PROGRAMS, familyOf(name)) ?? unlisted)(call);
  };
