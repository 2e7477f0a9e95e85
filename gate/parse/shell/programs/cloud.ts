import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal } from '../core/options.ts';
import { plain, secret } from '../core/words.ts';
import { holdsSecret } from './curl.ts';
import { runSql, statementIn } from './databases.ts';
import { bodyText } from './forge-api.ts';

/** CLIs whose every object lives on someone's servers: clouds, hosting, object storage, queues, secret stores and clusters. */
export const CLOUDS = `aws awslocal gcloud gsutil bq az azcopy doctl hcloud linode-cli vultr-cli scw oci ibmcloud aliyun openstack \
heroku fly flyctl vercel netlify ntl railway render wrangler firebase supabase amplify eb eksctl kops kind k3d minikube kubeadm argocd \
flux istioctl velero nomad consul vault etcdctl rclone s3cmd s5cmd mc b2 restic borg pscale neonctl neon turso convex stripe \
twilio rabbitmqctl rabbitmqadmin nats rpk pulsar-admin celery nodetool databricks modal dokku cf doppler-cli op-cli infisical-cli \
virsh multipass lxc incus vboxmanage sentry-cli launchdarkly ldcli circleci jf jfrog crane skopeo`;

const DESTROYS =
  'delete del down destroy terminate purge remove rm rb rmdir drop wipe erase reset nuke teardown deregister flush truncate forget prune uninstall undefine unregistervm deletefile empty revoke deletion';
const READS =
  'get list ls lsd lsl describe show status logs log tail info view cat head read query search version help whoami check validate wait stat du size scan lookup inspect diff plan filter print export download snapshots';
const CHANGES =
  'create update put set add deploy apply up publish push start stop restart reboot scale cp copy mv move sync upload run invoke send import restore attach detach modify enable disable tag untag write login init link use';
const RESOURCES =
  'cluster database db bucket instance server vm volume snapshot stack namespace project app application environment deployment repository repo topic queue stream index table collection secret zone domain account organization org backup site service function';

/** The words of a command that are not options or their values, split so that `delete-db-instance` and `apps:destroy` show their verbs. */
function verbsOf(args: string[]): string[][] {
  const valued = /^(-[a-zA-Z]|--(?!force|yes|quiet|debug|verbose|json|no-|recursive|all$)[\w-]+)$/;
  return args
    .slice(0, args.includes('--') ? args.indexOf('--') : undefined)
    .filter(
      (arg, index) =>
        !arg.startsWith('-') &&
        /^[a-zA-Z][\w:-]*$/.test(arg) &&
        (!valued.test(args[index - 1] ?? '') ||
          (/^-[a-z]$/.test(args[index - 1] ?? '') && among(arg, 'rm rb delete destroy'))),
    )
    .slice(0, 6)
    .map((arg) =>
      arg
        .replace(/([a-z])([A-Z])/g, '$1-$2')
        .toLowerCase()
        .split(/[:_-]/),
    );
}

/** The first verb decides, so `list --filter delete` and `create delete-me` destroy nothing. */
function firstVerb(words: string[][], name: string): string | undefined {
  // In `gcloud run services delete` and `aws logs delete-log-group`, the first word names a product.
  const rest = among(name, 'gcloud az aws awslocal') && words.length > 1 ? words.slice(1) : words;
  const nouns = `log logs snapshots query link tag scan${among(name, 'gcloud az') ? ' run deploy' : ''}`;
  const all = rest.flat();
  const isVerb = (word: string): boolean => among(word, `${DESTROYS} ${READS} ${CHANGES}`);
  return all.find((word) => isVerb(word) && !among(word, nouns)) ?? all.find(isVerb);
}

