import { Box, type Key, Text, type TextProps, useApp, useInput } from 'ink';
import { type ReactElement, useEffect, useReducer } from 'react';
import type { Frame, Screen, ScreenRow, Size } from './frame.ts';
import type { Tone } from './lines.ts';

const STYLES: Record<Tone, TextProps> = {
  plain: {},
  title: { bold: true },
  quiet: { dimColor: true },
  good: { color: 'green' },
  bad: { color: 'red' },
  warn: { color: 'yellow' },
  hunk: { color: 'cyan' },
};
const NAMED = 'upArrow downArrow leftArrow rightArrow pageUp pageDown home end return escape tab'.split(' ');

/** Text that arrives at once was pasted, and is no key. Only a run of one scrolling key counts, as a slow link sends it. */
function keysOf(input: string, key: Key): string[] {
  const name = NAMED.find((flag) => key[flag as keyof Key]);
  if (name) return [name.replace('Arrow', '').toLowerCase()];
  return !key.ctrl && !key.meta && /^(.|j+|k+)$/.test(input) ? [...input] : [];
}

const rowsOf = (rows: ScreenRow[]): ReactElement[] =>
  rows.map(({ text, tone, selected }, line) => (
    <Text key={line} {...STYLES[tone]} inverse={selected} wrap="truncate">
      {text || ' '}
    </Text>
  ));

function Tabs({ tabs, status }: Frame): ReactElement {
  return (
    <Box justifyContent="space-between">
      <Text>
        {tabs.map(({ label, current, urgent }) => (
          <Text key={label} inverse={current} bold={current || urgent} color={urgent ? 'yellow' : undefined}>
            {current ? `[${label.trim()}]` : label}
          </Text>
        ))}
      </Text>
      <Text dimColor>{status}</Text>
    </Box>
  );
}

function Keys({ keys }: Frame): ReactElement {
  return (
    <Box columnGap={2}>
      {keys.map(({ key, does, ready }) => (
        <Text key={key} dimColor={!ready}>
          <Text bold={ready}>{key}</Text> {does}
        </Text>
      ))}
    </Box>
  );
}

export function App({ screen, size }: { screen: Screen; size: Size }): ReactElement {
  const { exit } = useApp();
  const [, redraw] = useReducer((drawn: number) => drawn + 1, 0);
  useEffect(() => screen.follow(redraw), [screen]);
  useInput((input, key) => {
    for (const name of keysOf(input, key)) name === 'q' ? exit() : screen.press(name);
  });
  const frame = screen.frame(size);
  if (!frame) return <Text>Make the terminal larger, or press q.</Text>;
  return (
    <Box flexDirection="column" width={size.columns}>
      <Tabs {...frame} />
      {frame.panes.map(({ note, height, rows }, place) => (
        <Box key={place} flexDirection="column" height={height + 1}>
          <Text dimColor>{(note ? ` ${note} ──` : '').padStart(size.columns, '─')}</Text>
          {rowsOf(rows)}
        </Box>
      ))}
      {rowsOf(frame.notice)}
      <Keys {...frame} />
    </Box>
  );
}
