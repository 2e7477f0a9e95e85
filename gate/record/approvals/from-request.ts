import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { EVENTS } from '../../../math/score.ts';
import { InputError } from '../../base/errors/errors.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { realEntry, realPath } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { checked } from '../../base/text/checked.ts';
import { parseJsonFile } from '../../base/text/jsonc.ts';
import { requirePath } from '../../base/text/limits.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { DeclaredRisk } from '../model/assessment.ts';
import type { Write } from '../model/candidate.ts';

const FORM = 'A request is {"files": [{"path", and one of "content", "content_base64" or "delete": true}]}.';

function requestShape() {
  const share = z.optional(z.number().check(z.gte(0), z.lte(1)));
  const file = z.object({
    path: z.string().check(z.minLength(1)),
    content: z.optional(z.string()),
    content_base64: z.optional(z.string()),
    delete: z.optional(z.boolean()),
  });
  const risk = z.object({ event: z.optional(z.string()), p_event: share, probability: share, disutility: share });
  return z.object({
    task: z.optional(z.unknown()),
    files: z.array(file).check(z.minLength(1)),
    risks: z.nullish(z.array(z.union([z.string(), risk]))),
    checks: z.optional(z.unknown()),
  });
}
type Request = z.infer<ReturnType<typeof requestShape>>;

function toWrite(project: Project, file: Request['files'][number], name: string): Write {
  const where = `${name}: ${oneLine(file.path)}`;
  const given = [file.content !== undefined, file.content_base64 !== undefined, file.delete === true].filter(Boolean);
  if (given.length !== 1 || file.path.includes('\0'))
    throw new InputError(`${where} needs a valid path and exactly one change`, FORM);
  if (!/^[\w+/\s-]*(={1,2}\s*)?$/.test(file.content_base64 ?? ''))
    throw new InputError(`${where} has content_base64 that is not base64`, FORM);
  requirePath(file.path, name);
  const spelled = resolve(project.root, file.path.replaceAll('\\', '/'));
  const absolute = file.delete ? realEntry(spelled) : realPath(spelled);
  const after =
    file.content === undefined ? Buffer.from(file.content_base64 ?? '', 'base64') : Buffer.from(file.content);
  return { absolute, spelled, before: entryBytes(absolute), after: file.delete ? null : after };
}

/** Reads the JSON form of a candidate. A risk that names none of the events is a remark, and enters no score. */
export function readRequest(project: Project, text: string, name: string): { writes: Write[]; risks: DeclaredRisk[] } {
  const request = checked(requestShape(), parseJsonFile(text, name), name, FORM);
  const risks = (request.risks ?? []).flatMap((given) => {
    const risk = typeof given === 'string' ? { event: given } : given;
    const event = EVENTS.find((known) => known === risk.event);
    return event ? [{ event, p_event: risk.p_event ?? risk.probability, disutility: risk.disutility }] : [];
  });
  return { writes: request.files.map((file) => toWrite(project, file, name)), risks };
}
