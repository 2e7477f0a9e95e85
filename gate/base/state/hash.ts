/** node:crypto is loaded on need, since that takes a seventh of a Node start and a call that only reads hashes nothing. */
export const sha256 = (data: Buffer | string): string =>
  (require('node:crypto') as typeof import('node:crypto')).createHash('sha256').update(data).digest('hex');

export const hashOf = (bytes: Buffer | null): string | null => (bytes === null ? null : sha256(bytes));
