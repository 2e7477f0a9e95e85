import { join } from 'node:path';
import * as z from 'zod/mini';
import { explainError } from '../../base/errors/errors.ts';
import { readHead } from '../../base/repo/head.ts';
import { type Project, worktreeEntry } from '../../base/repo/project.ts';
import { readBytes } from '../../base/state/disk.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import { hashOf } from '../../base/state/hash.ts';
import { decodeText } from '../../base/text/decode.ts';
import { BUILD } from '../../base/version.ts';
import { whoseChange } from '../authorship/authorship.ts';
import type { Bounds, Config, HoldRoute, LocalChoice, LocalSettings, Policy, PolicyTexts } from '../model/policy.ts';
import { onBranch, parseBounds } from './bounds.ts';
import { CONFIG_PATH, parseConfig } from './config.ts';
import { boundsOf, configOf, POLICY_PATHS, withFile } from './files.ts';
import { isOff, readLocal } from './local.ts';
import { loosening } from './loosening.ts';
import { taskScopeOf, withTask } from './task-scope.ts';

interface Accepted {
  files: PolicyTexts;
  /** What this build of gate made of the files, which saves parsing them on every call. */
  parsed?: { by: string; config: Config; bounds: Bounds | null };
}

const ACCEPTED: Format<Accepted> = {
  verbatim: true,
  version: 1,
  shape: () => z.object({ files: z.record(z.string(), z.string()) }),
};

type Files = Pick<Policy, 'texts' | 'broken' | 'unapproved'> & { meantStrict: boolean };

function isTrusted(project: Project, path: string, bytes: Buffer | null): boolean {
  const { owner, approved } = whoseChange(project, path, hashOf(bytes));
  return approved || owner === 'person' || owner === 'baseline';
}

/** Moves the accepted copy of each policy file up to the one on disk, where that is readable and may be trusted. */
function readFiles(project: Project, accepted: PolicyTexts | null): Files {
  const files: Files = { texts: accepted ?? {}, broken: [], unapproved: [], meantStrict: false };
  for (const path of POLICY_PATHS) {
    let text: string | undefined;
    try {
      const bytes = readBytes(join(project.root, path));
      text = bytes ? decodeText(bytes) : undefined;
      if (text === files.texts[path]) continue;
      if (text !== undefined && path === CONFIG_PATH) parseConfig(text);
      else if (text !== undefined) parseBounds(text, path);
      const next = withFile(files.texts, path, bytes);
      const ways = accepted ? loosening(files.texts, next) : [];
      if (ways.length > 0 && !isTrusted(project, path, bytes)) files.unapproved.push({ path, bytes, ways });
      else files.texts = next;
    } catch (error) {
      const message = explainError(error);
      files.broken.push({ path, message: message.includes(path) ? message : `${path} cannot be read: ${message}` });
      files.meantStrict ||= path === CONFIG_PATH && /"mode"\s*:\s*"strict"/.test(text ?? '');
    }
  }
  return files;
}

/** Of a choice made with `gate install` and the config file's, the one that was set later holds. */
const stands = <Value>(choice: LocalChoice<Value>, inFile: Value | null): boolean =>
  inFile === null || inFile === choice.over;

const chooseHolds = (config: Config, { holds }: LocalSettings): HoldRoute =>
  holds && stands(holds, config.holds) ? holds.value : (config.holds ?? 'ask');

function chooseMode(config: Config, { mode }: LocalSettings): Pick<Policy, 'mode' | 'modeSource'> {
  if (mode && stands(mode, config.mode)) return { mode: mode.value, modeSource: 'gate install --mode' };
  return config.mode ? { mode: config.mode, modeSource: CONFIG_PATH } : { mode: 'guard', modeSource: 'the default' };
}

/** Loads the policy even when gate's own state cannot be used, because path rules must hold through any fault. */
export function loadPolicy(project: Project): Policy {
  const warnings: string[] = [];
  const attempt = <T>(action: () => T): T | null => {
    try {
      return action();
    } catch (error) {
      warnings.push(explainError(error));
      return null;
    }
  };
  const name = worktreeEntry(project, 'policy.json');
  const accepted = attempt(() => readDocument(project.state, name, ACCEPTED));
  const { meantStrict, ...files } = readFiles(project, accepted?.files ?? null);
  const known = files.texts === accepted?.files && accepted.parsed?.by === BUILD ? accepted.parsed : undefined;
  const parsed = known ?? { by: BUILD, config: configOf(files.texts), bounds: boundsOf(files.texts) };
  if (!known) attempt(() => writeDocument(project.state, name, ACCEPTED, { files: files.texts, parsed }));

  const local = attempt(() => readLocal(project.state)) ?? {};
  const { config, bounds } = parsed;
  const fileBounds = bounds?.branch
    ? onBranch(
        bounds,
        attempt(() => readHead(project).branch),
      )
    : bounds;
  const task = attempt(() => taskScopeOf(project, local));
  return {
    ...files,
    ...(meantStrict ? { mode: 'strict', modeSource: CONFIG_PATH } : chooseMode(config, local)),
    holds: chooseHolds(config, local),
    local,
    off: isOff(local),
    config,
    bounds: withTask(fileBounds, task),
    fileBounds,
    task,
    warnings: [...warnings, ...config.warnings, ...(bounds?.warnings ?? [])],
  };
}
