/** Two versions of a text as lines, without those at the end that both have. They are the same before `start`. */
export function changedLines(before: string, after: string): { old: string[]; now: string[]; start: number } {
  const [old, now] = [before.split('\n'), after.split('\n')];
  let start = 0;
  while (start < old.length && old[start] === now[start]) start++;
  while (old.length > start && now.length > start && old.at(-1) === now.at(-1)) {
    old.pop();
    now.pop();
  }
  return { old, now, start };
}
