import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { nextStep } from './runner.mjs';

/**
 * A model on loopback that answers each request with the job's next step: `{ tool, input }`, a list of those, or `{ text }`.
 * A conversation that opens with `[[thread:NAME]]` gets the steps in `agents.NAME`. `api` reads and writes one wire format.
 */
export async function startModel({ steps = [], agents = {} }, api) {
  const queues = structuredClone({ ...agents, main: steps });
  const seen = { opening: undefined, calls: {}, told: [] };
  // A resumed session must not get its earlier ids again.
  const run = Date.now().toString(36);
  let made = 0;

  function stepsFor(body) {
    const request = api.read(body);
    // A request with no tools is for a title or the like.
    if (!request) return [{ text: '{}' }];
    const thread = /\[\[thread:(\w+)\]\]/.exec(request.first)?.[1] ?? 'main';
    if (seen.opening === undefined) seen.opening = JSON.stringify(body);
    else seen.told.push(...request.texts);
    for (const [id, text] of request.results) seen.calls[/call_\d+$/.exec(id)?.[0] ?? id] = text;
    const next = [nextStep(queues[thread]) ?? { text: 'Done.' }].flat();
    return next.map((step) => (step.tool ? { ...step, id: `${run}_call_${++made}` } : step));
  }

  const server = createServer(async (request, response) => {
    if (!api.path.test(request.url)) return response.writeHead(404).end();
    const body = await json(request);
    const { whole, chunks } = api.write(stepsFor(body), body, request.url);
    response.writeHead(200, { 'content-type': chunks ? 'text/event-stream' : 'application/json' });
    response.end(chunks ? chunks.map((chunk) => `data: ${chunk}\n\n`).join('') : whole);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Prints how the host ended, and what the model was shown. */
    finish({ exitCode, stdout, stderr }) {
      server.closeAllConnections();
      server.close();
      const results = Array.from({ length: made }, (_, index) => seen.calls[`call_${index + 1}`] ?? '');
      console.log(JSON.stringify({ exitCode, stderr, results, ...seen, shown: [stdout] }));
    },
  };
}
