import { isAbsolute, resolve } from 'node:path';
import { inside } from '../../../base/repo/paths.ts';
import { classify } from '../classify.ts';
import { type Classification, noEffects, type Surroundings } from '../core/effect.ts';
import { among } from '../core/options.ts';
import { argumentsOf, textAt } from './arguments.ts';
import { effectsByName, isOwnTool, partsOf, wordsOfName } from './by-name.ts';
import { fileCommands } from './file-commands.ts';
import { runCommands } from './run-commands.ts';

const WORKING_FOLDER = /^(cwd|workdir|working_dir(ectory)?|(project|workspace)_(path|root))$/;

/**
 * The effects of a call of a tool that gate knows only by its name and its input, such as an MCP server's. One that writes
 * files or runs code is put as the shell commands that do the same, and so meets all of their rules.
 */
export function classifyTool(tool: string, input: unknown, surroundings: Surroundings): Classification {
  const named = effectsByName(tool, input);
  const { server = '', name } = partsOf(tool);
  const all = isOwnTool(tool) ? [] : argumentsOf(typeof input === 'string' ? { input } : input);
  const files = fileCommands(wordsOfName(name), all);
  const commands = files.commands.length > 0 ? files.commands : runCommands(wordsOfName(`${server} ${name}`), all);
  if (commands.length === 0) return { ...noEffects(), effects: named, links: 1 };

  const cwd = resolve(surroundings.cwd, textAt(all, WORKING_FOLDER) ?? '.');
  const found = classify(commands.join('\n'), { ...surroundings, cwd });
  // A path may name something in a service. So the tool's own grade stays, unless it plainly works on this disk.
  const isLocal =
    wordsOfName(server).some((word) => among(word, 'filesystem fs')) ||
    files.paths.every((path) => isAbsolute(path) && inside(surroundings.root, path) !== null);
  if (files.commands.length === 0) return { ...found, effects: [...named, ...found.effects] };
  const effects = found.effects.map((effect) => ({ ...effect, command: `${tool} ${effect.target}` }));
  return { ...found, effects: isLocal ? effects : [...named, ...effects] };
}
