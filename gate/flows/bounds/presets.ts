/** How to read bounds from one kind of document. A `--config` file has the same keys. */
export interface Adapter {
  /** Globs from the repository's root. */
  files: string[];
  /** Which paths in the text are editable: those in checkbox tasks, those that a rule allows, all, or none. */
  text: 'tasks' | 'rules' | 'all' | 'none';
  /** The labels of Markdown links whose targets are editable. */
  links: string[];
  /** Dotted keys in the front matter, or in a whole JSON or YAML file. */
  editable_fields: string[];
  forbidden_fields: string[];
  /** Words that allow or forbid the paths near them, besides the English forms that gate knows. */
  editable_phrases: string[];
  forbidden_phrases: string[];
  /** What the paths in fields and text start from. Links always start from the file. */
  relative_to: 'root' | 'file';
  /** A file describes one task, so the branch picks among several and is recorded. */
  one_task: boolean;
}

export const DEFAULTS: Adapter = {
  files: [],
  text: 'rules',
  links: [],
  editable_fields: [],
  forbidden_fields: [],
  editable_phrases: [],
  forbidden_phrases: [],
  relative_to: 'root',
  one_task: false,
};

const PRESETS: Record<string, Partial<Adapter>> = {
  'spec-kit': { files: ['specs/*/tasks.md', '.specify/specs/*/tasks.md'], text: 'tasks', one_task: true },
  kiro: { files: ['.kiro/specs/*/tasks.md'], text: 'tasks', one_task: true },
  tessl: {
    files: ['**/*.spec.md'],
    text: 'none',
    links: ['@generate', '@describe', '@test'],
    editable_fields: ['targets'],
    relative_to: 'file',
    one_task: true,
  },
  'agents-md': { files: ['AGENTS.md'], relative_to: 'file' },
  'cursor-rules': {
    files: ['.cursor/rules/**/*.mdc', '.cursor/rules/**/RULE.md', '.cursorrules'],
    editable_fields: ['globs'],
  },
};

/** The folder in which a host also looks for its file of instructions, which is named after that file. */
export const ownFolderOf = (file: string): string => `.${file.replace(/\.md$/, '').toLowerCase()}`;

/** The kinds that `--from` takes: the usual ones, and one for each host's file of instructions. */
export function presetsFor(instructionFiles: string[]): Record<string, Partial<Adapter>> {
  const own = instructionFiles.map((file) => [
    file.toLowerCase().replace('.', '-'),
    { files: [file, `${ownFolderOf(file)}/${file}`], relative_to: 'file' },
  ]);
  return { ...PRESETS, ...Object.fromEntries(own.filter(([kind]) => !(`${kind}` in PRESETS))) };
}
