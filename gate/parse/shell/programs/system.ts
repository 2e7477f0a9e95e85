import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { isDisk } from '../core/places.ts';
import { isGlob, isKnown, plain, secret } from '../core/words.ts';

const SYSTEM_FOLDER =
  /^\/(\*|(bin|boot|dev|etc|lib\w*|opt|proc|root|sbin|srv|sys|usr|var|home|Users|System|Library)(\/\*|\/(bin|lib|sbin))?)?$/;

export const permissions: Program = (call) => {
  const options = parseOptions(
    call.args.filter((arg) => !/^-[rwx]+$/.test(arg)),
    '--reference -m',
  );
  const modeless = options.has('--reference', '-m', '-b') || call.args.some((arg) => /^-[rwx]+$/.test(arg));
  const [mode = '', ...files] = modeless ? ['', ...options.operands] : options.operands;
  const { root, home } = call.classifier.surroundings;
  const recursive = options.hasStart('-R', '--recursive');
  const opens =
    call.name === 'chmod' && /^0?(777|666|000)$|^[2467]\d{3}$|(^|,)[ug]*[ao][ugo]*[+=][rx]*w|\+[rwx]*s/.test(mode);
  for (const file of files) {
    const path = call.path(file) ?? plain(file);
    if (!isKnown(file)) call.reach('anywhere');
    const own = path.startsWith(`${root}/`) || path === root;
    const system =
      !own &&
      (SYSTEM_FOLDER.test(path) ||
        /^\/(etc|boot|bin|sbin|usr\/s?bin)\//.test(path) ||
        (recursive && (path === home || path === `${home}/*`)));
    const wide = system || (opens && !own && !/^\/tmp\//.test(path) && (recursive || /\/\.(ssh|aws|gnupg)/.test(path)));
    call.effect(
      wide && !call.setting.remote?.disposable ? 'system.permissions-wide' : 'system.permissions',
      `${call.name} ${mode} ${file}`,
    );
    const effect = call.classifier.result.effects.at(-1);
    if (effect && path !== '' && !call.setting.remote) effect.touches = { path, glob: isGlob(file), action: 'write' };
    // Taking away a hook's permission to run switches it off.
    if (/(^|\/)\.git(\/|$)/.test(path)) call.fileEffect('files.write', file, 'write');
  }
  call.reach('incidental');
};

export const service: Program = (call) => {
  const { operands } = parseOptions(call.args, '-t --type -p --property -H -M -n');
  const [verb = 'status', unit = ''] = call.name === 'service' ? operands.slice(0, 2).reverse() : operands;
  if (/^(status|show|cat|list|is-|get-|print|help|logs?$|ls$)/.test(verb) || isRehearsal(call.args)) return;
  const vital =
    among(verb, 'stop disable mask kill') &&
    /^(sshd?|network\w*|systemd-|dbus|firewalld|ufw|auditd|apparmor|docker|containerd|kubelet)/i.test(unit);
  call.effect(
    vital || among(verb, 'poweroff reboot halt kexec suspend hibernate rescue emergency isolate')
      ? 'system.halt'
      : 'system.service',
    call.line,
  );
};

export const crontab: Program = (call) => {
  const options = parseOptions(call.args, '-u');
  if (options.has('-l')) return;
  // Input that is spelled out in full replaces the table. Input built from `crontab -l` adds to it.
  const { stdin } = call.setting;
  const replaces = options.has('-r') || options.operands[0] === '/dev/null' || (stdin !== null && isKnown(stdin));
  call.effect(replaces ? 'system.destroy' : 'system.schedule', call.line);
};

export const DISK_TOOLS = `mkfs mke2fs mkswap mkdosfs mkntfs newfs wipefs blkdiscard fdisk sfdisk cfdisk gdisk sgdisk parted diskutil \
diskpart hdparm nvme badblocks cryptsetup mdadm dmsetup lvremove vgremove pvremove lvreduce pvcreate zfs zpool btrfs`;

function isLookingOnly({ name, args }: Invocation): boolean {
  const has = (words: string): boolean => args.some((arg) => among(arg, words));
  if (name === 'wipefs') return !args.some((arg) => /^-\w*[ao]|^--(all|offset)/.test(arg)) || has('-n --no-act');
  if (name === 'badblocks') return !args.some((arg) => /^-\w*w/.test(arg));
  if (among(name, 'diskutil hdparm nvme cryptsetup mdadm dmsetup zfs zpool btrfs parted'))
    return (
      (name === 'zfs' && args.some((arg) => /^-\w*n/.test(arg))) ||
      !args.some(
        (arg) =>
          /^(--)?(security-|secure|luks)?(erase|format|reformat|zero|random|partitionDisk|sanitize|destroy|delete|remove|rm$|rollback|labelclear|mklabel|mkpart|mktable|resizepart|stop|create$|wipe|KillSlot)/i.test(
            arg,
          ) && !(arg === 'create' && name !== 'zpool'),
      )
    );
  return has('-l --list -p --print -d --dump -V --version') && /disk$/.test(name) && !(name === 'sgdisk' && has('-d'));
}

export const disk: Program = (call) => {
  const { name, args } = call;
  if (isRehearsal(args) || isLookingOnly(call)) return;
  const device = args.find((arg) => isDisk(arg) || /^disk\d/.test(arg) || !isKnown(arg));
  const formats =
    /^(mk|newfs|wipefs|blkdiscard|badblocks)/.test(name) ||
    args.some((arg) => /erase|format|zap|zeroDisk|sanitize/i.test(arg));
  const image = args.findLast((arg) => /\.(img|raw|iso)$|swapfile/.test(arg));
  if (device === undefined && image !== undefined) call.writes(image, 'replaced');
  else call.effect(formats && device !== undefined ? 'disk.wipe' : 'disk.change', call.line);
};

export const ADMIN_TOOLS = `shutdown reboot halt poweroff init telinit userdel deluser groupdel useradd adduser usermod passwd chpasswd \
visudo iptables ip6tables nft ufw pfctl setenforce csrutil spctl sysctl mount umount swapoff ip ifconfig route defaults history \
journalctl vssadmin wbadmin bcdedit reg tmutil security`;

export const admin: Program = (call) => {
  const { name, args } = call;
  const has = (words: string): boolean => args.some((arg) => among(arg.toLowerCase(), words));
  if (isRehearsal(args)) return;
  if (among(name, 'shutdown reboot halt poweroff') || (among(name, 'init telinit') && has('0 1 6')))
    return has('-c /a -k') ? undefined : call.effect('system.halt', call.line);
  if (name === 'security' && /^(find-\w+-password|dump-keychain|export)$/.test(args[0] ?? '')) {
    call.output = secret();
    return call.effect('secrets.read', call.line);
  }
  const destroys =
    among(name, 'userdel deluser groupdel passwd chpasswd') ||
    (/tables$|^pfctl$/.test(name) && args.some((arg) => among(arg, '-F --flush -X'))) ||
    (among(name, 'nft ufw setenforce csrutil spctl') && has('flush disable reset 0 --master-disable')) ||
    (among(name, 'vssadmin wbadmin bcdedit reg tmutil security') && args.some((arg) => /^\/?delete/i.test(arg))) ||
    (name === 'journalctl' && args.some((arg) => arg.startsWith('--vacuum')));
  if (destroys) return call.effect('system.destroy', call.line);
  const changes =
    among(name, 'useradd adduser usermod visudo umount swapoff') ||
    (name === 'mount' && args.length > 1) ||
    args.some((arg) => among(arg, '-w -A -I -D -P add del set write delete allow deny enable up down'));
  if (changes) call.effect('system.configure', call.line);
};