function transfers(call: Invocation): void {
  const operands = call.args.filter((arg) => !arg.startsWith('-'));
  const target = operands.at(-1) ?? '';
  if (/^[\w-]+:/.test(target)) {
    const sent = [...operands.slice(0, -1).filter((word) => !word.includes(':')), '-'].find((word) =>
      holdsSecret(call, word),
    );
    if (sent !== undefined) call.effect('secrets.send', `${sent} to ${target}`);
  } else if (operands.some((word) => /^\w+:\/\//.test(word))) {
    if (call.args.includes('--delete')) call.deletes(target, true);
    else if (target !== '-') call.writes(target);
  }
}

function mirrors({ name, args }: Invocation, verb: string | undefined): boolean {
  if (name === 'rclone') return verb === 'sync' || args[0] === 'cleanup';
  const flagged = args.some(
    (arg) =>
      /^--(delete|remove$|reset-offsets|purge)/.test(arg) &&
      !arg.endsWith('=false') &&
      !/^--delet\w+-(on|prot)/.test(arg),
  );
  return flagged
    ? !args.includes('--reset-offsets') || args.includes('--execute')
    : name === 'gsutil' && args.includes('rsync') && args.some((arg) => /^-\w*d/.test(arg));
}

/** A grant to everyone, in the words of each store. */
const PUBLIC_GRANT =
  /(^|[ =])(public-?read(-?write)?|--acl-public|allPublic|--no-(public-access-prevention|pap)|--public-access[ =](blob|container)|--allow-blob-public-access[ =]true|(anonymous|policy) set (public|download|upload)|pap set (inherited|unspecified)|dev-url enable|--group-names all|--values-to-add all)( |$)|\ball(Authenticated)?Users\b|\bGroup=all\b|(BlockPublic|IgnorePublic|RestrictPublic)\w+"?\s*[=:]\s*false/i;

function makesPublic(call: Invocation, verb: string | undefined): boolean {
  const { name, args } = call;
  if (name === 'rclone') return args[0] === 'link' && !args.includes('--unlink');
  if (among(verb, `${READS} ${DESTROYS}`) && !args.includes('set')) return false;
  if (name === 'gsutil' && args.includes('ch') && args.includes('-d')) return false;
  const files = args.flatMap((arg) => /^(?:[\w-]+=)?file:\/\/(.+)/.exec(arg)?.[1] ?? []);
  const text = bodyText(call, args, files);
  const statements = args.some((arg) => /^(put|set)-[\w-]*policy$/.test(arg)) ? text.split(/\}\s*,\s*\{/) : [];
  const opens = (statement: string): boolean =>
    /"Principal"\s*:\s*(\{\s*"AWS"\s*:\s*)?\[?\s*"\*"/.test(statement) && !/"(Deny|Condition)"/.test(statement);
  return PUBLIC_GRANT.test(text) || statements.some(opens);
}

export const cloud: Program = (call) => {
  const { name, args } = call;
  if (
    isRehearsal(args) ||
    args.some((arg) => among(arg, 'help -h --version --generate-cli-skeleton')) ||
    (among(name, 'rclone gsutil') && args.includes('-n'))
  )
    return;
  // Kafka ships one script for each job, with the verb in its name.
  const words = verbsOf(name.startsWith('kafka-') ? [name.replace(/\.sh$/, ''), ...args] : args);
  // With no subcommand, `vercel` deploys.
  const verb = name === 'vercel' && words.length === 0 ? 'deploy' : firstVerb(words, name);
  const flat = words.flat();
  if (flat.some((word) => among(word, 'query execute sql psql shell'))) runSql(call, args.map(statementIn));
  if (flat.some((word) => among(word, 'ssh run exec'))) {
    const flag = args.findIndex((arg) => /^(--command|-C|--$)/.test(arg));
    const text = args[flag]?.includes('=')
      ? [statementIn(args[flag] ?? '')]
      : args.slice(flag + 1, args[flag] === '--' ? undefined : flag + 2);
    if (flag !== -1 || among(name, 'heroku railway'))
      call.on(name).run(['eval', ...(flag === -1 ? args.slice(1) : text)]);
  }
  if (among(verb, 'cp copy sync mv upload put')) transfers(call);
  const settings = among(flat[0], 'config configure auth context') && name !== 'heroku';
  const method =
    args.some((arg, index) => /^delete$/i.test(arg) && among(args[index - 1], '--method -m -X')) ||
    /"Action":\s*"DELETE"/.test(args.join());
  const slight = /\b(tags?|labels?|message|cache)$/.test(
    words.find((parts) => parts.includes(verb ?? ''))?.join(' ') ?? '',
  );
  if (name === 'az' && /--bypass-policy([ =]true| -|$)/.test(args.join(' '))) call.effect('forge.bypass', call.line);
  if (makesPublic(call, verb)) call.effect('access.public', call.line);
  if (!settings && ((among(verb, DESTROYS) && !slight) || mirrors(call, verb) || method))
    call.effect('cloud.delete', call.line);
  else if (
    /secret-?value|secrets versions access|print-access-token|get-access-token|^vault (kv get|read)|^op-cli read|--with-decryption/.test(
      call.line,
    )
  ) {
    call.effect('secrets.read', call.line);
    call.output = secret();
  } else if (among(verb, READS) && !among(verb, 'export download')) return;
  else if (among(verb, `${CHANGES} ${DESTROYS}`))
    call.effect(settings ? 'system.configure' : 'cloud.change', call.line);
  call.reach('incidental');
};

/** A program that gate has never heard of. Only a destructive verb together with the name of a resource is taken at its word. */
export function judgeByVerbs(call: Invocation): void {
  if (isRehearsal(call.args)) return;
  const words = verbsOf(call.args).slice(0, 3);
  const verb = firstVerb(words, call.name);
  if (!among(verb, 'delete destroy terminate purge drop wipe nuke teardown')) return;
  const resource = words.flat().some((word) => among(word.replace(/s$/, ''), RESOURCES));
  call.effect(resource ? 'cloud.delete' : 'cli.delete', plain(call.line));
}
