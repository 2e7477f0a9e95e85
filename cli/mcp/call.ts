import { explainError, Fault } from '../../gate/base/errors/errors.ts';
import { openProject } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { isWritable } from '../../gate/base/state/state.ts';
import { maskFields } from '../../gate/base/text/mask-fields.ts';
import { printable } from '../../gate/base/text/printable.ts';
import { SCHEMA_VERSION } from '../../gate/base/version.ts';
import { takeMcpCall } from '../../gate/record/session/mcp-calls.ts';
import { openContext } from '../../hooks/context.ts';
import { ALL_HOSTS } from '../../hooks/hosts.ts';
import type { CallTool } from './bundle.ts';
import { HANDLERS, type Request } from './handlers.ts';
import type { Result } from './tools.ts';

const USUAL_LIMIT = 100;

/** Nothing is kept between calls, so each meets the policy and the tree as they are. */
function requestFor(home: string, meta: Record<string, unknown>): Request {
  const started = openProject(home);
  const id = ALL_HOSTS.map(({ mcp }) => mcp && meta[mcp.callIdKey]).find((value) => typeof value === 'string');
  const announced = id === undefined || !isWritable(started.state) ? null : takeMcpCall(started.state, id);
  const project = announced ? openProject(announced.root) : started;
  if (!statOf(project.root)) throw new Fault(`${project.root} no longer exists`, 'Restart the session.');
  project.state.dry = !isWritable(project.state);
  return { context: openContext(project, announced?.caller ?? null), meta };
}

/** A host cuts off or files away a long result, so long lists are cut here, where it can be said. */
function limited({ data, lines }: Result, limit: number): Result {
  const long = Object.entries(data).filter(([, value]) => Array.isArray(value) && value.length > limit);
  if (long.length === 0) return { data, lines };
  const omitted = Object.fromEntries(long.map(([key, list]) => [key, list.length - limit]));
  const cut = Object.fromEntries(
    long.map(([key, list]) => [key, key === 'actions' ? list.slice(-limit) : list.slice(0, limit)]),
  );
  const skipped = lines.length - limit - 10;
  return {
    data: { ...data, ...cut, omitted },
    lines: skipped > 0 ? lines.toSpliced(limit, skipped, `(${skipped} lines left out)`) : lines,
  };
}

/** `home` is the folder that the server was started in. */
export const callFrom =
  (home: string): CallTool =>
  async (name, args, meta) => {
    try {
      const whole = await HANDLERS[name](requestFor(home, meta), args);
      const limit = 'limit' in args && typeof args.limit === 'number' ? args.limit : USUAL_LIMIT;
      const { data, lines } = name === 'explore' || name === 'bounds' ? whole : limited(whole, limit);
      return maskFields({
        content: [{ type: 'text', text: printable(lines.join('\n')) }],
        structuredContent: { schema_version: SCHEMA_VERSION, ...data },
      });
    } catch (error) {
      return maskFields({ isError: true, content: [{ type: 'text', text: printable(explainError(error)) }] });
    }
  };
