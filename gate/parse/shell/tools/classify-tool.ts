import { isAbsolute, resolve } from 'node:path';
import { inside } from '../../../base/repo/paths.ts';
import { recordOf } from '../../../base/text/json.ts';
import { classify } from '../classify.ts';
import { type Classification, noEffects, type Surroundings } from '../core/effect.ts';
import { argumentsOf, textAt } from './arguments.ts';
import { effectsByName } from './by-name.ts';
import { fileCommands } from './file-commands.ts';
import { gitCommands } from './git-commands.ts';
import { actionWords, hasWord, isOwnTool, partsOf, wordsOfName } from './names.ts';
import { runCommands } from './run-commands.ts';

const WORKING_FOLDER = /^(cwd|workdir|working_dir(ectory)?|repo|(project|workspace|repo|repository)_(path|root))$/;

/**
 * The effects of a call of a tool that gate knows only by its name and its input, such as an MCP server's. One that writes
 * files, drives git or runs code is put as the shell commands that do the same, and so meets all of their rules.
 */
export function classifyTool(tool: string, input: unknown, surroundings: Surroundings): Classification {
  const named = effectsByName(tool, input, surroundings.cwd);
  const parts = partsOf(tool);
  const [server, name] = [wordsOfName(parts.server ?? ''), actionWords(parts.name)];
  const all = isOwnTool(tool) ? [] : argumentsOf(typeof input === 'string' ? { input } : input);
  const follow = (commands: string[], folder?: string): Classification => {
    const cwd = (textAt(all, WORKING_FOLDER) ?? folder ?? '.').replace(/^~(?=\/|$)/, () => surroundings.home);
    return classify(commands.join('\n'), { ...surroundings, cwd: resolve(surroundings.cwd, cwd) });
  };

  const git = gitCommands([...server.filter(() => !name.includes('git')), ...name], recordOf(input), all);
  if (git.length > 0) return follow(git, textAt(all, /^(path|dir|directory)$/));

  // A command or a file's content is no message to others, although the tool's name may say `send` or `write`.
  const graded = named.map((effect) => ({ ...effect, outgoing: undefined }));
  const files = fileCommands(name, all);
  const run = runCommands(server, name, all);
  if (run.commands.length > 0 && (files.commands.length === 0 || !run.guessed)) {
    const found = follow([...run.commands, ...files.commands], textAt(all, /^(dir|directory|folder)$/));
    const effects = found.effects.filter(({ rule }) => !run.guessed || rule !== 'shell.unreadable');
    return { ...found, effects: [...graded, ...effects] };
  }
  if (files.commands.length === 0) return { ...noEffects(), effects: named, links: 1 };

  const found = follow(files.commands);
  // A path may name something in a service. So the tool's own grade stays, unless it plainly works on this disk.
  const isLocal =
    hasWord(server, 'filesystem fs') ||
    files.paths.every((path) => isAbsolute(path) && inside(surroundings.root, path) !== null);
  const effects = found.effects.map((effect) => ({ ...effect, command: `${tool} ${effect.target}` }));
  return { ...found, effects: isLocal ? effects : [...graded, ...effects] };
}
