import * as z from 'zod';
import { presetsFor } from '../../gate/flows/bounds/presets.ts';
import { BUDGET } from '../../gate/flows/explore/budget.ts';
import { LABELS, STATUSES } from '../../gate/record/model/outcome.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { ALL_HOSTS } from '../../hooks/hosts.ts';
import { EVENTS } from '../../math/score.ts';

const text = (about: string) => z.string().min(1).describe(about);
const flag = (about: string) => z.boolean().optional().describe(about);
const id = (about: string) =>
  z
    .string()
    .regex(/^[0-9a-fA-F]{1,64}$/, "expected a candidate's id, or the start of one")
    .describe(about);
const limit = z.int().min(1).max(10_000).optional().describe('The most entries in each list. The default is 100.');
const share = z.number().min(0).max(1).optional();

const DIFF_FORMS = ['A unified diff', ...ALL_HOSTS.flatMap(({ patch }) => patch?.nameForAgent ?? [])];

const READS = { readOnlyHint: true, openWorldHint: false };
const RECORDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

/** No tool approves, promotes or loosens bounds. An unknown argument is an error, so that a misspelt one is not dropped. */
export const TOOLS = {
  explore: {
    description:
      'Before changing code: past lessons about it, then its definitions, callers, dependents and tests, each with its provenance. "name" provenance is a match by name only.',
    annotations: READS,
    inputSchema: z.strictObject({
      query: text('A symbol, Class.member, PATH, PATH#SYMBOL, PATH:LINE, or a few words.'),
      budget: z.int().min(BUDGET.least).max(BUDGET.most).optional().describe('The most characters to return.'),
    }),
  },
  dependents: {
    description: 'Every use of a file or of one of its exports, and the tests that they reach.',
    annotations: READS,
    inputSchema: z.strictObject({
      path: text("A source file, from the repository's root. PATH#SYMBOL works too."),
      symbol: text('An export, or Export.member.').optional(),
      limit,
    }),
  },
  assess: {
    description:
      'Assess a change to one or more files as one candidate, before it is made. It writes no file. After "proceed", call apply with the id; after a hold, follow "next". Give one of diff, files and id.',
    annotations: RECORDS,
    inputSchema: z.strictObject({
      diff: text(`${DIFF_FORMS.join(' or ')}, with paths from the repository's root.`).optional(),
      files: z
        .array(
          z.strictObject({
            path: text("From the repository's root."),
            content: z.string().optional().describe('The whole new text.'),
            content_base64: z.string().optional(),
            delete: z.boolean().optional(),
          }),
        )
        .min(1)
        .optional()
        .describe('Each with one of content, content_base64 and delete.'),
      id: id('A stored candidate, such as one that a denial names.').optional(),
      task: z.string().optional().describe('What the change is for. It enters no score.'),
      checks: z.array(z.string()).optional().describe('What you mean to run. It enters no score.'),
      risks: z
        .array(z.strictObject({ event: z.enum(EVENTS), p_event: share, disutility: share }))
        .optional()
        .describe('Risks that you know of. They can only raise the assessed risk.'),
      deep: flag('Also have the TypeScript compiler check the users. It takes seconds.'),
    }),
  },
  apply: {
    description: 'Write an approved candidate, byte for byte: all of its files, or none. Any other is refused.',
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
    inputSchema: z.strictObject({ id: id('The id that assess gave.') }),
  },
  verify: {
    description:
      "Check a change, such as another agent's, against the bounds in force and what is claimed of it, and for syntax errors and broken uses. The verdict is PASS, WARN or BLOCK. With no diff, id, base or staged, it checks the working tree against HEAD.",
    annotations: READS,
    inputSchema: z.strictObject({
      diff: z.string().optional().describe('A unified diff.'),
      id: id('A stored candidate.').optional(),
      base: text('Start from where HEAD left this branch or commit.').optional(),
      staged: flag("Check git's index instead of the working tree."),
      claims: z
        .union([z.string(), z.looseObject({})], 'expected an object, or JSON text')
        .optional()
        .describe('The author\'s account, such as {"files_changed": ["a.ts"], "tests_passed": true}.'),
      strict: flag('Make a change outside the editable paths a BLOCK.'),
      limit,
    }),
  },
  bounds: {
    description:
      'The mode, editable paths, forbidden areas and churn budget in force. With "from", the bounds that a task list, spec or rules file would give instead. It changes nothing.',
    annotations: READS,
    inputSchema: z.strictObject({
      from: z
        .enum(Object.keys(presetsFor(hostRules.instructionFiles)))
        .optional()
        .describe('The kind of document.'),
      path: text('The document, or a folder of them. The default is where that kind is kept.').optional(),
    }),
  },
  scope: {
    description:
      'Declare where your task belongs, or tighten the bounds in force. A change outside the paths is reported, and one in a forbidden area is denied. Only the person can loosen them again.',
    annotations: RECORDS,
    inputSchema: z.strictObject({
      paths: z
        .array(text("A file, folder or glob, from the repository's root."))
        .optional()
        .describe('They replace the editable paths.'),
      forbid: z.array(text('The same.')).optional().describe('They add to the forbidden areas.'),
      max_files: z.int().min(0).optional(),
      max_lines: z.int().min(0).optional(),
    }),
  },
  report: {
    description: 'What a session did: its tier, actions, changed files, test runs and scope findings.',
    annotations: READS,
    inputSchema: z.strictObject({
      session: z
        .string()
        .regex(/^[\w-]+$/, 'expected "latest", or the start of a session\'s id')
        .optional()
        .describe('"latest", or the start of an id. The default is your own session.'),
      limit,
    }),
  },
  outcome: {
    description:
      "Record what became of an assessed candidate, with a lesson that explore shows to whoever next works on that code. It is marked as the agent's word, and never moves a score.",
    annotations: RECORDS,
    inputSchema: z.strictObject({
      id: id('The id that assess gave.'),
      status: z.enum(STATUSES).describe('Only a candidate that landed can be completed.'),
      labels: z.partialRecord(z.enum(LABELS), z.boolean()).optional().describe('Whether each thing happened.'),
      lesson: text('A sentence or two that the code itself does not tell.').optional(),
    }),
  },
};

export type ToolName = keyof typeof TOOLS;
export type Arguments<Name extends ToolName> = z.infer<(typeof TOOLS)[Name]['inputSchema']>;

/** `data` is what the command prints with `--json`, and `lines` what it prints without. */
export interface Result {
  data: object;
  lines: string[];
}
