const MAX_CALL_LENGTH = 8000;
/** After this many calls whose arguments could not be counted, only short ones are read. */
const MAX_UNCOUNTED = 50;
const SHORT_CALL_LENGTH = 200;

/** Reads the calls of one text, each from just inside its parenthesis. `read` ends a list that it cannot count with a spread. */
export function callReader<Call extends { args?: string[] }>(
  text: string,
  read: (inside: string) => Call,
): (start: number) => Call {
  let uncounted = 0;
  return (start) => {
    const call = read(text.slice(start, start + (uncounted < MAX_UNCOUNTED ? MAX_CALL_LENGTH : SHORT_CALL_LENGTH)));
    if (call.args?.at(-1) === '...') uncounted++;
    return call;
  };
}
