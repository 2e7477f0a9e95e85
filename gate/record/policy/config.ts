import * as z from 'zod/mini';
import { STAGES, type Stage } from '../../../math/criticality.ts';
import { cleanPattern, findPattern } from '../../base/repo/patterns.ts';
import { checked } from '../../base/text/checked.ts';
import { parseJsonFile } from '../../base/text/jsonc.ts';
import { requirePattern, requireSize } from '../../base/text/limits.ts';
import { type Config, HOLD_ROUTES, MODES, VERDICTS } from '../model/policy.ts';
import { describeKey, unknownKeys } from './keys.ts';
import { ruleWarnings } from './rule-keys.ts';

export const CONFIG_PATH = '.gate/config.json';

export function configShape() {
  const strings = z.optional(z.array(z.string().check(z.minLength(1))));
  return z.object({
    mode: z.optional(z.enum(MODES)),
    holds: z.optional(z.enum(HOLD_ROUTES)),
    criticality: z.optional(z.object({ C0: strings, C1: strings, C2: strings, C3: strings, C4: strings })),
    thresholds: z.optional(z.object({ max_expected_loss: z.optional(z.number().check(z.gte(0))) })),
    checks: strings,
    generated: strings,
    rules: z.optional(z.record(z.string(), z.enum(VERDICTS))),
  });
}

/** Reads the config file's text. Null, for no file, gives the defaults. */
export function parseConfig(text: string | null): Config {
  let file: z.infer<ReturnType<typeof configShape>> = {};
  let warnings: string[] = [];
  if (text !== null) {
    requireSize(text.length, 1, CONFIG_PATH, 'Name folders and patterns, not each file.');
    const shape = configShape();
    const value = parseJsonFile(text, CONFIG_PATH);
    file = checked(shape, value, CONFIG_PATH, 'Correct that value.');
    warnings = [
      ...unknownKeys(shape, value).map((key) => `${describeKey(CONFIG_PATH, key)}, which is ignored.`),
      ...ruleWarnings(CONFIG_PATH, Object.keys(file.rules ?? {})),
    ];
  }
  const clean = (pattern: string): string => cleanPattern(requirePattern(pattern, CONFIG_PATH));
  const patterns = (stage: Stage): string[] => (file.criticality?.[stage] ?? []).map(clean);
  return {
    mode: file.mode ?? null,
    holds: file.holds ?? null,
    criticality: { C0: patterns('C0'), C1: patterns('C1'), C2: patterns('C2'), C3: patterns('C3'), C4: patterns('C4') },
    maxExpectedLoss: file.thresholds?.max_expected_loss ?? 0.45,
    checks: file.checks ?? [],
    generated: (file.generated ?? []).map(clean),
    rules: file.rules ?? {},
    warnings,
  };
}

/** The highest stage that lists the path, or C2. */
export function stageOf(config: Config, path: string): Stage {
  return STAGES.findLast((stage) => findPattern(config.criticality[stage], path) !== undefined) ?? 'C2';
}
