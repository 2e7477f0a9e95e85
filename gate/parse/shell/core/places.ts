import { plain } from './words.ts';

const HARMLESS_DEVICE =
  /^\/dev\/(null|std(out|err|in)|tty\w*|pts\/\d+|fd\/\d+|zero|u?random|full)$|^\/proc\/self\/fd\//;
const DISK =
  /^\/dev\/((s|h|v|xv)d[a-z*]|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d|nbd\d|k?mem$|a?da\d|root$|vg)|PhysicalDrive/;

/** Writing to it changes no file. */
export const isHarmlessDevice = (path: string): boolean => HARMLESS_DEVICE.test(path);

/** A file that is copied from it is as good as erased. */
export const isBlankDevice = (path: string): boolean => /^\/dev\/(null|zero|u?random)$/.test(path);

export const isDisk = (word: string): boolean => DISK.test(plain(word));

export const looksTemporary = (path: string): boolean =>
  /^(\/private)?\/(tmp|var\/(tmp|folders)|dev\/shm)\/.|[\\/](AppData[\\/]Local|Windows)[\\/]Temp[\\/]./i.test(path);

/** Whether an address is that of this machine. */
export const isLocal = (url: string): boolean =>
  /^(\w+:\/\/)?([^/@]*@)?(localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?|(?=:\d))(:\d*)?([/?]|$|\$)/.test(plain(url));
