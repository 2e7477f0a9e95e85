import { posix } from 'node:path';
import { STAGES } from '../../../math/criticality.ts';
import { explainError, InputError } from '../../base/errors/errors.ts';
import { isTest } from '../../base/repo/file-kind.ts';
import { recentChanges } from '../../base/repo/git/async/history.ts';
import { homeFolder } from '../../base/repo/home.ts';
import { cleanPattern, findPattern } from '../../base/repo/patterns.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBytes } from '../../base/state/disk.ts';
import { decodeText } from '../../base/text/decode.ts';
import { readJson } from '../../base/text/jsonc.ts';
import type { Context } from '../../record/model/context.ts';
import { readDocuments, statAt, type UnreadRule } from '../bounds/documents.ts';
import { DEFAULTS, ownFolderOf } from '../bounds/presets.ts';
import { filesCovered, type RepositoryFiles, readRepositoryFiles } from '../bounds/repository-files.ts';
import { proposeChecks } from './checks.ts';
import { criticalPaths } from './critical-paths.ts';
import { generatedPaths } from './generated-paths.ts';
import { isAside, type ProposedLine, type Suggestion } from './proposal.ts';

export interface Proposal {
  /** How many recent commits were replayed. */
  commits: number;
  /** How many of them a forbidden area or C4 would have held, those that are set already included. */
  held: number;
  lines: ProposedLine[];
  /** Forbidden areas that a document states, and that ordinary work changes too often. */
  left_out: ProposedLine[];
  not_understood: UnreadRule[];
}

const HISTORY = 200;
/** The share of commits that holds must stay under. */
const MAX_HELD = 0.02;

/** The forbidden areas that the files of instructions state, in any folder. One that cannot be read costs only its own. */
function statedAreas(project: Project, tree: RepositoryFiles, warn: (message: string) => void) {
  const { instructionFiles } = tree;
  const atRoot = instructionFiles.flatMap((file) => [file, `${ownFolderOf(file)}/${file}`]);
  const nested = tree.files.filter(
    (file) =>
      instructionFiles.includes(posix.basename(file)) && !isAside(file.replace(/^docs?\//, '')) && !isTest(file),
  );
  const documents = [...atRoot, ...nested].filter((file) => statAt(`${project.root}/${file}`)?.isFile());
  const adapter = { ...DEFAULTS, relative_to: 'file' } as const;
  const { sources, unread } = readDocuments(project, documents, adapter, tree, (error) => {
    if (!(error instanceof InputError)) throw error;
    warn(explainError(error));
  });
  const areas = sources
    .filter(({ bound }) => bound === 'forbidden')
    .map(({ path, file, line }): Suggestion => ({ group: 'forbidden', value: path, source: file, line }));
  return { areas, unread };
}

/** What the repository suggests beyond the policy that it has, each line tried against its recent commits. */
export async function propose({ project, policy, hosts }: Context, warn: (message: string) => void): Promise<Proposal> {
  const { root } = project;
  const { config } = policy;
  const [tree, history] = await Promise.all([
    readRepositoryFiles(project, hosts.instructionFiles),
    project.git ? recentChanges(root, HISTORY) : [],
  ]);
  const covers = (patterns: string[], path: string): boolean => findPattern(patterns, path) !== undefined;
  const touching = (patterns: string[]): string[][] =>
    history.filter((paths) => paths.some((path) => covers(patterns, path)));
  const tried = (suggestion: Suggestion): ProposedLine => ({
    ...suggestion,
    files: filesCovered(tree, suggestion.value).length,
    commits: touching([cleanPattern(suggestion.value)]).length,
  });

  const forbidden = [...(policy.bounds?.forbidden ?? [])];
  let held = new Set(touching([...forbidden, ...config.criticality.C4]));
  /** Takes the lines, the rarest first, for as long as all that they hold together stays under the limit. */
  const affordable = (lines: ProposedLine[], limit: number): ProposedLine[] =>
    lines
      .toSorted((a, b) => a.commits - b.commits)
      .filter(({ value }) => {
        const together = new Set([...held, ...touching([cleanPattern(value)])]);
        if (together.size > held.size && together.size >= limit) return false;
        held = together;
        return true;
      });

  const { areas, unread } = statedAreas(project, tree, warn);
  const wider = ({ value }: Suggestion): string[] =>
    areas.map((other) => cleanPattern(other.value)).filter((other) => cleanPattern(value).startsWith(`${other}/`));
  const stated = areas.filter((area) => !covers([...forbidden, ...wider(area)], cleanPattern(area.value))).map(tried);
  // A person wrote these rules, so a commit or two in a short history do not count against them.
  const kept = affordable(stated, MAX_HELD * HISTORY);
  forbidden.push(...kept.map(({ value }) => cleanPattern(value)));

  const generated = generatedPaths(project, tree.files);
  const settled = [...forbidden, ...config.generated, ...generated.map(({ value }) => cleanPattern(value))];
  const lowered = STAGES.slice(0, 3).flatMap((stage) => config.criticality[stage]);
  const raised = [...config.criticality.C3, ...config.criticality.C4];
  const critical = criticalPaths(tree.files)
    .filter(({ value }) => {
      // The highest stage wins, so a new line would overrule a lower one that the person chose.
      const files = filesCovered(tree, value);
      return (
        !files.some((file) => covers(lowered, file)) &&
        !files.every((file) => covers(raised, file) || covers(settled, file))
      );
    })
    .map(tried);
  const asking = affordable(
    critical.filter(({ stage }) => stage === 'C4'),
    MAX_HELD * history.length,
  );

  const manifest = readBytes(`${root}/package.json`);
  const problem = manifest && readJson(decodeText(manifest), false).problem;
  if (problem)
    warn(`package.json is not valid JSON (${problem.message} on line ${problem.line}), so its scripts were not read.`);
  const surroundings = { root, cwd: root, home: homeFolder(), hosts: hosts.shell };
  return {
    commits: history.length,
    held: held.size,
    lines: [
      ...proposeChecks(surroundings, tree.files, config.checks, history),
      ...critical.map((line): ProposedLine => ({ ...line, stage: asking.includes(line) ? 'C4' : 'C3' })),
      ...generated
        .filter(({ value }) => !filesCovered(tree, value).every((file) => covers(config.generated, file)))
        .map(tried),
      ...stated.filter((line) => kept.includes(line)),
    ],
    left_out: stated.filter((line) => !kept.includes(line)),
    not_understood: unread,
  };
}
