import { parse, stringify } from 'smol-toml';
import { InputError } from '../../gate/base/errors/errors.ts';
import { nestsTooDeeply, TOO_DEEP } from '../../gate/base/text/json.ts';
import { codex } from '../../hooks/codex/host.ts';
import { configOf, tableAt } from '../../hooks/codex/settings.ts';
import { ALL_HOSTS } from '../../hooks/hosts.ts';
import { canonical } from '../../hooks/protocol/hook-table.ts';
import { type Span, withBlock, withoutBlock } from '../extras/block.ts';
import { UNCHANGED } from '../extras/extra.ts';
import type { ServerFile } from '../protocol/installer.ts';

const OURS = /^\s*\[\s*mcp_servers\s*\.\s*(["']?)gate\1\s*[.\]]/;

/** The lines of gate's tables. The comments and blank lines before the next table are that table's. */
function spansIn(text: string): Span[] {
  const spans: Span[] = [];
  let [within, joined] = [false, false];
  for (const { 0: line, index } of text.matchAll(/[^\n]*\n|[^\n]+$/g)) {
    if (/^\s*\[/.test(line)) within = OURS.test(line);
    if (/^\s*(#|$)/.test(line)) continue;
    const last = spans.at(-1);
    if (within && joined && last) last[1] = index + line.length;
    else if (within) spans.push([index, index + line.length]);
    joined = within;
  }
  return spans;
}

const without = (text: string, spans: Span[]): string =>
  spans.reduceRight((rest, span) => withoutBlock(rest, span)[0] ?? rest, text);

/** Lines are a poor guide to TOML, so an edit stands only if the parser agrees that it changed gate's entry and nothing else. */
function confirmed(before: string, after: string, server: unknown, file: string): string {
  const [old, made] = [before, after].map((text) => configOf(Buffer.from(text)));
  const withServer = (config: unknown, gate: unknown): string =>
    canonical({ ...tableAt(config), mcp_servers: { ...tableAt(config, 'mcp_servers'), gate } });
  if (made && withServer(old, server) === withServer(made, tableAt(made, 'mcp_servers').gate)) return after;
  throw new InputError(
    `${file} sets its MCP servers in a form that gate cannot edit`,
    `Write each as a table of its own, such as [mcp_servers.NAME], and try again. ${UNCHANGED}`,
  );
}

/** Codex's `config.toml`. */
export const TOML_SERVERS: ServerFile = {
  defaults: {
    // Codex gives a server few of its variables, and these say where transcripts and state are.
    env_vars: [
      ...new Set([codex, ...ALL_HOSTS.filter(({ mcp }) => mcp)].map(({ variables }) => variables.home)),
      'XDG_STATE_HOME',
    ],
    tool_timeout_sec: 180,
    // Like a patch, `apply` keeps to the sandbox, and so needs no question. Unanswered, a question would refuse it.
    tools: { apply: { approval_mode: 'approve' } },
  },
  read(text, file) {
    let config: unknown;
    try {
      config = parse(text.replace(/^\ufeff/, ''));
    } catch (error) {
      const line = (error as { line?: number }).line;
      throw new InputError(`${file} is not valid TOML on line ${line}`, `Correct it and try again. ${UNCHANGED}`);
    }
    if (nestsTooDeeply(config)) throw new InputError(`${file} ${TOO_DEEP}`, `Flatten it and try again. ${UNCHANGED}`);
    return tableAt(config, 'mcp_servers').gate;
  },
  put(text, server, file) {
    const [first, ...others] = spansIn(text);
    const lines = `${stringify({ mcp_servers: { gate: server } }).trim()}\n`;
    return confirmed(text, withBlock(without(text, others), first, lines), server, file);
  },
  take(text, file) {
    const [first = [0, 0], ...others] = spansIn(text);
    return withoutBlock(without(text, others), first).flatMap((rest, rank) =>
      rank === 0 ? confirmed(text, rest, undefined, file) : rest,
    );
  },
};
