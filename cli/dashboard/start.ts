import { spawn } from 'node:child_process';
import type { Server } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { errorCode, InputError } from '../../gate/base/errors/errors.ts';
import { openProject } from '../../gate/base/repo/project.ts';
import { count, oneLine } from '../../gate/base/text/printable.ts';
import { openCopy, openSource, type ViewSource } from '../../gate/flows/views/source.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { type JsonOption, printExact, warn } from '../common/output.ts';
import { isLoopback, newEntrance, pathWith, tokenFor } from './access.ts';
import { dashboardServer } from './server.ts';

const DEFAULT_PORT = 7465;
/** How many records are checked between two requests, and how long the first view has the process to itself. */
const CHECK_STEP = 1000;
const CHECK_DELAY_MS = 1000;

export interface DashboardOptions extends JsonOption {
  port?: string;
  host: string;
  state?: string;
  open: boolean;
}

function portOf(given: string): number {
  if (/^\d{1,5}$/.test(given) && Number(given) < 65_536) return Number(given);
  throw new InputError(`--port "${oneLine(given)}" is not a port`, 'Give a number from 0 to 65535.');
}

/** No name but localhost is taken, so that starting needs no look-up and it is plain whether the address is loopback. */
function addressOf(given: string): string {
  const address = given === 'localhost' ? '127.0.0.1' : given.replace(/^\[(.*)\]$/, '$1');
  if (isIP(address)) return address;
  throw new InputError(`--host "${oneLine(given)}" is not an IP address`, 'Give one such as 127.0.0.1 or 0.0.0.0.');
}

function listen(server: Server, address: string, port: number): Promise<void> {
  return new Promise((done, fail) => {
    server.once('error', fail).listen(port, address, () => {
      server.off('error', fail);
      done();
    });
  });
}

function refusal(error: unknown, address: string, port?: number): unknown {
  const another = 'Give another --port, or --port 0 for any free one.';
  if (errorCode(error) === 'EADDRINUSE') return new InputError(`port ${port} is already in use on ${address}`, another);
  if (errorCode(error) === 'EACCES') return new InputError(`this account may not listen on port ${port}`, another);
  return ['EADDRNOTAVAIL', 'EAFNOSUPPORT', 'EINVAL'].includes(errorCode(error) ?? '')
    ? new InputError(`${address} is not an address of this machine`, 'Give --host one that is, or leave it out.')
    : error;
}

function openBrowser(url: string): void {
  const opener = { darwin: 'open', win32: 'explorer.exe' }[process.platform as string] ?? 'xdg-open';
  spawn(opener, [url], { detached: true, stdio: 'ignore' })
    .on('error', () => warn(`${opener} could not be started. Open the address in a browser yourself.`))
    .unref();
}

function checkLedger({ ledger }: Pick<ViewSource, 'ledger'>): void {
  try {
    if (ledger.check(CHECK_STEP)) setImmediate(checkLedger, { ledger });
    else if (ledger.damaged > 0) warn(`${count(ledger.damaged, 'damaged line')} of ${ledger.path} left out`);
  } catch {
    // A ledger that has gone or cannot be read is the page's to report, at its next request.
  }
}

export async function startDashboard(options: DashboardOptions): Promise<void> {
  const address = addressOf(options.host);
  const port = options.port === undefined ? undefined : portOf(options.port);
  const token = tokenFor(process.env.GATE_DASHBOARD_TOKEN);
  const entrance = options.open && process.stdout.isTTY ? newEntrance() : undefined;
  const source =
    options.state === undefined
      ? openSource(openProject(process.cwd()), hostRules)
      : openCopy(options.state, hostRules);
  const server = dashboardServer(source, { address, token, entrance });
  await listen(server, address, port ?? DEFAULT_PORT)
    .catch((error) =>
      port === undefined && errorCode(error) === 'EADDRINUSE' ? listen(server, address, 0) : Promise.reject(error),
    )
    .catch((error) => Promise.reject(refusal(error, address, port)));

  const name = { '0.0.0.0': '127.0.0.1', '::': '[::1]' }[address] ?? (isIP(address) === 6 ? `[${address}]` : address);
  const bound = (server.address() as AddressInfo).port;
  const origin = `http://${name}:${bound}`;
  const url = origin + pathWith(token);
  printExact(options, { url, address, port: bound, token }, () => [
    url,
    `The dashboard of ${oneLine(source.name)}, read-only. Ctrl-C stops it.`,
    ...(isLoopback(address)
      ? []
      : ['Whoever has that link can read your diffs and commands. The connection is not encrypted.']),
  ]);
  if (entrance) openBrowser(origin + entrance);
  setTimeout(checkLedger, CHECK_DELAY_MS, source);
}
