import type { SimpleGit, SimpleGitOptions } from 'simple-git';
import { type GitOptions, gitEnvironment, gitFailed, gitNotFound } from '../process.ts';

// The operations in this folder are the CLI's alone. The hook cannot wait for a promise, or for simple-git to load.

interface ClientOptions extends GitOptions, Pick<Partial<SimpleGitOptions>, 'unsafe'> {
  /** Settings for this call only. */
  config?: Record<string, string>;
}

/**
 * simple-git refuses git's variables and settings unless they are listed. These are the person's own, such as a
 * `safe.directory` in CI, and git must see the same repository here as it does in the hook.
 */
function allowing(env: NodeJS.ProcessEnv, { config = {}, unsafe }: ClientOptions): Partial<SimpleGitOptions> {
  const inherited = Object.entries(env).flatMap(([name, key = '']) => (/^GIT_CONFIG_KEY_/i.test(name) ? key : []));
  return {
    config: Object.entries(config).map(([key, value]) => `${key}=${value}`),
    allowEnvironment: Object.keys(env),
    allowConfig: [...Object.keys(config), ...inherited],
    unsafe: { allowUnsafeConfigEnvCount: true, allowAbbreviatedOptions: true, ...unsafe },
  };
}

/** simple-git counts a failure that prints nothing as a success, and puts stdout into its messages. */
function failingUnless(accept: number[]): SimpleGitOptions['errors'] {
  return (_, { exitCode, stdErr }) => {
    if (exitCode === 0 || accept.includes(exitCode)) return undefined;
    return Buffer.from(Buffer.concat(stdErr).toString().trim() || `exit ${exitCode}`);
  };
}

/** Makes one call of simple-git, with the environment and the faults that the hook's calls have. */
export async function withGit<T>(
  cwd: string,
  verb: string,
  call: (git: SimpleGit) => Promise<T>,
  options: ClientOptions = {},
): Promise<T> {
  const { simpleGit } = require('simple-git') as typeof import('simple-git');
  const env = gitEnvironment(cwd, options.index);
  try {
    const git = simpleGit(cwd, {
      ...allowing(env, options),
      errors: failingUnless(options.accept ?? []),
      // By default it stops reading 50 ms after git exits, which can cut the output short on a busy machine.
      completion: { onClose: true, onExit: false },
    });
    // It also sleeps 50 ms after a command that printed nothing. No option turns that off, but an empty chunk does.
    git.outputHandler((_, stdout) => stdout.once('end', () => stdout.emit('data', Buffer.alloc(0))));
    return await call(git.env(env));
  } catch (error) {
    const { message } = error as Error;
    throw message.includes('spawn git ENOENT') ? gitNotFound() : gitFailed(verb, message, options.index);
  }
}
