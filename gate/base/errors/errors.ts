/** An error that a person can act on. It is printed as its cause and its fix, never as a stack trace. */
export abstract class GateError extends Error {
  abstract readonly exitCode: 1 | 2;
  readonly fix: string;

  constructor(cause: string, fix: string) {
    super(cause);
    this.fix = fix;
  }
}

/** Bad usage, or a file or event that cannot be read. */
export class InputError extends GateError {
  readonly exitCode = 2;
}

/** The request was understood, and the rules or the state of the tree do not allow it. */
export class Refusal extends GateError {
  readonly exitCode = 1;
}

/** gate's own state, git or the disk failed. */
export class Fault extends GateError {
  readonly exitCode = 2;
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export const isDiskFull = (error: unknown): boolean => ['ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '');

const FULL = ['the disk is full', 'Free some space and try again.'];
const DENIED = ['permission is denied', 'Check the owner and the permissions of that path.'];
const SYSTEM: Record<string, string[]> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EACCES: DENIED,
  EPERM: DENIED,
  EROFS: ['the file system is read-only', 'Make it writable, or run the command outside the sandbox.'],
};

/** What went wrong. A temporary file or a lock goes by the name of the file that it is for. */
export function causeOf(error: unknown): string {
  const [known] = SYSTEM[errorCode(error) ?? ''] ?? [];
  const path = (error as NodeJS.ErrnoException | undefined)?.path?.replace(/\.(\d+\.tmp|lock)$/, '');
  if (known) return path ? `${known} at ${path}` : known;
  return error instanceof Error ? error.message : String(error);
}

/** The cause and the fix of any thrown value, on one line. */
export function explainError(error: unknown): string {
  if (error instanceof GateError) return `${error.message}. ${error.fix}`;
  return `${causeOf(error)}. ${SYSTEM[errorCode(error) ?? '']?.[1] ?? 'Run `gate doctor` to check the installation.'}`;
}
