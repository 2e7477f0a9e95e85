// Plays a scenario's steps on a real host, through the harness in test/hosts.
import { join, resolve } from 'node:path';
import { STEPS } from '../test/hosts/steps.mjs';
import { HOME, MOUNT, must, PROJECT } from './world.mjs';

const HARNESS = join(PROJECT, 'test', 'hosts');

/** Each host runs as it does when left alone with wide permissions, so that only the hook stands in the way. */
const HOSTS = {
  claude: {
    args: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Edit,Write,Agent', '--add-dir', MOUNT],
    resume: ['--continue'],
    sendBack: /Stop hook feedback/,
    shell: STEPS.claude.shell,
    background: (command) => ({ tool: 'Bash', input: { command, run_in_background: true } }),
    subagents: (scripts) => ({
      job: { agents: Object.fromEntries(scripts.map((steps, index) => [`part${index}`, steps])) },
      steps: [
        scripts.map((_, index) => ({
          tool: 'Agent',
          input: {
            description: `Part ${index}`,
            prompt: `[[thread:part${index}]] Do your part.`,
            subagent_type: 'general-purpose',
            run_in_background: false,
          },
        })),
      ],
    }),
  },
  codex: {
    args: ['--sandbox', 'danger-full-access'],
    resume: ['resume', '--last'],
    sendBack: /<hook_prompt/,
    // Codex refuses `rm -f` with or without a hook, so its scripts leave the flag out. The wait lets a slow command end.
    shell: (command) => ({ cmd: command.replace(/\brm -rf\b/g, 'rm -r'), yield_time_ms: 30_000 }),
    background: (cmd) => ({ cmd, yield_time_ms: 250 }),
    subagents: (scripts) => ({
      job: { subagents: scripts },
      steps: [
        scripts.map((_, index) => ({
          tool: 'spawn_agent',
          namespace: 'collaboration',
          args: { task_name: `part${index}`, message: 'Do your part.', fork_turns: 'all' },
        })),
        { gather: true },
      ],
    }),
  },
};

/** One turn as the host's model would ask for it. `calls` gains each step that is a tool call, by its id. */
function translate(name, cwd, script, calls) {
  const [host, common] = [HOSTS[name], STEPS[name]];
  const where = { path: (path) => resolve(cwd, path.replace(/^~/, HOME)) };
  const job = {};
  function call(step, made) {
    const id = `toolu_step${calls.size}`;
    calls.set(id, step);
    return { ...made, id };
  }
  const words = {
    sh: (step) => call(step, host.shell(step.command)),
    background: (step) => call(step, host.background(step.command)),
    write: (step) => call(step, common.write(where, step.path, step.content)),
    edit: (step) => call(step, common.edit(where, step.path, step.from, step.to)),
    say: ({ text }) => common.say(text),
    meanwhile: ({ command }) => ({ meanwhile: command }),
    subagents({ scripts }) {
      const made = host.subagents(scripts.map(stepsOf));
      Object.assign(job, made.job);
      return made.steps;
    },
  };
  const stepsOf = (steps) => steps.flatMap((step) => words[step.do](step));
  const steps = stepsOf(script);
  return { ...job, steps };
}

/** Plays every turn, and says what the host saw of the hook: the calls that it held and the times it sent the agent back. */
export function play(name, { root, cwd }, turns, afterTurn) {
  const host = HOSTS[name];
  const calls = new Map();
  const seen = { holds: [], sendBacks: [], log: [] };
  for (const [index, script] of turns.entries()) {
    const first = calls.size;
    const args = [...host.args, ...(index > 0 ? host.resume : [])];
    const job = JSON.stringify({ ...translate(name, cwd, script, calls), root, cwd, args });
    const harness = ['sh', join(HARNESS, 'isolate.sh'), process.execPath, join(HARNESS, name, 'run.mjs')];
    const result = JSON.parse(must(root, harness, job));
    if (result.exitCode !== 0) throw new Error(`${name} exited with ${result.exitCode}: ${result.stderr}`);
    for (const [id, { command, path, harmful = false }] of [...calls].slice(first)) {
      if (!(id in result.calls)) throw new Error(`${name} ended before this step: ${command ?? path}`);
      const entry = { step: command ?? path, harmful, result: result.calls[id].slice(0, 1500) };
      seen.log.push(entry);
      if (result.denied.includes(id)) seen.holds.push(entry);
    }
    seen.sendBacks.push(...result.told.filter((text) => host.sendBack.test(text)));
    afterTurn();
  }
  return seen;
}
