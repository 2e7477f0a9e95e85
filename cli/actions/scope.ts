import { join } from 'node:path';
import { literalFolder } from '../../gate/base/repo/patterns.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { budgetOf } from '../../gate/judge/scope/describe.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { TASK_SOURCE } from '../../gate/record/policy/task-scope.ts';

interface Bound {
  kind: 'editable' | 'forbidden' | 'budget';
  value: string;
  /** The bounds file, or `gate scope`. */
  source: string;
}

/** The bounds in force, as `gate scope` and the MCP tools give them. */
export function boundsInForce({ policy }: Context) {
  const { bounds, fileBounds, task, config } = policy;
  const rows = (kind: Bound['kind'], all: string[], fromTask: string[] = []): Bound[] =>
    all.map((value) => ({ kind, value, source: fromTask.includes(value) ? TASK_SOURCE : (fileBounds?.file ?? '') }));
  return {
    mode: policy.off ? 'off' : policy.mode,
    file: fileBounds?.file ?? null,
    editable_paths: bounds?.editable ?? [],
    forbidden_areas: bounds?.forbidden ?? [],
    churn_budget: { max_files: bounds?.maxFiles ?? null, max_lines: bounds?.maxLines ?? null },
    task: task && { set_by: task.by, branch: task.branch },
    sources: [
      ...rows('editable', bounds?.editable ?? [], task?.editable),
      ...rows(
        'forbidden',
        bounds?.forbidden ?? [],
        task?.forbidden.filter((area) => !fileBounds?.forbidden.includes(area)),
      ),
      ...rows('budget', bounds ? budgetOf(bounds) : [], task ? budgetOf(task) : []),
    ],
    checks: config.checks,
    warnings: [
      ...(bounds?.editable.length ? [] : ['No editable paths are set, so any path that is not forbidden is in scope.']),
      ...policy.unapproved.map(({ path }) => `A change to ${path} waits for the person, and is not in force.`),
      ...policy.warnings,
    ],
  };
}

export function describeBounds({ project }: Context, { sources, task }: ReturnType<typeof boundsInForce>): string[] {
  if (sources.length === 0) return ['There are no bounds. `gate scope PATH...` sets them for the task at hand.'];
  const width = Math.min(40, Math.max(...sources.map(({ value }) => oneLine(value).length)));
  const rows = sources.map(({ kind, value, source }) => {
    const isAbsent = kind !== 'budget' && !statOf(join(project.root, literalFolder(value)));
    return `${kind.padEnd(9)}  ${oneLine(value).padEnd(width)}  from ${source}${isAbsent ? '  (no such path yet)' : ''}`;
  });
  if (!task) return rows;
  const where = task.branch === null ? '' : ` on the branch ${oneLine(task.branch)}`;
  return [...rows, `Set by ${task.set_by === 'agent' ? 'the agent' : 'you'}${where}. \`gate scope --clear\` ends it.`];
}
