// Every parser of the project, for the property tests and the growth benchmark. One is:
//   name      as docs/limits.md calls it
//   read      takes a text, and may throw only an InputError
//   usual     [start, item(n), end]: an ordinary input, made as long as is wanted. A short one is a sample too.
//   samples   more valid inputs, which between them reach its regular expressions
//   nest      [start, open, middle, close, end], where the format nests
//   short     it takes no long input, so there is no growth to measure
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadGate } from '../../../bench/breakage/source.mjs';
import { changeParsers } from './changes.mjs';
import { commandParsers } from './commands.mjs';
import { documentParsers } from './documents.mjs';
import { sessionParsers } from './sessions.mjs';
import { sourceParsers } from './sources.mjs';

const EXPORTS = {
  'gate/flows/bounds/adapter.ts': 'parseAdapter, presetAdapter',
  'gate/flows/bounds/fields.ts': 'readFields, splitDocument',
  'gate/flows/bounds/markdown.ts': 'readLinks, readMarkdown',
  'gate/flows/bounds/repository-files.ts': 'repositoryFilesOf',
  'gate/record/approvals/from-diff.ts': 'writesOfDiff',
  'gate/record/approvals/from-request.ts': 'readRequest',
  'gate/judge/claims/read-claims.ts': 'readClaims',
  'gate/judge/runs/summary.ts': 'plainOutput, runnerFailure, summaryIn',
  'gate/base/errors/errors.ts': 'InputError',
  'gate/judge/evidence/syntax.ts': 'compareSyntax',
  'gate/judge/evidence/test-cases.ts': 'testCases',
  'gate/flows/explore/query.ts': 'readQuery',
  'gate/parse/graph/links.ts': 'readSafely',
  'gate/parse/languages/index.ts': 'languageOf, LANGUAGES',
  'gate/parse/languages/lexical.ts': 'codeOnly, withoutComments',
  'gate/record/policy/bounds.ts': 'parseBounds',
  'gate/record/policy/config.ts': 'parseConfig',
  'gate/base/repo/patterns.ts': 'findPattern',
  'gate/judge/transcript/replay.ts': 'advance',
  'gate/judge/transcript/state.ts': 'emptyReplay, endPass, startPass',
  'gate/flows/verify/report-claims.ts': 'fileClaims',
  'gate/flows/verify/executor-report.ts': 'readExecutorReport',
  'gate/flows/verify/from-diff.ts': 'changesFromDiff',
  'gate/parse/shell/classify.ts': 'classify',
  'gate/parse/shell/core/follow.ts': 'follow',
  'gate/parse/shell/quick.ts': 'plainlyReads',
  'gate/parse/shell/core/sql.ts': 'gradeSql',
  'gate/base/state/log.ts': 'appendSealed, readSealed',
  'gate/base/state/seal.ts': 'seal',
  'gate/base/text/decode.ts': 'decodeText, withLf',
  'gate/base/text/jsonc.ts': 'parseJsonFile',
  'gate/base/text/mask.ts': 'maskSecrets',
  'gate/base/text/printable.ts': 'oneLine, printable',
  'hooks/claude/predict.ts': 'predictEdits',
  'hooks/codex/cell.ts': 'cellCalls',
  'hooks/codex/predict.ts': 'planPatch',
  'hooks/host-rules.ts': 'hostRules',
  'hooks/hosts.ts': 'HOSTS',
  'hooks/parse-event.ts': 'parseEvent',
  'install/extras/guide.ts': 'guideExtras',
  'install/claude/server.ts': 'JSON_SERVERS',
  'install/codex/server.ts': 'TOML_SERVERS',
  'install/files/settings.ts': 'parseSettings, printSettings, withGate, withoutGate',
};

/** gate's functions and the table of its parsers. All that they read or write is in `base`, an empty folder. */
export function openParsers(base) {
  const gate = loadGate(base, EXPORTS);
  const root = join(base, 'app');
  mkdirSync(root);
  const put = (name, content) => {
    writeFileSync(join(root, name), content);
    return join(root, name);
  };
  const around = { cwd: root, root, home: join(base, 'home'), hosts: gate.hostRules.shell };
  const kit = { gate, root, put, around };
  const groups = [commandParsers, changeParsers, documentParsers, sessionParsers, sourceParsers];
  return { ...kit, parsers: groups.flatMap((group) => group(kit)) };
}

/** An ordinary input of at least this many characters. */
export function usualText({ usual: [start, item, end = ''] }, length) {
  let text = start;
  for (let n = 0; text.length < length || n === 0; n++) text += item(n);
  return text + end;
}

export const samplesOf = (parser) => [usualText(parser, 0), ...(parser.samples ?? [])];

export const tokensOf = (text) => text.match(/\w+|\\\w|[\s\S]/g) ?? [];
