const BAR_WIDTH = 30;
const REDRAW_MS = 80;

type ProgressLine = (done: number, total: number) => void;

/** Runs `work` with a progress bar if stderr is a terminal. */
export function withProgress<T>(title: string, work: (onProgress?: ProgressLine) => T): T {
  if (!process.stderr.isTTY) return work();
  let drawn = 0;
  const draw: ProgressLine = (done, total) => {
    if (done < total && Date.now() - drawn < REDRAW_MS) return;
    drawn = Date.now();
    const bar = '#'.repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '-');
    process.stderr.write(`\r${title} [${bar}] ${done}/${total}`);
  };
  const clear = (): void => {
    if (drawn > 0) process.stderr.write('\r\x1b[K');
  };
  let result: T | undefined;
  try {
    result = work(draw);
    return result;
  } finally {
    if (result instanceof Promise) result.then(clear, clear);
    else clear();
  }
}
