/** `node:os` is loaded only for the calls that ask. */
const os = () => require('node:os') as typeof import('node:os');

export const homeFolder = (): string => os().homedir();
export const tempFolder = (): string => os().tmpdir();
