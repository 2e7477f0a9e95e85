import { join } from 'node:path';
import { InputError } from '../../gate/base/errors/errors.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { GUIDE, GUIDE_MARK } from '../../hooks/guide.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { type Span, withBlock, withoutBlock } from './block.ts';
import { type Extra, UNCHANGED } from './extra.ts';

const AGENTS_FILE = 'AGENTS.md';
const END_MARK = '<!-- gate:end -->';
const BLOCK = `${GUIDE_MARK}\n\n## Working with gate\n\n${GUIDE}\n\n${END_MARK}\n`;
const SKILL_HEAD = `---
name: gate
description: How to work with gate, the hook that checks writes and commands here. Use it when gate holds or denies a call, and before a change that spans several files.
---
`;

/** A mark counts only on a line of its own, so that prose can mention one. */
function spanIn(text: string, file: string): Span | undefined {
  const marks = [...text.matchAll(/(?<=^\ufeff?)<!-- gate:(begin\b.*?|end) -->[ \t]*(\r?\n|$)/gm)];
  const [begin, end] = marks;
  if (!begin) return undefined;
  if (marks.length !== 2 || begin[1] === 'end' || end?.[1] !== 'end')
    throw new InputError(
      `${file} does not have one "gate:begin" line followed by one "gate:end" line`,
      `Delete gate's block with its marks, and try again. ${UNCHANGED}`,
    );
  return [begin.index, end.index + end[0].length];
}

function blockIn(file: string): Pick<Extra, 'add' | 'remove'> {
  return {
    add: (text) => withBlock(text, spanIn(text, file), BLOCK),
    remove(text) {
      const span = spanIn(text, file);
      return span ? withoutBlock(text, span) : [];
    },
  };
}

function skillIn(file: string): Pick<Extra, 'add' | 'remove'> {
  const { add, remove } = blockIn(file);
  return {
    add(text) {
      if (text !== '' && !spanIn(text, file))
        throw new InputError(`${file} is a skill that gate did not write`, `Rename it and try again. ${UNCHANGED}`);
      return add(text || SKILL_HEAD);
    },
    remove: (text) => remove(text).map((rest) => (rest.replaceAll('\r', '') === SKILL_HEAD ? '' : rest)),
  };
}

/** The copies of the guide that a team commits: a skill for each host that needs one, and with `withAgents` the block that they share. */
export function guideExtras({ root }: Project, hosts: HostInstaller[], withAgents = true): Extra[] {
  const at = (host: HostInstaller, file: string) =>
    ({ kind: 'guide', host, level: 'shared', path: join(root, file), file }) as const;
  const reader = hosts.findLast(({ guide }) => guide.instructions === AGENTS_FILE) ?? hosts.at(-1);
  return [
    ...hosts.flatMap((host) =>
      host.guide.skill ? { ...at(host, host.guide.skill), ...skillIn(host.guide.skill) } : [],
    ),
    ...(withAgents && reader ? [{ ...at(reader, AGENTS_FILE), ...blockIn(AGENTS_FILE) }] : []),
  ];
}
