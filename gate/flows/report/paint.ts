/** Colours text that is already safe to print. `meaning` picks the colour, and is the text itself unless given. */
export type Paint = (text: string, meaning?: string) => string;

export const unpainted: Paint = (text) => text;

const COLOURS: [code: string, meanings: string][] = [
  ['1;31', 'CRITICAL BLOCK critical'],
  ['31', 'WIDE high failed hold removed'],
  ['33', 'MODERATE WARN medium pending running partial unknown'],
  ['32', 'CONTAINED PASS passed approval added'],
  ['36', 'hunk'],
  ['1', 'title'],
  ['2', 'quiet'],
];

const coloured: Paint = (text, meaning = text) => {
  const code = COLOURS.find(([, meanings]) => meanings.split(' ').includes(meaning))?.[0];
  return code ? `\u001b[${code}m${text}\u001b[0m` : text;
};

/** Colour on a terminal, unless NO_COLOR or FORCE_COLOR says otherwise. */
export function paintFor(terminal: boolean, { NO_COLOR, FORCE_COLOR, TERM }: NodeJS.ProcessEnv): Paint {
  if (NO_COLOR || FORCE_COLOR === '0') return unpainted;
  return FORCE_COLOR || (terminal && TERM !== 'dumb') ? coloured : unpainted;
}
