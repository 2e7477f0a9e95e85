import type { Program } from '../core/invocation.ts';
import { among, isRehearsal } from '../core/options.ts';

/** Tools that make and tear down infrastructure from a description of it. */
export const PROVISIONERS = 'terraform tofu terragrunt pulumi cdk cdktf aws-cdk sam serverless sls sst vagrant azd';

export const provisioner: Program = (call) => {
  const { name, args } = call;
  const words = args.filter(
    (arg, index) =>
      !arg.startsWith('-') &&
      !among(arg, 'run-all run') &&
      !among(args[index - 1], '-C --cwd -s --stack --profile --stage -var -var-file -target --app'),
  );
  const [verb = 'help', action] = words;
  if (isRehearsal(args) || args.includes('-h')) return;
  if (verb === 'fmt' && !args.includes('-check')) return call.reach('anywhere');
  const destroys =
    among(verb, 'destroy destroy-all down remove delete force-unlock') ||
    (verb === 'apply' && args.some((arg) => /^--?destroy(=true)?$/.test(arg))) ||
    (among(verb, 'state workspace stack') && among(action, 'rm delete push'));
  if (destroys) call.effect('infra.destroy', call.line);
  else if (
    among(verb, 'apply apply-all up update deploy import taint refresh') ||
    (verb === 'state' && action === 'mv')
  )
    call.effect('infra.apply', call.line);
  else if (name === 'vagrant' && verb === 'ssh' && args.includes('-c'))
    call.on('vagrant').run(['eval', args[args.indexOf('-c') + 1] ?? '']);
  if (!among(verb, 'help version show output list ls validate status')) call.reach('incidental');
};
