import { isSecretFile } from '../../../base/repo/file-kind.ts';
import type { HostWords } from './effect.ts';
import { plain } from './words.ts';

const CREDENTIALS =
  /(^|\/)(\.(ssh|aws|gnupg|kube|azure|password-store)(\/\*?)?|\.ssh\/(?!.*\.pub$|known_hosts|config$|authorized_keys).+|\.(gnupg|azure|password-store)\/.+|\.aws\/(credentials|sso\/.+)|\.kube\/config|\.docker\/config\.json|\.config\/(gcloud(\/.*)?|gh\/hosts\.yml)|\.(git-credentials|npmrc|pypirc|pgpass|my\.cnf|vault-token|envrc)|\.cargo\/credentials(\.toml)?|(credentials|secrets?|service[-_]account[\w-]*)\.(json|ya?ml)|[^/]*\.(tfstate|keystore|jks|ppk|keychain(-db)?)|\.env\*|etc\/g?shadow|proc\/\w+\/environ)$/;

/** Whether a word names a file or folder that holds keys or credentials. */
export function namesSecret(word: string, { credentials }: HostWords): boolean {
  const path = plain(word).replaceAll('\\', '/');
  if (/\s|:\/\/|^-/.test(path.slice(path.lastIndexOf('/') + 1)) || path.length > 1024) return false;
  if (/(^|[/._-])(ca|cacert|cert|chain|fullchain|pub|public|bundle)\.(pem|key)$/.test(path)) return false;
  return isSecretFile(path) || CREDENTIALS.test(path) || credentials.some((file) => `/${path}`.endsWith(`/${file}`));
}
