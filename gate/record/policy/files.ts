import { foldPath } from '../../base/repo/fold-path.ts';
import { decodeText } from '../../base/text/decode.ts';
import type { Bounds, Config, PolicyTexts } from '../model/policy.ts';
import { BOUNDS_PATHS, parseBounds } from './bounds.ts';
import { CONFIG_PATH, parseConfig } from './config.ts';

export const POLICY_PATHS = [CONFIG_PATH, ...BOUNDS_PATHS];

/** The policy file that a path names, in any spelling. */
export const policyPath = (path: string): string | undefined => POLICY_PATHS.find((name) => name === foldPath(path));

export function withFile(texts: PolicyTexts, path: string, bytes: Buffer | null): PolicyTexts {
  const { [path]: _, ...others } = texts;
  return bytes === null ? others : { ...others, [path]: decodeText(bytes) };
}

export const configOf = (texts: PolicyTexts): Config => parseConfig(texts[CONFIG_PATH] ?? null);

export function boundsOf(texts: PolicyTexts): Bounds | null {
  const path = BOUNDS_PATHS.find((name) => name in texts);
  return path === undefined ? null : parseBounds(texts[path] ?? '', path);
}
