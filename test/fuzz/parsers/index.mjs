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
  'gate/bounds/adapter.ts': 'parseAdapter, presetAdapter',
  'gate/bounds/fields.ts': 'readFields, splitDocument',
  'gate/bounds/markdown.ts': 'readLinks, readMarkdown',
  'gate/bounds/tree.ts': 'treeOf',
  'gate/candidate/from-diff.ts': 'writesOfDiff',
  'gate/candidate/from-request.ts': 'readRequest',
  'gate/claims/read.ts': 'readClaims',
  'gate/claims/summary.ts': 'plainOutput, runnerFailure, summaryIn',
  'gate/errors.ts': 'InputError',
  'gate/evidence/syntax.ts': 'compareSyntax',
  'gate/evidence/test-cases.ts': 'testCases',
  'gate/explore/query.ts': 'readQuery',
  'gate/graph/links.ts': 'readSafely',
  'gate/languages/index.ts': 'languageOf, LANGUAGES',
  'gate/languages/lexical.ts': 'codeOnly, withoutComments',
  'gate/policy/bounds.ts': 'parseBounds',
  'gate/policy/config.ts': 'parseConfig',
  'gate/policy/patterns.ts': 'findPattern',
  'gate/replay/replay.ts': 'advance',
  'gate/replay/state.ts': 'emptyReplay, endPass, startPass',
  'gate/scope/claims.ts': 'fileClaims',
  'gate/scope/executor-report.ts': 'readExecutorReport',
  'gate/scope/from-diff.ts': 'changesFromDiff',
  'gate/shell/classify.ts': 'classify',
  'gate/shell/follow.ts': 'follow',
  'gate/shell/quick.ts': 'plainlyReads',
  'gate/shell/sql.ts': 'gradeSql',
  'gate/state/log.ts': 'appendSealed, readSealed',
  'gate/state/seal.ts': 'seal',
  'gate/text/decode.ts': 'decodeText, withLf',
  'gate/text/jsonc.ts': 'parseJsonFile',
  'gate/text/mask.ts': 'maskSecrets',
  'gate/text/printable.ts': 'oneLine, printable',
  'hooks/claude/predict.ts': 'predictEdits',
  'hooks/codex/cell.ts': 'cellCalls',
  'hooks/codex/predict.ts': 'planPatch',
  'hooks/host-rules.ts': 'hostRules',
  'hooks/respond.ts': 'HOSTS, parseEvent',
  'install/extras/guide.ts': 'guideExtras',
  'install/extras/server-json.ts': 'JSON_SERVERS',
  'install/extras/server-toml.ts': 'TOML_SERVERS',
  'install/settings.ts': 'parseSettings, printSettings, withGate, withoutGate',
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
  const around = { cwd: root, root, home: join(base, 'home') };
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
