import * as z from 'zod/mini';
import { InputError } from '../../base/errors/errors.ts';
import { checked } from '../../base/text/checked.ts';
import { parseJsonFile } from '../../base/text/jsonc.ts';
import { requirePattern, requireSize } from '../../base/text/limits.ts';
import { describeKey, unknownKeys } from '../../record/policy/keys.ts';
import { type Adapter, DEFAULTS, presetsFor } from './presets.ts';

function adapterShape(kinds: string[]) {
  const words = z.optional(z.array(z.string().check(z.trim(), z.minLength(1))));
  return z.object({
    extends: z.optional(z.enum(kinds)),
    files: words,
    text: z.optional(z.enum(['tasks', 'rules', 'all', 'none'])),
    links: words,
    editable_fields: words,
    forbidden_fields: words,
    editable_phrases: words,
    forbidden_phrases: words,
    relative_to: z.optional(z.enum(['root', 'file'])),
    one_task: z.optional(z.boolean()),
  });
}

export const presetAdapter = (kind: string | undefined, instructionFiles: string[] = []): Adapter => ({
  ...DEFAULTS,
  ...presetsFor(instructionFiles)[kind ?? ''],
});

/** A user's own adapter. Its phrases add to the usual ones, and its other keys replace those of the preset `kind`. */
export function parseAdapter(text: string, name: string, kind?: string, instructionFiles: string[] = []): Adapter {
  requireSize(text.length, 1, name, 'Check that it is the adapter.');
  const shape = adapterShape(Object.keys(presetsFor(instructionFiles)));
  const value = parseJsonFile(text, name);
  const { extends: preset = kind, ...own } = checked(shape, value, name, 'Correct that value.');
  const [unknown] = unknownKeys(shape, value);
  if (unknown) throw new InputError(describeKey(name, unknown), `The keys are ${Object.keys(shape.shape).join(', ')}.`);
  for (const pattern of own.files ?? []) requirePattern(pattern, name);
  const base = presetAdapter(preset, instructionFiles);
  return {
    ...base,
    ...own,
    editable_phrases: [...base.editable_phrases, ...(own.editable_phrases ?? [])],
    forbidden_phrases: [...base.forbidden_phrases, ...(own.forbidden_phrases ?? [])],
  };
}
