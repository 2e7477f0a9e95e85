import { HOSTS, installed } from '../hosts/hosts.ts';
import setUpHosts from '../hosts/setup.mjs';

/** The arguments with which each host goes on with its last session. */
const RESUME = {
  claude: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash', '--continue'],
  codex: ['--sandbox', 'workspace-write', 'resume', '--last'],
};

/** A repository with gate installed, and a function that has a real host take the next turn of one session in it. */
export function hosted(name, files) {
  setUpHosts();
  const app = installed(files);
  const host = HOSTS[name];
  let turns = 0;
  function turn(prompt, steps) {
    const own = steps.map((step, at) => ({ ...step, id: `toolu_${turns}_${at}` }));
    return host.session(app, own, { prompt, args: turns++ > 0 ? RESUME[name] : undefined });
  }
  return { app, host, turn };
}
