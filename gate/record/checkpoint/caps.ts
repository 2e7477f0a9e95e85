const MIB = 2 ** 20;

/** What checkpoints hold. Destroying a file that they could not take needs a person. */
export const CAPS = {
  /** The whole store. */
  storeBytes: 512 * MIB,
  /** What a call may add even to a full store, so that ordinary edits go on. */
  alwaysBytes: 4 * MIB,
  /** The files that one call names. */
  namedFiles: 10_000,
  /** The files that a call does not name: the uncommitted ones, and again the ignored ones. */
  unnamedBytes: 128 * MIB,
  newFiles: 5000,
  /** The ignored files and folders that are watched for changes. */
  watchedEntries: 10_000,
  /** The files that are watched in the folders outside the project where a program runs. */
  besideFiles: 2000,
  /** The earlier contents that one call copies out of commits. A rewind reads the rest from git. */
  committedFiles: 5000,
  nestedRepositories: 30,
};
