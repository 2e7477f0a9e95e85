import { lazy } from '../memo.ts';
import { isPath, type SecretSpan, valueAt, valuesAfter } from './secret-value.ts';

interface ArgumentRule {
  /** The rule is tried only on a text that has one of these, in lower case. */
  cues: string[];
  /** Ends where the secret starts. */
  lead: () => RegExp;
}

const rules = lazy((): ArgumentRule[] => {
  /** More words of the same simple command. */
  const GAP = String.raw`(?:[^|;&\n"']|\\\n|"[^"\n]{0,400}"|'[^'\n]{0,400}'){0,200}?`;
  const WORD = String.raw`[^\s|;&-][^\s|;&]{0,200} +`;
  const rule = (cues: string, source: string, flags = 'g'): ArgumentRule => ({
    cues: cues.split(' '),
    lead: lazy(() => new RegExp(source, flags)),
  });
  /** The flag is found first and the program behind it, so that a command can have the flag more than once. */
  const flag = (cues: string, program: string, option: string): ArgumentRule =>
    rule(cues, String.raw`\s(?=${option})(?<=\b(?:${program})(?=\s)${GAP}\s)(?:${option})`);
  const READS_SECRET = String.raw`sudo -\w*S|chpasswd|passwd|--(?:password|token)-stdin|--with-(?:token|api-key)|--passphrase-fd|secrets? (?:set|put|create|versions add)|env add|login`;
  return [
    flag('mysql maria 7z rar', String.raw`mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar`, String.raw`-p(?=\S)`),
    flag(
      'login twine mongo cqlsh cypher useradd usermod',
      String.raw`\w+ login|twine|mongo(?:sh|dump|restore|export|import)?(?<!(?:run|name|-d) mongo)|cqlsh|cypher-shell|useradd|usermod`,
      String.raw`-p[ =]+|-p(?=[a-z]{0,99}[^a-z\s])`,
    ),
    rule('sshpass', String.raw`\bsshpass +(?:-[^p] +)?-p *`),
    flag('-cli', '(?:redis|valkey|keydb)-cli', '-a *|--pass +|(?:AUTH|auth) +(?:default +)?'),
    flag(
      'sqlcmd bcp isql zip mosquitto ipmitool',
      String.raw`sqlcmd|bcp|isql|(?:un)?zip|mosquitto_\w+|ipmitool`,
      '-P *',
    ),
    flag('ldap -password', String.raw`ldap[a-z]+|security add-\w+-password`, '-w +'),
    flag('keychain', 'security [a-z-]*keychain', '-p +'),
    flag('ssh-keygen', 'ssh-keygen', '-[NP] +'),
    flag('openssl nuget', 'openssl|nuget push', '-[kK] +|pass:'),
    flag('influx', 'influx', '-t +'),
    flag('secret put-parameter', 'secrets? (?:set|create|put)|put-parameter', '-b *|--(?:body|value|data)[ =]+'),
    flag(
      'secret vault',
      'secrets? (?:set|create)|create secret|vault (?:kv (?:put|patch)|write)',
      String.raw`["']?(?:--from-literal[= ]["']?)?\w[\w.-]{0,80}=`,
    ),
    rule('secret', `(?:user-secrets set|config set --secret|doppler secrets set) +${WORD}(?!-)`),
    rule('vault cargo wandb', String.raw`\b(?:(?:vault|cargo|wandb) login|vault operator unseal) +(?!-|\w+=)`),
    flag('lftp', 'lftp', String.raw`-u +["']?[^\s,]{1,100},`),
    rule('htpasswd', String.raw`\bhtpasswd +(?=-\w*b)(?:-\w*n\w* +|(?:-\w+ +){1,4}${WORD})${WORD}`),
    rule('rabbitmqctl', String.raw`\brabbitmqctl +(?:add_user|change_password) +${WORD}`),
    rule('/user:', String.raw`\bnet +use\b${GAP} /user:\S{1,200} +(?![/*])`, 'gi'),
    rule('alias', String.raw`\bmc +alias +set +(?:${WORD}){3}`),
    flag('snmp', 'snmp[a-z]+', '-[cAX] +'),
    rule('auth', String.raw`(?:\bauth *= *|Auth)\( *[^\s,()]{1,100}, *(?=\\?["'])`),
    rule('mysqladmin', String.raw`\bmysqladmin\b${GAP} password +`),
    rule('securestring', 'ConvertTo-SecureString +(?:-String +)?(?!-)', 'gi'),
    flag(
      'curl http xh',
      'curl|https?|xh',
      String.raw`(?:-[a-zA-Z]{0,5}[uU] *|-a +|--(?:proxy-)?user[ =]+|--auth[ =]+)["']?[^\s:"']{0,200}:(?!//)`,
    ),
    flag('curl', 'curl', String.raw`(?:-b|--cookie) +(?=["']?[\w.-]+=)`),
    flag('smbclient rpcclient', 'smbclient|rpcclient', String.raw`-U *["']?[^\s%]{1,100}%`),
    rule('sqlplus expdp impdp', String.raw`\b(?:sqlplus|expdp|impdp) +(?:-\w+ +)?\w+/`),
    rule(
      'identified',
      String.raw`\bidentified +(?:with +\S{1,60} +)?(?:by|as) +(?:password +)?(?=[\\"']|[a-z]*[^a-z\s.,])`,
      'gi',
    ),
    rule(
      'password',
      String.raw`\b(?:set +password +for +\S{1,200} *= *|password *\((?=')|password(?:\s{1,9}| *= *(?=[EN]))[EN]?(?=\\?'|\\?"\S{4}))`,
      'gi',
    ),
    rule(
      'echo printf',
      String.raw`\b(?:echo|printf) +(?:-\w+ +|["']?%s(?:\\n)?["']? +)?(?=[^|;\n]{1,400}\|${GAP}(?:${READS_SECRET})(?![\w./-]))`,
    ),
    rule(
      'echo printf',
      String.raw`\b(?:echo|printf) +(?:-\w+ +)?(?=[^\s=]{6,400} *>>? *\S{0,200}(?:token|secret|pass(?:word|wd)?|credentials|\.key)(?:\.txt)?(?![\w./-]))`,
    ),
    rule('<<', String.raw`<<-? *["']?\w+["']? *\|${GAP}(?:${READS_SECRET})[^\n]{0,200}\n`),
    flag('<<', READS_SECRET, String.raw`<<< *|<<-? *["']?\w+["']?\n`),
  ];
});

/** Secrets that are known by their place in the command line of a program, or in a statement of SQL. */
export function argumentSecrets(text: string, lowered: string): SecretSpan[] {
  const read = (match: RegExpExecArray, at: number) => {
    const value = valueAt(text, at, !/["']/.test(match[0]));
    return value && !isPath(value.text) ? value : null;
  };
  return rules().flatMap(({ cues, lead }) =>
    cues.some((cue) => lowered.includes(cue)) ? valuesAfter(text, lead(), read) : [],
  );
}
