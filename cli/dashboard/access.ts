import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { InputError } from '../../gate/base/errors/errors.ts';
import { sha256 } from '../../gate/base/state/hash.ts';

export interface Access {
  /** The address that the server listens on. */
  address: string;
  token: string;
  /** A path that leads to the token, once. Every account can see a program's arguments, so a browser is started with this. */
  entrance?: string;
}

const randomWord = (): string => randomBytes(24).toString('base64url');

export const newEntrance = (): string => `/enter/${randomWord()}`;

/** A browser keeps the fragment to itself, so the token is in no request line. */
export const pathWith = (token: string): string => `/#token=${token}`;

export const isLoopback = (address: string): boolean =>
  address === '::1' || (isIP(address) === 4 && address.startsWith('127.'));

/** Loopback needs one too, since other accounts on the machine can reach it. */
export function tokenFor(given: string | undefined): string {
  if (!given) return randomWord();
  if (/^[\w.~-]{16,}$/.test(given)) return given;
  throw new InputError(
    'GATE_DASHBOARD_TOKEN is too short, or has characters that a link cannot carry',
    'Give it 16 or more letters, digits, dots, dashes or underscores.',
  );
}

/**
 * Another site can point its own name at this address, and its page could then read this one. So only names that no site can
 * own are answered. Any port will do, since a tunnel may use another.
 */
export function knowsHost({ address }: Access, { host = '' }: IncomingHttpHeaders): boolean {
  const [, bracketed, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(host.toLowerCase()) ?? [];
  const name = bracketed ?? plain ?? '';
  if (name === 'localhost' || isLoopback(name)) return true;
  return !isLoopback(address) && (isIP(name) !== 0 || name === hostname().toLowerCase());
}

/** Another site's page could not read the answer, but it could still make the server work. */
export const isCrossSite = ({ origin, host, 'sec-fetch-site': site }: IncomingHttpHeaders): boolean =>
  (origin !== undefined && origin.replace(/^https?:\/\//, '') !== host) ||
  site === 'cross-site' ||
  site === 'same-site';

export function hasToken({ token }: Access, { authorization = '' }: IncomingHttpHeaders): boolean {
  const digest = (text: string): Buffer => Buffer.from(sha256(text));
  return timingSafeEqual(digest(/^bearer +(.*)/i.exec(authorization)?.[1] ?? ''), digest(token));
}
