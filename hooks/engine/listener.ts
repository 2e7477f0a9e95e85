import { randomUUID } from 'node:crypto';
import { chmodSync, renameSync, symlinkSync, watch } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { MessagePort } from 'node:worker_threads';
import { listFolder, readText, removeFile, statOf } from '../../gate/base/state/disk.ts';
import { ENGINE, isEngineWanted, linkedPid, SOCKET, STARTING, TICKETS } from './control.ts';
import { type EngineJob, type EngineResult, PATIENCE_SECONDS } from './wire.ts';

// The engine's second thread. It stays free while the first one works, so that it can turn a call away when that would have to
// wait, and show curl that a slow call is still being worked on.
//
// A sandbox may let an agent reach the socket, but not write to the state folder. So a call counts only once its sender has
// written there: the answer to the POST is a redirect with a new word, which curl saves as its ticket before it follows it.

const IDLE_MS = 30 * 60_000;
/** About what the hook would take. */
const MOST_WAIT_MS = 120;
const BEAT_MS = 250;
const MAX_BODY_BYTES = 4 * 2 ** 20;
const LEFTOVER_MS = 60_000;

interface Offer extends EngineJob {
  word: string;
  ticket: string;
}

export function listen(folder: string, worker: MessagePort): void {
  const home = join(folder, ENGINE);
  const own = `${process.pid}.sock`;
  const offers = new WeakMap<Socket, Offer>();
  const waiting = new Set<() => void>();
  let busy = false;

  function leave(): void {
    if (linkedPid(folder) === process.pid) removeFile(join(home, SOCKET));
    removeFile(join(home, own));
    // `process.exit` would end only this thread.
    process.kill(process.pid, 'SIGKILL');
  }
  const idle = setTimeout(leave, IDLE_MS);

  function leaveUnlessInPlace(): void {
    if (linkedPid(folder) !== process.pid || !statOf(join(home, own)) || !statOf(join(home, TICKETS))) leave();
  }

  function next(): void {
    const [first] = waiting;
    if (!busy) first?.();
  }

  function work({ body, notes, ticket }: Offer, response: ServerResponse): void {
    busy = true;
    const { socket } = response;
    const beat = setInterval(() => response.write(' '), BEAT_MS);
    // If the host has ended the call, no hook is left to end an engine that is stuck in it.
    const overdue = setTimeout(leave, PATIENCE_SECONDS * 1000);
    worker.once('message', ({ text: answer, last }: EngineResult) => {
      clearInterval(beat);
      clearTimeout(overdue);
      if (answer) idle.refresh();
      response.end(answer, () => {
        // The hook needs these unless curl has read the answer. A socket that is closed unread has an error, and no end.
        if (answer && !socket?.errored) socket?.once('end', () => [notes, ticket].map(removeFile));
      });
      busy = last;
      if (last) setTimeout(leave, MOST_WAIT_MS);
      next();
    });
    worker.postMessage({ body, notes } satisfies EngineJob);
  }

  function queue(offer: Offer, response: ServerResponse): void {
    const giveUp = setTimeout(() => waiting.delete(start) && response.end(), MOST_WAIT_MS);
    function start(): void {
      waiting.delete(start);
      clearTimeout(giveUp);
      work(offer, response);
    }
    response.on('close', () => waiting.delete(start));
    waiting.add(start);
    next();
  }

  async function receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { socket, method, url = '', headers } = request;
    const offer = offers.get(socket);
    offers.delete(socket);
    if (method === 'POST' && /^\/\d+$/.test(url) && Number(headers['content-length']) <= MAX_BODY_BYTES) {
      const word = `${process.pid}-${randomUUID()}`;
      const [ticket = '', notes = ''] = [url, word].map((name) => join(home, TICKETS, name));
      offers.set(socket, { word, ticket, notes, body: await text(request) });
      response.writeHead(303, { location: `/${word}`, 'content-length': 0 }).end();
    } else if (offer && url === `/${offer.word}` && readText(offer.ticket)?.includes(offer.word)) {
      queue(offer, response);
    } else {
      request.resume().on('end', () => response.end());
      // Its socket has moved with the repository, and its files are no longer where it knows them.
      leaveUnlessInPlace();
    }
  }

  function takePlace(): void {
    chmodSync(own, 0o600);
    watch(home, leaveUnlessInPlace).on('error', leave);
    symlinkSync(own, `${own}.link`);
    // First, or an engine that is killed as soon as it can be found would hold up the next.
    removeFile(STARTING);
    renameSync(`${own}.link`, SOCKET);
    for (const name of listFolder(home)) if (name.endsWith('.sock') && name !== own) removeFile(join(home, name));
    for (const path of listFolder(join(home, TICKETS)).map((name) => join(home, TICKETS, name)))
      if (Date.now() - (statOf(path)?.mtimeMs ?? Date.now()) > LEFTOVER_MS) removeFile(path);
    // An uninstall could not find this engine while it was starting.
    if (!isEngineWanted(folder)) leave();
  }

  // The path of a socket can have only about a hundred bytes, so it is given from the engine's folder, where this starts.
  removeFile(own);
  createServer({ connectionsCheckingInterval: IDLE_MS }, (request, response) =>
    receive(request, response).catch(() => response.destroy()),
  ).listen(own, takePlace);
}
