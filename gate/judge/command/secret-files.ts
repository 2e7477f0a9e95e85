import { isSecretFile } from '../../base/repo/file-kind.ts';
import { decodeText } from '../../base/text/decode.ts';
import { assignedSecrets } from '../../base/text/secret-names.ts';
import { looksSecret } from '../../base/text/secret-value.ts';
import { type FoundToken, looksIssued } from '../../base/text/tokens.ts';

const CREDENTIALS =
  /(^|\/)(\.git-credentials|\.pgpass|\.vault-token|\.aws\/credentials|[^/]*\.tfstate(\.backup)?|(?!debug\.)[^/]*\.(jks|keystore|ppk))$/;
/** Files that are often committed, and that are also where a tool keeps its password. */
const SETTINGS =
  /(^|\/)(\.env[\w.-]*|[^/]*\.(env|tfvars)|\.dev\.vars|\.(npmrc|pypirc|dockercfg|my\.cnf|s3cfg)|\.docker\/config\.json|kubeconfig|\.kube\/config|\.?(credentials|secrets?)\.(json|ya?ml|toml|ini|properties))$/;
const TEMPLATE = /[._-](example|sample|template|dist|defaults|schema|md|[cm]?[jt]s)(\.|$)/;
/** Frameworks mean the file of one mode, such as `.env.development`, to be committed. `.env` and `.local` ones are private. */
const SHARED_ENV = /(^|\/)\.env\.(?!.*(local|bak|backup|old|secret))[^/]+$/;
const ENCRYPTED =
  /^.GITCRYPT|^age-encryption|^\$ANSIBLE_VAULT|^-----BEGIN (PGP MESSAGE|AGE ENCRYPTED)|\bENC\[|=["']?encrypted:/m;
/** A line of a `.env` that gives nothing away: a comment, or a name with no value, a stand-in or a reference. */
const BLANK_SETTING =
  /^\s*(#.*|(export\s+)?[\w.]+\s*=\s*["']?(<.*>|\$\{?\w+\}?|op:\/\/[^"']+|your[\w-]*|change_?me|x{3,}|\.{3})?["']?\s*)?$/i;
/** A name that is no credential's, with a number, a word, or an address that has no login and no id in it. */
const PLAIN_SETTING =
  /^(export\s+)?(?![\w.]*(pass|pw|secret|token|key|auth|cred|salt|pin))[\w.]+\s*=\s*["']?(\d{1,6}|[a-z./ _-]*|(https?|wss?):\/\/[\w.-]+(:\d+)?[a-z/._-]*(\d\/?)?)["']?$/i;

export const hasSecretName = (path: string): boolean =>
  (isSecretFile(path) || CREDENTIALS.test(path)) && !/\.(enc|gpg|age|vault|md)$/.test(path);

/** A secret file's name is believed, unless its content is blank, encrypted or only public keys and certificates. */
export function isSecretWhole(path: string, bytes: Buffer | null): boolean {
  if (!hasSecretName(path)) return false;
  if (bytes === null) return true;
  const text = decodeText(bytes);
  const isPublic = /^-----BEGIN /m.test(text) && !text.includes('PRIVATE KEY');
  const isPlain = (line: string): boolean =>
    SHARED_ENV.test(path) && PLAIN_SETTING.test(line) && !looksSecret(/=\W*([a-z]*)/i.exec(line)?.[1] ?? '');
  const isHarmless = (line: string): boolean => line.length < 500 && (BLANK_SETTING.test(line) || isPlain(line));
  return !isPublic && !ENCRYPTED.test(text) && !text.split('\n').every((line) => isHarmless(line.trim()));
}

/** In a file of settings, a random value under a credential's name is one, whatever its format. */
export function credentialsIn(path: string, text: string): FoundToken[] {
  if (!SETTINGS.test(path) || TEMPLATE.test(path.replace(/^.*\//, '')) || ENCRYPTED.test(text)) return [];
  return assignedSecrets(text).flatMap(([start, end]) => {
    const quotes = /["']/.test(text.charAt(start)) ? 1 : 0;
    const value = text.slice(start + quotes, end - quotes);
    const line = text.slice(Math.max(0, start - 80), start).replace(/^.*\n/s, '');
    const isPublic = /^\s*#|PUBLI(C|SHABLE)|ANON|^\s*(VITE|REACT_APP)_/i.test(line);
    const isLive = value.length >= 12 && looksSecret(value) && looksIssued(value) && !/\s|pass|^op:/i.test(value);
    return isLive && !isPublic ? { kind: 'credential', index: start + quotes, length: value.length } : [];
  });
}
