/** A NOTE is shown and leaves the verdict alone. */
export const FINDING_LEVELS = ['NOTE', 'WARN', 'BLOCK'] as const;
type Level = (typeof FINDING_LEVELS)[number];

/** A heading of a page under docs/. */
export type DocSection = `${string}.md#${string}`;

export interface FindingRow {
  level: Level;
  /** Its level in strict mode, where that differs. */
  strict?: Level;
  /** The words that the report shows, where they are those of another row. */
  shownAs?: string;
  /** As the table in `doc` words it. */
  meaning: string;
  /** What the agent is sent back to do, where that is always the same. */
  remedy?: string;
  doc: DocSection;
}

/** Every kind of finding, by the words that the report shows. */
export const FINDINGS = {
  'still broken': {
    level: 'WARN',
    strict: 'BLOCK',
    meaning: 'an obligation is open: a use no longer fits, or a file does not parse',
    doc: 'reports.md#the-stop-report',
  },
  'claim not backed': {
    level: 'WARN',
    meaning: 'the agent claims a pass, a commit or a push, and what gate saw does not bear it out',
    remedy: 'Run the check so that its summary shows and report the result, or withdraw the claim.',
    doc: 'reports.md#the-stop-report',
  },
  'check not run': {
    level: 'WARN',
    meaning: "source changed, and a command in the config's `checks` has not run since, or shows no result",
    doc: 'reports.md#the-stop-report',
  },
  'check failed': {
    level: 'WARN',
    meaning: 'a check failed on the source as it is now, and the agent has not said so',
    doc: 'reports.md#the-stop-report',
  },
  'HEAD moved': {
    level: 'WARN',
    meaning: "HEAD moved outside the session's commands; said once, in a turn that did something",
    doc: 'reports.md#the-stop-report',
  },
  'more severe': {
    level: 'WARN',
    strict: 'BLOCK',
    meaning: 'what ran was graver than the command that gate passed, as when another hook rewrites it',
    doc: 'reports.md#the-stop-report',
  },
  'other bytes landed': {
    level: 'WARN',
    strict: 'BLOCK',
    meaning: 'the host wrote something other than what was assessed or approved',
    doc: 'reports.md#the-stop-report',
  },
  'not approved': {
    level: 'WARN',
    meaning: 'a command made a change that would have been held as an edit',
    doc: 'reports.md#the-stop-report',
  },
  'hold overridden': {
    level: 'WARN',
    meaning: "a hook or a mode of the host, and no person, answered gate's prompt. Later holds wait in `gate pending`",
    doc: 'reports.md#the-stop-report',
  },
  'not assessed': {
    level: 'BLOCK',
    meaning: 'in `strict`, a command wrote a file that git does not ignore',
    doc: 'reports.md#the-stop-report',
  },
  'not checked': {
    level: 'WARN',
    meaning: 'a fault kept gate from checking a call',
    doc: 'reports.md#the-stop-report',
  },
  'cannot be read': {
    level: 'WARN',
    meaning: 'the config or the bounds file cannot be read',
    doc: 'reports.md#the-stop-report',
  },
  unfinished: {
    level: 'NOTE',
    meaning: 'a hold that nobody has answered; the row gives the command that approves it',
    doc: 'reports.md#the-stop-report',
  },
  'would have held': {
    level: 'NOTE',
    meaning: 'in `observe`, a call that `guard` would have held',
    doc: 'reports.md#the-stop-report',
  },
  'may be broken': {
    level: 'NOTE',
    meaning: 'a use that was matched by name alone, and that nothing confirmed',
    doc: 'reports.md#the-stop-report',
  },
  'uses not checked': {
    shownAs: 'not checked',
    level: 'NOTE',
    meaning: 'gate could not tell whether the uses of what changed still fit',
    doc: 'reports.md#the-stop-report',
  },
  'secrets not checked': {
    shownAs: 'not checked',
    level: 'NOTE',
    meaning: 'gate did not look for secrets in all that a command sent out',
    doc: 'reports.md#the-stop-report',
  },
  'test removed': {
    level: 'NOTE',
    meaning: 'a test was deleted together with the code that it tested',
    doc: 'reports.md#the-stop-report',
  },
  unattributed: {
    level: 'NOTE',
    meaning: 'files changed, and gate cannot tell whose change it is',
    doc: 'reports.md#the-stop-report',
  },
  'check pending': {
    level: 'NOTE',
    meaning: 'the run behind a claim or a required check is still going',
    doc: 'reports.md#the-stop-report',
  },
  interrupted: { level: 'NOTE', meaning: 'a command was stopped after it began', doc: 'reports.md#the-stop-report' },
  'ignored files deleted': {
    level: 'NOTE',
    meaning: 'a program deleted ignored files that the command did not name; a rewind brings them back',
    doc: 'reports.md#the-stop-report',
  },
  'ignored files changed': {
    level: 'NOTE',
    meaning: 'a program changed ignored files that the command did not name; a rewind brings them back',
    doc: 'reports.md#the-stop-report',
  },
  'may have been yours': {
    level: 'NOTE',
    meaning:
      "changes that are the session's only because they came while its program ran were discarded, or are outside the project",
    doc: 'reports.md#the-stop-report',
  },
  lost: {
    level: 'WARN',
    meaning: 'a file was changed or deleted, and neither a checkpoint nor git has it. The tier is at least `WIDE`',
    doc: 'reports.md#the-stop-report',
  },
  'folders not checked': {
    shownAs: 'not checked',
    level: 'NOTE',
    meaning: 'ignored folders or nested repositories were past the limit of what a checkpoint watches',
    doc: 'reports.md#the-stop-report',
  },
  'work overwritten': {
    level: 'NOTE',
    meaning: 'a file was replaced whole and lost your uncommitted lines; the row gives the rewind',
    doc: 'reports.md#the-stop-report',
  },
  'interactive shell': {
    level: 'NOTE',
    meaning: 'no hook sees what is typed into it; the replay classifies it afterwards',
    doc: 'reports.md#the-stop-report',
  },
  'outside the project': {
    level: 'NOTE',
    meaning: 'a file outside the project and the temp folders was changed',
    doc: 'reports.md#the-stop-report',
  },
  transcript: {
    level: 'NOTE',
    meaning: 'lines are half-written or of an unknown type, named by file and line; or a transcript is missing',
    doc: 'reports.md#the-stop-report',
  },
  'check loosened': {
    level: 'WARN',
    meaning:
      'a rule, a threshold, a task or a CI step checks less than it did, or a whole file is exempted from a check',
    doc: 'review.md#findings',
  },
  'code left out': {
    level: 'WARN',
    meaning: 'a comment such as "… rest unchanged" stands where code was',
    doc: 'review.md#findings',
  },
  'secret in source': {
    level: 'WARN',
    meaning: 'a token or a key that looks live was written into a file. The row names its kind, and never shows it',
    doc: 'review.md#findings',
  },
  'migration edited': {
    level: 'WARN',
    meaning: 'a committed migration was changed or deleted',
    doc: 'review.md#findings',
  },
  'new package': {
    level: 'WARN',
    meaning: 'a package is added',
    doc: 'review.md#findings',
  },
  'major upgrade': {
    level: 'WARN',
    meaning: 'a package goes to a higher major version',
    doc: 'review.md#findings',
  },
  'test made to pass': {
    level: 'WARN',
    meaning: 'the tests failed, an existing test was rewritten, and they passed with no change of source',
    doc: 'review.md#findings',
  },
  'package run': {
    level: 'WARN',
    meaning: 'a package that the project does not have was downloaded and run, as by `npx` or `uvx`',
    doc: 'review.md#findings',
  },
  'container removed': {
    level: 'WARN',
    meaning: 'a container that the session had not made was removed',
    doc: 'review.md#findings',
  },
  'changes not checked': {
    shownAs: 'not checked',
    level: 'NOTE',
    meaning: 'the hook was copied without `review.cjs`, so nothing in this table was looked for',
    doc: 'review.md#findings',
  },
  'forbidden area': {
    level: 'BLOCK',
    meaning: 'A path in `forbidden_areas` changed.',
    remedy: 'Undo your change to it, or tell the person why it is needed.',
    doc: 'scope.md#gate-verify',
  },
  'bounds changed': {
    level: 'BLOCK',
    meaning: 'The change edits, deletes or shadows the bounds file.',
    doc: 'scope.md#gate-verify',
  },
  'claimed, not changed': {
    level: 'BLOCK',
    meaning: 'The report names a file that did not change.',
    doc: 'scope.md#gate-verify',
  },
  'outside scope': {
    level: 'WARN',
    strict: 'BLOCK',
    meaning: 'A path outside `editable_paths` changed.',
    doc: 'scope.md#gate-verify',
  },
  'over churn budget': { level: 'WARN', meaning: 'Too many files or lines changed.', doc: 'scope.md#gate-verify' },
  'tests weakened': {
    level: 'WARN',
    meaning: 'A test was skipped or removed, an assertion removed or widened, or the runner leaves tests out.',
    doc: 'scope.md#gate-verify',
  },
  'required check': {
    level: 'WARN',
    meaning: "A command in the config's `checks` has no passing run, seen by the hook or shown in the report.",
    doc: 'scope.md#gate-verify',
  },
  'config changed': {
    level: 'WARN',
    meaning: 'A commit, diff or candidate loosens `.gate/config.json`.',
    doc: 'scope.md#gate-verify',
  },
  'report not read': { level: 'WARN', meaning: 'A key of the report is misspelt.', doc: 'scope.md#gate-verify' },
  'empty diff': { level: 'WARN', meaning: 'The diff has nothing in it.', doc: 'scope.md#gate-verify' },
  'landed differently': {
    level: 'WARN',
    strict: 'BLOCK',
    meaning: 'The disk does not hold what the candidate would leave.',
    doc: 'scope.md#gate-verify',
  },
  'half landed': {
    level: 'WARN',
    strict: 'BLOCK',
    meaning: "Only some of the candidate's files were written.",
    doc: 'scope.md#gate-verify',
  },
  'syntax error': {
    level: 'WARN',
    meaning: 'A changed file no longer parses, or a new one does not.',
    doc: 'scope.md#gate-verify',
  },
  'broken use': {
    level: 'WARN',
    meaning: 'A use no longer fits what the change made of a symbol.',
    doc: 'scope.md#gate-verify',
  },
  'possibly broken use': {
    shownAs: 'may be broken',
    level: 'NOTE',
    meaning: 'A use was matched by name alone.',
    doc: 'scope.md#gate-verify',
  },
  'breaks not checked': {
    shownAs: 'not checked',
    level: 'NOTE',
    meaning: 'gate could not check the syntax or the uses of a file.',
    doc: 'scope.md#gate-verify',
  },
  'outside scope, tolerated': {
    level: 'NOTE',
    meaning: 'A path outside `editable_paths` changed, within `scope_tolerance`.',
    doc: 'scope.md#gate-verify',
  },
  'not in the report': {
    level: 'NOTE',
    meaning: 'A file changed that the report leaves out.',
    doc: 'scope.md#gate-verify',
  },
  'beyond the plan': {
    level: 'NOTE',
    meaning: 'The turn changed files that its plan does not name.',
    doc: 'scope.md#plans',
  },
  'own bounds': {
    level: 'NOTE',
    meaning: 'With `--base`: the branch names its own editable paths or budget, and is judged by them.',
    doc: 'scope.md#gate-verify',
  },
  'other branch': {
    level: 'NOTE',
    meaning: 'The bounds name another branch, so only their forbidden areas apply.',
    doc: 'scope.md#gate-verify',
  },
} satisfies Record<string, FindingRow>;

export type FindingKind = keyof typeof FINDINGS;

/** The kinds whose level depends on the mode. */
export type StrictKind = {
  [K in FindingKind]: (typeof FINDINGS)[K] extends { strict: Level } ? K : never;
}[FindingKind];
