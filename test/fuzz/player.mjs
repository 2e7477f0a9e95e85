// Plays many events to the hook's code in one process, then walks through the terminal view. It runs no command.
import { appendFileSync, readFileSync, writeSync } from 'node:fs';
import { TerminalView } from '../../cli/tui/observatory.ts';
import { openProject } from '../../gate/base/repo/project.ts';
import { openSource } from '../../gate/flows/views/source.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { main } from '../../hooks/main.ts';

for (const { host, event, file, text } of JSON.parse(readFileSync(0, 'utf8')))
  if (event) main(['--host', host], { text: JSON.stringify(event), oversized: false });
  else appendFileSync(file, text);

const screen = new TerminalView(openSource(openProject(process.cwd()), hostRules), () => {});
const repeated = (times, keys) => Array.from({ length: times }, () => keys).flat();
for (const key of ['1', ...repeated(30, ['n']), '2', ...repeated(60, ['return', 'escape', 'up'])]) {
  screen.press(key);
  const { panes, notice } = screen.frame({ columns: 90, rows: 60 });
  writeSync(1, `${[...panes.flatMap(({ rows }) => rows), ...notice].map(({ text }) => text).join('\n')}\n`);
}
process.exit(0);
