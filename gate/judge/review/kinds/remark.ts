import type { ChangedText } from '../read/changed-text.ts';

export type RemarkKind =
  'check loosened' | 'code left out' | 'migration edited' | 'secret in source' | 'new package' | 'major upgrade';

/** Something in a change that a reviewer must see. */
export interface Remark {
  kind: RemarkKind;
  path: string;
  line?: number;
  what: string;
}

/** Every other file here has this one signature. It gets all the files, since what leaves one may arrive in another. */
export type Reviewer = (files: ChangedText[]) => Remark[];

export const remark = (kind: RemarkKind, path: string, line: number | undefined, what: string): Remark => ({
  kind,
  path,
  line,
  what,
});
