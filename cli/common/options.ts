import { Option } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { HOST_NAMES, type HostName } from '../../hooks/hosts.ts';
import type { Level } from '../../hooks/protocol/hook-table.ts';
import { INSTALLERS } from '../../install/hosts.ts';
import type { HostInstaller } from '../../install/protocol/installer.ts';
import type { JsonOption } from './output.ts';

export const jsonOption = (): Option => new Option('--json', 'print the result as JSON');

export const hostsOption = (help = 'the host to act on'): Option =>
  new Option('--host <host>', help).choices([...HOST_NAMES, 'all']).default('all');

/** `all` gives the hosts that `--host all` stands for. */
export const hostsOf = (host: HostName | 'all', all: () => HostInstaller[]): HostInstaller[] =>
  host === 'all' ? all() : [INSTALLERS[host]];

export const eventHostOption = (): Option =>
  new Option('--host <host>', 'the host that sent the event (default: told from the event)').choices(HOST_NAMES);

export interface LevelOptions extends JsonOption {
  host: HostName | 'all';
  shared?: boolean;
  user?: boolean;
}

export const levelFrom = ({ shared, user }: LevelOptions): Level => (user ? 'user' : shared ? 'shared' : 'clone');

/** Reads the value of the option `flag` as a count. */
export const countFor =
  (flag: string) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text)) return Number(text);
    throw new InputError(`${flag} "${oneLine(text)}" is not a count`, 'Give a whole number above 0.');
  };
