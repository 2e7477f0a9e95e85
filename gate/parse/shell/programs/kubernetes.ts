import type { Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { secret } from '../core/words.ts';

const VALUED =
  '-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --as -f --filename -l --selector -o --output -c --container -k --replicas --token --request-timeout';
const READS =
  'get describe logs top explain version api-resources api-versions cluster-info diff wait auth events kustomize port-forward proxy help completion';

export const kubectl: Program = (call) => {
  const options = parseOptions(call.args, VALUED);
  const [verb = 'help', kind = '', ...names] = options.operands;
  if (among(verb, 'exec run debug rsh')) {
    call.effect('remote.run', kind);
    return call.on(kind, verb === 'run').run(options.afterDashes ?? names);
  }
  if (verb === 'get' && /^secrets?\b/.test(kind) && options.has('-o', '--output')) {
    call.output = secret();
    return call.effect('secrets.read', call.line);
  }
  if (among(verb, READS) || isRehearsal(call.args) || among(kind, 'status history view current-context get-contexts'))
    return;
  if (verb === 'config') return call.effect('system.configure', call.line);
  const destroys =
    among(verb, 'delete drain') ||
    (verb === 'scale' && options.values('--replicas').includes('0')) ||
    (among(verb, 'replace apply') && options.has('--force', '--prune')) ||
    (verb === 'taint' && call.line.includes(':NoExecute') && !call.line.endsWith('-'));
  call.effect(destroys ? 'cluster.delete' : 'cluster.change', call.line);
};

export const helm: Program = (call) => {
  const options = parseOptions(call.args, `${VALUED} --set --values --version`);
  const [verb] = options.operands;
  if (isRehearsal(call.args)) return;
  if (among(verb, 'uninstall delete del un destroy')) call.effect('cluster.delete', call.line);
  else if (among(verb, 'install upgrade rollback apply sync')) call.effect('cluster.change', call.line);
  else if (verb === 'push') call.effect('packages.publish', call.line);
  else if (among(verb, 'create dependency dep package pull')) call.reach('anywhere');
};
