// The one way in which tests, the demo, the evaluation and the benchmarks get a home folder that is not the person's.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

/** Variables that lead a host, git or a shell to the person's own files, or tell of the session that started the run. */
const PERSONAL =
  /^(XDG_|CLAUDE|CODEX_|COPILOT_|GEMINI_|OPENCODE|ANTHROPIC_|OPENAI_|GIT_(?!SSL_|EXEC_PATH$)|(ZDOTDIR|BASH_ENV|ENV|HOMEDRIVE|HOMEPATH)$)/i;

/** Makes `home` the home folder of a program that is started with these variables. The XDG folders default to lie in it. */
export const homeVariables = (home) => ({
  HOME: home,
  CLAUDE_CONFIG_DIR: join(home, '.claude'),
  CODEX_HOME: join(home, '.codex'),
  ...(process.platform === 'win32' && {
    USERPROFILE: home,
    APPDATA: join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(home, 'AppData', 'Local'),
  }),
});

/** Gives this process, and all that inherit its environment, an empty home. Returns the function that deletes it. */
export function leaveRealHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'gate-home-')));
  process.env.GATE_TOOLS_HOME ??= homedir();
  for (const name of Object.keys(process.env)) if (PERSONAL.test(name)) delete process.env[name];
  Object.assign(process.env, homeVariables(home));
  return () => rmSync(home, { recursive: true, force: true, maxRetries: 3 });
}

/** Where npm finds its registry and cache, and rustup its compilers. Nothing else is given the real home. */
export const toolsHome = () => process.env.GATE_TOOLS_HOME ?? homedir();

export const npmEnvironment = () => ({
  npm_config_userconfig: join(toolsHome(), '.npmrc'),
  npm_config_cache: join(toolsHome(), '.npm'),
  ...process.env,
});
