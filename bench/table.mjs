/** Prints a Markdown table whose columns after the first are figures. */
export function table(head, lines) {
  const rule = head.map((_, index) => (index === 0 ? '---' : '---:'));
  console.log(`${[head, rule, ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}

/** Marks a figure that misses its target, and sets exit status 1 for it. */
export function judged(text, met) {
  if (!met) process.exitCode = 1;
  return met ? text : `${text} MISSED`;
}
