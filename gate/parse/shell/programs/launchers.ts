import type { Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';

/** Programs that hand shell text, or the words after some of their own, to a shell. */
export const LAUNCHERS = `watch trap su runuser sg script flock nix-shell tmux screen at batch hyperfine concurrently entr \
watchexec nodemon direnv doppler op aws-vault infisical nix devbox conda mamba micromamba pixi pipenv hatch pdm rye asdf \
rbenv pyenv nvm fnm volta corepack xcrun`;

export const launcher: Program = (call) => {
  const { name, args } = call;
  const evaluate = (words: string[]): void => call.run(['eval', ...words]);
  if (name === 'trap') return evaluate(parseOptions(args).operands.slice(0, 1));
  if (name === 'watch') return evaluate(parseOptions(args, '-n --interval', true).operands);
  if (name === 'corepack' || name === 'xcrun' || name === 'entr')
    return call.run(parseOptions(args, '--sdk', true).operands);
  if (name === 'at' || name === 'batch') {
    call.effect('system.schedule', call.line);
    return call.run(['sh']);
  }
  if (name === 'hyperfine' || name === 'concurrently') {
    for (const text of parseOptions(args, '-w --warmup -r --runs -n --names -c').operands) {
      const [, script] = (name === 'concurrently' && /^(?:npm|pnpm|yarn|bun|node):(.+)/s.exec(text)) || [];
      if (script) call.run(['run-p', script]);
      else evaluate([text]);
    }
    return;
  }
  if (name === 'tmux' || name === 'screen') {
    const [verb = '', ...words] = parseOptions(args, '-t -s -S -n -c -L -x -y', false).operands;
    // A socket of its own is a server of its own.
    const isOwn = args.some((arg) => /^-[LS]/.test(arg)) || call.setting.variables.has('TMUX_TMPDIR');
    if (verb === 'kill-server' && !isOwn && !call.setting.remote?.container) call.effect('system.kill-all', call.line);
    const spawns = /^(new|split|send|run|respawn)/.test(verb);
    if (name === 'screen') evaluate(parseOptions(args, '-S -p -c', true).operands);
    else if (spawns) evaluate(words.filter((word) => !among(word, 'Enter C-m')));
    call.classifier.result.background ||= spawns;
    return spawns || name === 'screen' ? call.reach('incidental') : undefined;
  }
  const flag = args.findIndex((arg) => /^(-[lq]*c|--command|--run|--exec)$/.test(arg));
  if (among(name, 'su runuser')) call.effect('system.sudo', args[flag + 1] ?? 'a shell');
  if (flag !== -1 && among(name, 'su runuser sg script flock nix-shell nodemon'))
    return evaluate(args.slice(flag + 1, flag + 2));
  if (name === 'flock') return call.run(parseOptions(args, '-w -E --timeout', true).operands.slice(1));
  const split = name === 'nix' ? flag : args.indexOf('--');
  if (split !== -1) return call.run(args.slice(split + 1));
  if (name === 'su') return call.run(['sh']);
  const [verb, ...rest] = args;
  if (among(verb, 'run exec')) {
    const { operands } = parseOptions(rest, '-n --name -p --prefix -e --environment --node --using', true);
    return call.run(operands.slice(name === 'direnv' ? 1 : 0));
  }
  if (among(name, 'conda mamba micromamba pixi pipenv hatch pdm rye')) return call.run(['pip', ...args]);
  if (name === 'nodemon' || name === 'watchexec') call.reach('incidental');
  else call.run([`${name}-cli`, ...args]);
};
