import { posix } from 'node:path';
import { foldersAbove } from '../folders.ts';
import type { Language } from '../language.ts';

/** The names that packages hardly ever declare for themselves. */
export const BUILT_IN =
  /^(_|any|append|bool|byte|cap|close|comparable|complex(64|128)?|copy|delete|error|float(32|64)|imag|u?int(8|16|32|64|ptr)?|len|make|new|panic|print(ln)?|real|recover|rune|string)$/;

/** The version that brought `min`, `max` and `clear`, which many packages had written as helpers. */
const HELPERS_SINCE = 21;

export const isBuiltIn: Language['isBuiltIn'] = (name, { args }, path, { read }) => {
  const fits = name === 'clear' ? args?.length === 1 : /^(min|max)$/.test(name) && (args?.length ?? 0) > 1;
  if (!fits) return BUILT_IN.test(name);
  const manifest = foldersAbove(path)
    .map((folder) => read(posix.join(folder, 'go.mod')))
    .find((text) => text !== null);
  // Outside a module the toolchain decides. A go.mod with no version means 1.16.
  return manifest === undefined || Number(/^go\s+1\.(\d+)/m.exec(manifest)?.[1]) >= HELPERS_SINCE;
};
