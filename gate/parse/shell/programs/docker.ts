import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { isKnown } from '../core/words.ts';
import { recordCheck } from './checkers.ts';
import { logsIn } from './tokens.ts';

const GLOBAL =
  '-H --host -c --context --config -l --log-level -f --file -p --project-name --profile --env-file --project-directory';
const RUN = `-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint --platform \
-m --memory --cpus -l --label -h --hostname --restart --add-host --cap-add --cap-drop --device --gpus --pull --volumes-from --index \
--tmpfs --shm-size --security-opt --ulimit --pid --ipc --link --log-driver`;
const READS =
  'ps ls list images logs inspect top stats version info history diff port events search config df help show wait';

/** A new container's own files are thrown away, but those of a mounted folder are real. */
function runIn(call: Invocation, verb: string, args: string[]): void {
  const options = parseOptions(args, RUN, true);
  const [container = '', ...rest] = options.operands;
  const words = [...options.values('--entrypoint'), ...rest];
  const mounts = [
    ...options.values('-v', '--volume').map((volume) => volume.split(':')),
    ...options
      .values('--mount')
      .map((mount) =>
        [/(?:source|src)=([^,]*)/, /(?:target|dst|destination)=([^,]*)/].map((key) => key.exec(mount)?.[1] ?? ''),
      ),
  ].filter(([, inner, mode]) => inner && mode !== 'ro');
  call.effect('container.change', `${verb} ${container}`);
  const bound = mounts.filter(([outer = '']) => /^[./]/.test(outer));
  const [folder] = options.values('-w', '--workdir');
  const outerPath = (word: string): string | undefined => {
    const [outer, inner = ''] = bound.find(([, point]) => word === point || word.startsWith(`${point}/`)) ?? [];
    return outer && outer + word.slice(inner.length);
  };
  const direct = bound.length > 0 && !among(words[0], 'sh bash') && [folder ?? '', ...words].some(outerPath);
  if (direct && among(words[0], 'rm find shred mv')) {
    const here = call.with({ cwd: call.path(outerPath(folder ?? '') ?? '/tmp/container') });
    return here.run(words.map((word) => outerPath(word) ?? (word.startsWith('/') ? `/tmp/container${word}` : word)));
  }
  call
    .on(
      container,
      verb === 'run' && mounts.length === 0 && !options.has('--privileged', '--volumes-from'),
      !options.has('--pid'),
    )
    .run(words);
  if (bound.length > 0) call.opaque();
}

export const docker: Program = (call) => {
  let words = parseOptions(call.args, GLOBAL, true).operands;
  const grouped = among(
    words[0],
    'compose container image volume network system builder buildx stack service secret config swarm machine pod node context',
  );
  const noun = grouped ? (words[0] ?? '') : call.name.endsWith('compose') ? 'compose' : 'container';
  if (grouped) words = parseOptions(words.slice(1), noun === 'compose' ? GLOBAL : '', true).operands;
  const [verb = 'help', ...args] = words;
  if (among(verb, 'run exec')) return runIn(call, noun === 'compose' ? 'exec' : verb, args);
  if (verb === 'login') {
    const login = parseOptions(args, '-u --username -p --password');
    logsIn(call, login.operands[0] ?? 'docker.io', [call.setting.stdin ?? '', ...login.values('-p', '--password')]);
  }
  if (among(verb, READS) || isRehearsal(call.args)) return;
  if (verb === 'build' && !args.includes('--push')) return recordCheck(call, 'build');
  if (verb === 'push' || args.includes('--push'))
    return call.effect('packages.publish', args.find((arg) => !arg.startsWith('-')) ?? 'an image');
  const options = parseOptions(args, '--filter -t --timeout --rmi');
  const removes = among(verb, 'rm rmi remove prune down reset leave');
  const everything =
    options.operands.some((name) => !isKnown(name) && !/filter|-f /.test(name) && /docker|podman|INPUT/.test(name)) ||
    (verb !== 'down' && options.has('-a', '--all') && noun !== 'builder');
  const holdsData =
    among(noun, 'volume system stack service secret swarm machine') ||
    (noun === 'container' && verb === 'prune') ||
    options.has('-v', '--volumes');
  if (verb === 'cp' && args.at(-1)?.includes(':') === false) call.writes(args.at(-1) ?? '');
  call.effect(
    removes ? (holdsData || everything ? 'container.destroy' : 'container.remove') : 'container.change',
    call.line,
  );
};
