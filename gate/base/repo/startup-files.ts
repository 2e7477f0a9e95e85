import { withSlashes } from './paths.ts';

const STARTUP =
  /\/(\.(bashrc|bash_profile|bash_login|profile|zshrc|zshenv|zprofile|zlogin|envrc)|etc\/(environment|profile|profile\.d\/[^/]+)|fish\/(conf\.d\/[^/]+|config)\.fish|environment\.d\/[^/]+|[^/]*profile\.ps1)$/i;

/** Whether a shell or a login reads the file, so that its variables reach the programs that the person starts. */
export const isStartupFile = (absolute: string): boolean => STARTUP.test(withSlashes(absolute));

/** The values that such a file gives a variable, in the syntax of sh, fish or PowerShell. */
export function valuesIn(bytes: Buffer | null, name: string): string[] {
  const code = (bytes?.toString() ?? '').replace(/(^|\s)#.*/g, '');
  return [...code.matchAll(new RegExp(`(?<![\\w$])${name}[ =]+["']?(\\w+)`, 'g'))].map(([, value = '']) => value);
}

/** Whether this value switches a variable on. */
export const isOn = (value: unknown): boolean => /^(1|true|yes|on)$/i.test(String(value).trim());
