import { join } from 'node:path';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { count, listed, oneLine, printable } from '../../gate/base/text/printable.ts';
import { describeUnread } from '../../gate/flows/bounds/documents.ts';
import { mergedFiles } from '../../gate/flows/init/merge.ts';
import { PROPOSAL_GROUPS, type ProposalGroup, type ProposedLine } from '../../gate/flows/init/proposal.ts';
import { type Proposal, propose } from '../../gate/flows/init/propose.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { replaceFile } from '../../install/files/replace.ts';
import { confirm } from '../common/confirm.ts';
import { readingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print, warn } from '../common/output.ts';

interface Options extends JsonOption {
  yes?: boolean;
  dryRun?: boolean;
}

const MAX_UNREAD = 10;

const HEADINGS: Record<ProposalGroup, string> = {
  checks: 'Checks, which must pass after a change of source:',
  criticality: 'Critical paths. A change at C3 gets a closer look, and at C4 it needs you:',
  generated: 'Generated paths, which count towards neither scope nor budget:',
  forbidden: 'Forbidden areas, which an agent may not change:',
};

function rows(lines: ProposedLine[], total: number): string[] {
  const cells = lines.map(({ stage, value, files, commits, source, line }) => [
    `${stage ? `${stage} ` : ''}${oneLine(value)}`,
    files === undefined ? '' : count(files, 'file'),
    total > 0 ? `${commits} of ${count(total, 'commit')}` : '',
    `${oneLine(source)}${line ? `:${line}` : ''}`,
  ]);
  const widths = [0, 1, 2, 3].map((at) => Math.min(44, Math.max(...cells.map((row) => row[at]?.length ?? 0))));
  return cells.map((row) =>
    row
      .map((cell, at) => (widths[at] ? `  ${cell.padEnd(widths[at])}` : ''))
      .join('')
      .trimEnd(),
  );
}

function notes({ commits, held, left_out, not_understood, lines }: Proposal): string[] {
  const more = not_understood.length - MAX_UNREAD;
  return [
    ...(left_out.length > 0
      ? [
          'Left out, since ordinary commits change them. `gate bounds --out` adds them all the same:',
          ...rows(left_out, commits),
        ]
      : []),
    ...(not_understood.length > 0 ? ['Rules that gave no forbidden area:'] : []),
    ...not_understood.slice(0, MAX_UNREAD).map((rule) => `  ${describeUnread(rule)}`),
    ...(more > 0 ? [`  and ${more} more; see --json`] : []),
    ...(commits > 0 && lines.length > 0
      ? [`Forbidden areas and C4 together would have held ${held} of the last ${count(commits, 'commit')}.`]
      : []),
  ];
}

/** The files on disk must be the ones in force. Writing on top of a change that waits for approval would make it the person's. */
function settledContext(): Context {
  const context = readingContext();
  const [[broken], [waiting]] = [context.policy.broken, context.policy.unapproved];
  if (broken) throw new InputError(broken.message.replace(/\.$/, ''), 'Nothing was written.');
  if (waiting)
    throw new InputError(`a change to ${waiting.path} waits for your approval`, 'Settle it first: see `gate pending`.');
  return context;
}

async function run(options: Options): Promise<void> {
  const context = settledContext();
  for (const warning of context.policy.warnings) warn(warning);
  const proposal = await propose(context, warn);
  const groups = PROPOSAL_GROUPS.flatMap((group) => {
    const lines = proposal.lines.filter((line) => line.group === group);
    return lines.length > 0 ? { lines, text: [HEADINGS[group], ...rows(lines, proposal.commits)] } : [];
  });
  const whole = [...groups.flatMap(({ text }) => text), ...notes(proposal)];
  const asks = !options.yes && !options.dryRun;
  const accepted = options.yes && !options.dryRun ? [...proposal.lines] : [];
  for (const { lines, text } of asks ? groups : []) {
    // With no terminal the first question fails, so all is shown before it.
    if (await confirm(options, printable((isatty(0) ? text : whole).join('\n')), 'Add these?')) accepted.push(...lines);
  }
  // The files may have changed while the person was reading.
  const files = accepted.length > 0 ? mergedFiles(settledContext().policy.texts, accepted) : [];
  for (const [name, text] of files) replaceFile(join(context.project.root, name), text);
  const written = files.map(([name]) => name);
  const outcome = options.dryRun ? 'Nothing was written. `gate init` asks about each group.' : 'Nothing was written.';
  print(options, { ...proposal, written }, () => [
    ...(asks ? notes(proposal) : whole),
    written.length > 0
      ? `Wrote ${listed(written)}. Commit to share with your team.`
      : groups.length > 0
        ? outcome
        : 'There is nothing to add.',
  ]);
}

export function init(program: Command): void {
  program
    .command('init')
    .description('propose checks, critical paths, generated paths and forbidden areas from this repository')
    .option('--yes', 'accept every group without a question')
    .option('--dry-run', 'show the proposal, and write nothing')
    .addOption(jsonOption())
    .action(run);
}
