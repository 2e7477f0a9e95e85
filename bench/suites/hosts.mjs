// What a whole tool call costs on each host that takes command hooks, through the commands that a default install gives it.
//   --rounds N   timed runs of each call (41)
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { STEPS } from '../../test/hosts/steps.mjs';
import { sleep } from '../calls/session.mjs';
import { median, workbench } from '../measure.mjs';
import { table } from '../table.mjs';

const WARM_UP = 8;
const CLAUDE = '.claude/settings.local.json';
const HOSTS = {
  'Claude Code': { steps: STEPS.claude, files: [CLAUDE], fields: (id) => ({ tool_use_id: id }) },
  // It runs Claude Code's hooks too, and gives a hook these names for its tools.
  'Copilot CLI': {
    steps: STEPS.copilot,
    files: ['.github/hooks/gate.json', CLAUDE],
    env: (root) => ({ COPILOT_CLI: '1', COPILOT_PROJECT_DIR: root }),
    fields: (_, tool) => ({ timestamp: new Date().toISOString(), tool_name: tool === 'bash' ? 'Bash' : 'Edit' }),
  },
  'Gemini CLI': { steps: STEPS.gemini, files: ['.gemini/settings.json'], events: ['BeforeTool', 'AfterTool'] },
};

export default function hosts({ rounds = 41 }) {
  const bench = workbench();
  const root = bench.repository('hosts', { 'a.ts': 'export const a = 0;\n' });
  for (const name of ['copilot', 'gemini']) bench.gate(root, ['install', '--host', name]);
  const where = { path: (name) => join(root, name) };
  const put = (value) => writeFileSync(where.path('a.ts'), `export const a = ${value};\n`);
  let count = 0;
  const calls = {
    'a command that only reads': (steps) => ({ step: steps.shell('git status'), work() {} }),
    'an edit': (steps) => ({
      step: steps.edit(where, 'a.ts', `= ${count};`, `= ${count + 1};`),
      work: () => put(++count),
    }),
    'a command that writes': (steps) => ({ step: steps.shell('sed -i s/x/y/ a.ts'), work: () => put(++count) }),
  };

  function timed(title, make, route) {
    const { steps, files, events = ['PreToolUse', 'PostToolUse'], env, fields } = HOSTS[title];
    const { step, work } = make(steps);
    const call = { session_id: title.slice(0, 6), cwd: root, tool_name: step.tool, tool_input: step.input };
    const [id, options] = [
      `call_${count}`,
      { cwd: root, env: { ...bench.env, ...env?.(root), GATE_ROUTE: route }, encoding: 'utf8' },
    ];
    const [before, after] = events.map((name, index) => {
      const commands = files.map(
        (file) => JSON.parse(readFileSync(where.path(file), 'utf8')).hooks[name][0].hooks[0].command,
      );
      const input = JSON.stringify({ ...call, hook_event_name: name, ...fields?.(id, step.tool) });
      if (index === 1) work();
      const start = performance.now();
      for (const command of commands) {
        const { status, stdout, stderr } = spawnSync('bash', ['-c', command], { ...options, input });
        if (status !== 0 || stdout !== '') throw new Error(`${title} was answered with ${status}: ${stdout}${stderr}`);
      }
      return performance.now() - start;
    });
    return before + after;
  }

  timed('Claude Code', calls['an edit'], '');
  sleep(2000);
  const rows = ['engine', 'hook'].flatMap((route) =>
    Object.entries(calls).map(([name, make]) => {
      // The hosts take turns, so that a machine whose speed drifts slows all alike.
      const runs = Array.from({ length: WARM_UP + Number(rounds) }, () =>
        Object.keys(HOSTS).map((title) => timed(title, make, route)),
      ).slice(WARM_UP);
      return [
        `${name}, by the ${route}`,
        ...Object.keys(HOSTS).map((_, index) => `${median(runs.map((run) => run[index])).toFixed(0)} ms`),
      ];
    }),
  );
  bench.gate(root, ['engine', 'stop']);
  table(['Tool call', ...Object.keys(HOSTS)], rows);
}
