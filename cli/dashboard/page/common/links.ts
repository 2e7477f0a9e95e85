type Params = Record<string, string | string[] | number | null | undefined>;

/** Null and undefined take a parameter away, and a list repeats it. */
function linkTo(path: string, params: Params, base = ''): string {
  const search = new URLSearchParams(base);
  for (const [name, value] of Object.entries(params)) {
    if (typeof value === 'string' || typeof value === 'number') search.set(name, String(value));
    else search.delete(name);
    if (Array.isArray(value)) for (const one of value) search.append(name, one);
  }
  return String(search) ? `${path}?${search}` : path;
}

/** This view, with these parameters changed. */
export const here = (params: Params): string => linkTo(location.pathname, params, location.search);

export const sessionLink = (id: string): string => `/sessions/${encodeURIComponent(id)}`;
export const assessmentLink = (id: string, at?: string): string =>
  linkTo(`/assessments/${encodeURIComponent(id.slice(0, 12))}`, { at });
export const mapLink = (params: Params): string => linkTo('/map', params);
