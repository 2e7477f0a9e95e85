import type { API } from '../../api.ts';

export type ApiAnswer<Name extends keyof typeof API> = ReturnType<(typeof API)[Name]> & { revision: string };

/** The server answered, and said no. */
export class Refused extends Error {}

/** Moves a token from the link into this origin's storage, so that links copied from here do not carry it. */
export function takeToken(): boolean {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given === null) return false;
  localStorage.setItem('token', given.replace(/[^\w.~-]/g, ''));
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}

export async function askServer<Name extends keyof typeof API>(
  name: Name,
  params: URLSearchParams | Record<string, string> = {},
): Promise<ApiAnswer<Name>> {
  const token = localStorage.getItem('token');
  const response = await fetch(`/api/${name}?${new URLSearchParams(params)}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  const answer = await response.json();
  if (!response.ok) throw new Refused(answer.error);
  return answer;
}
