import { askServer } from './ask.ts';

/** Each host's title, by its name. */
export type HostTitles = Map<string, string>;

let known: HostTitles | undefined;

export async function hostTitles(): Promise<HostTitles> {
  known ??= new Map((await askServer('hosts')).hosts.map(({ name, title }) => [name, title]));
  return known;
}
