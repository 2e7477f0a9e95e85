import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import { openProject } from '../../gate/base/repo/project.ts';
import { statOf, writeAtomic } from '../../gate/base/state/disk.ts';
import { decodeText } from '../../gate/base/text/decode.ts';
import { count, oneLine } from '../../gate/base/text/printable.ts';
import { parseAdapter, presetAdapter } from '../../gate/flows/bounds/adapter.ts';
import { deriveBounds } from '../../gate/flows/bounds/derive.ts';
import { presetsFor } from '../../gate/flows/bounds/presets.ts';
import { updatedBounds } from '../../gate/flows/bounds/update.ts';
import { BOUNDS_PATHS } from '../../gate/record/policy/bounds.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { inputBytes, inputName } from '../common/input-file.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print, warn } from '../common/output.ts';

interface Options extends JsonOption {
  from?: string;
  config?: string;
  out?: string;
}

const kinds = (): string[] => Object.keys(presetsFor(hostRules.instructionFiles));

async function run(path: string | undefined, options: Options): Promise<void> {
  const { from, config, out } = options;
  if (from === undefined && config === undefined)
    throw new InputError(
      'there is nothing to read bounds from',
      `Give --from with one of ${kinds().join(', ')}, or --config.`,
    );
  const project = openProject(process.cwd(), true);
  const adapter =
    config === undefined
      ? presetAdapter(from, hostRules.instructionFiles)
      : parseAdapter(decodeText(inputBytes(config, 'adapter')), inputName(config), from, hostRules.instructionFiles);
  const derived = await deriveBounds({ project, hosts: hostRules }, adapter, path && realPath(resolve(path)), warn);
  if (out === undefined || out === '-') {
    print(options, derived, () => [JSON.stringify(derived, null, 2)]);
    return;
  }
  const target = realPath(resolve(out));
  const old = statOf(target) ? decodeText(inputBytes(out, 'bounds file')) : '';
  const bounds = old.trim() === '' ? derived : updatedBounds(old, inputName(out), derived);
  writeAtomic(target, `${JSON.stringify(bounds, null, 2)}\n`, 0o644);
  const name = nameOf(project, target);
  const inForce = BOUNDS_PATHS.find((file) => statOf(resolve(project.root, file)));
  print(options, bounds, () => [
    `Wrote ${oneLine(name)}: ${count(bounds.editable_paths.length, 'editable path')} and ${count(bounds.forbidden_areas.length, 'forbidden area')}.`,
    ...derived.sources.map(
      ({ bound, path, file, line, files }) =>
        `  ${bound.padEnd(9)}  ${oneLine(path)}  ${count(files, 'file')}  (${oneLine(file)}:${line})`,
    ),
    ...(bounds.branch ? [`The editable paths apply on the branch ${oneLine(bounds.branch)} only.`] : []),
    ...(name === inForce
      ? []
      : [`The hook reads ${inForce ?? 'bounds.json'}, not this file. \`gate verify --bounds\` can use it.`]),
  ]);
}

export function bounds(program: Command): void {
  program
    .command('bounds')
    .description('derive bounds from a task list, a spec or rules for agents, and print them')
    .argument('[path]', 'the document to read, or a folder of them (default: where that kind is kept)')
    .addOption(new Option('--from <kind>', 'the kind of document').choices(kinds()))
    .option('--config <file>', 'read with this adapter of your own')
    .option('--out <file>', 'write them to this file, such as bounds.json, keeping its forbidden areas and budget')
    .addOption(jsonOption())
    .action(run);
}
