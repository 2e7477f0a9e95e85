import { createServer, type IncomingMessage, type Server } from 'node:http';
import { join } from 'node:path';
import { explainError, Fault, InputError } from '../../gate/base/errors/errors.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { maskFields } from '../../gate/base/text/mask-fields.ts';
import { SCHEMA_VERSION } from '../../gate/base/version.ts';
import { refresh, type ViewSource } from '../../gate/flows/views/source.ts';
import { type Access, hasToken, isCrossSite, knowsHost, pathWith } from './access.ts';
import { API } from './api.ts';

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((directive) => `${directive} 'none'`),
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
  allow: 'GET, HEAD',
};

/** By path. The build puts them in one file, so no request ever names a file on disk. */
type Assets = Record<string, { type: string; body: string }>;
type Reply = Assets[string] & { status: number; headers?: Record<string, string> };

function loadAssets(): Assets {
  const path = join(__dirname, 'dashboard.cjs');
  if (!statOf(path)) throw new Fault(`dashboard.cjs is missing from ${__dirname}`, 'Install gate-hook again.');
  return require(path) as Assets;
}

const json = (status: number, data: object): Reply => ({
  status,
  type: 'application/json',
  body: JSON.stringify({ schema_version: SCHEMA_VERSION, ...maskFields(data) }),
});

function query(source: ViewSource, name: string, params: URLSearchParams): Reply {
  if (!Object.hasOwn(API, name)) return json(404, { error: 'There is no such query.' });
  try {
    const revision = refresh(source);
    return json(200, { revision, ...API[name as keyof typeof API](source, params) });
  } catch (error) {
    return json(error instanceof InputError ? 400 : 500, { error: explainError(error) });
  }
}

/** It answers GET and HEAD alone. The page and its assets hold no data, so only the queries need the token. */
export function dashboardServer(source: ViewSource, access: Access): Server {
  const assets = loadAssets();
  let { entrance } = access;
  function answer({ method, url = '', headers }: IncomingMessage): Reply {
    if (!knowsHost(access, headers))
      return json(403, { error: 'The dashboard does not answer to that host name. Use the address that it printed.' });
    if (method !== 'GET' && method !== 'HEAD') return json(405, { error: 'The dashboard is read-only.' });
    const [, path = '', search] = /^([^?]*)(.*)$/s.exec(url) ?? [];
    if (path === entrance) {
      entrance = undefined;
      return { status: 303, type: 'text/plain', body: '', headers: { location: pathWith(access.token) } };
    }
    if (path.startsWith('/api/')) {
      if (isCrossSite(headers)) return json(403, { error: 'The dashboard answers only its own page.' });
      if (!hasToken(access, headers))
        return {
          ...json(401, { error: 'This dashboard needs its token. Open the whole link that `gate dashboard` printed.' }),
          headers: { 'www-authenticate': 'Bearer' },
        };
      return query(source, path.slice('/api/'.length), new URLSearchParams(search));
    }
    const asset = path.startsWith('/') ? assets[path] : undefined;
    const isView = /^\/(sessions|assessments)(\/[^/]*)?$|^\/(map|calibration)$/.test(path);
    return { status: asset || isView ? 200 : 404, type: 'text/html', body: '', ...(asset ?? assets['/']) };
  }
  return createServer((request, response) => {
    const { status, type, body, headers } = answer(request);
    response.writeHead(status, { ...HEADERS, ...headers, 'content-type': `${type}; charset=utf-8` }).end(body);
  });
}
