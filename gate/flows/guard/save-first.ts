import { isAbsolute } from 'node:path';
import { remembered } from '../../base/memo.ts';
import { looksLikeOutput } from '../../base/repo/build-output.ts';
import { withParents } from '../../base/repo/paths.ts';
import { absoluteOf, placeOf } from '../../base/repo/place.ts';
import { listed } from '../../base/text/printable.ts';
import type { Aim } from '../../judge/command/at-risk.ts';
import { ask, type Ruling } from '../../judge/command/ruling.ts';
import { rebuiltTest } from '../../record/checkpoint/loose-files.ts';
import { type Receipt, saveFirst } from '../../record/checkpoint/receipt.ts';
import type { Context } from '../../record/model/context.ts';

export interface SavedFirst {
  receipt: Receipt;
  /** The command may change files that it does not name. */
  loose: boolean;
  /** A hold for whatever would be destroyed and is neither in the store nor exactly in git. */
  rulings: Ruling[];
}

/** Saves what a call is aimed at, and judges from the receipt. `found` may name more files that are at risk. */
export function saveAndJudge(context: Context, { needed, wanted, loose }: Aim, found: Ruling[] = []): SavedFirst {
  const { project } = context;
  for (const { rule, atRisk = [] } of found) for (const path of atRisk) needed.set(path, rule);
  const isRebuilt = remembered(rebuiltTest(project));
  const isOutput = (name: string): boolean => withParents(name).some((part) => isRebuilt(absoluteOf(project, part)));
  const names = [...needed.keys()].filter((name) => !isAbsolute(name) || placeOf(context, name).zone !== 'scratch');
  const output = new Set(names.filter((name) => looksLikeOutput(name) && isOutput(name)));
  const vital = names.filter((name) => !output.has(name));
  const receipt = saveFirst(context, vital, [...wanted, ...output]);

  const unsaved = new Set(receipt.unsaved);
  const lost = vital.filter((name) => unsaved.has(name) && !isOutput(name));
  const [first] = lost;
  const rule = first === undefined ? undefined : needed.get(first);
  const what = project.unsaved ? 'could not be saved in' : 'is too large for';
  const rulings = rule ? [ask(rule, `it would destroy what ${what} a checkpoint: ${listed(lost, 10)}`, lost)] : [];
  // Build output that was not worth a copy is not watched either.
  const isKept = (name: string): boolean => !unsaved.has(name) || !isOutput(name);
  const kept = { files: receipt.files.filter(([name]) => isKept(name)), unsaved: receipt.unsaved.filter(isKept) };
  return { receipt: kept, loose, rulings };
}
