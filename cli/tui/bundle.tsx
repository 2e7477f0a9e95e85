import { Writable } from 'node:stream';
import { render } from 'ink';
import { App } from './app.tsx';
import type { Screen, Size } from './frame.ts';

const ENTER = '\u001b[?1049h';
const CLEAR = '\u001b[2J\u001b[H';
const LEAVE = '\u001b[?1049l\u001b[?25h';

/** Draws on the terminal's alternate screen until the person quits. */
export async function show(screen: Screen): Promise<void> {
  const { stdout } = process;
  const sizeNow = (): Size => ({ columns: stdout.columns || 80, rows: stdout.rows || 24 });
  let size = sizeNow();
  // ink erases the scrollback when it finds a frame taller than the terminal, as after any shrinking. So it is told no height.
  const sink = new Writable({
    write(chunk, _, done) {
      stdout.write(chunk);
      done();
    },
  });
  const canvas = Object.assign(sink, { isTTY: true, columns: size.columns, rows: Number.POSITIVE_INFINITY });
  stdout.write(ENTER + CLEAR);
  const app = render(<App screen={screen} size={size} />, {
    stdout: canvas as NodeJS.WriteStream,
    patchConsole: false,
  });
  function resized(): void {
    const [old, now] = [size, sizeNow()];
    if (old.columns === now.columns && old.rows === now.rows) return;
    size = now;
    canvas.columns = now.columns;
    stdout.write(CLEAR);
    app.rerender(<App screen={screen} size={size} />);
  }
  stdout.on('resize', resized);
  for (const signal of ['SIGTERM', 'SIGHUP']) process.once(signal, () => app.unmount());
  try {
    await app.waitUntilExit();
  } finally {
    stdout.off('resize', resized);
    stdout.write(LEAVE);
  }
}
