/** Gives the line of each offset in a text, in one pass. The offsets must be asked for in order. */
export function lineCounter(text: string, first = 1): (offset: number) => number {
  let [line, next] = [first, text.indexOf('\n')];
  return (offset) => {
    for (; next !== -1 && next < offset; next = text.indexOf('\n', next + 1)) line++;
    return line;
  };
}

export const lineAt = (text: string, offset: number): number => lineCounter(text)(offset);
