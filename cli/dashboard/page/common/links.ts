type Params = Record<string, string | number | null | undefined>;

/** Null and undefined take a parameter away. */
function linkTo(path: string, params: Params, base = ''): string {
  const search = new URLSearchParams(base);
  for (const [name, value] of Object.entries(params)) {
    if (value === null || value === undefined) search.delete(name);
    else search.set(name, String(value));
  }
  return String(search) ? `${path}?${search}` : path;
}

/** This view, with these parameters changed. */
export const here = (params: Params): string => linkTo(location.pathname, params, location.search);

export const sessionLink = (id: string): string => `/sessions/${encodeURIComponent(id)}`;
export const assessmentLink = (id: string, at?: string): string =>
  linkTo(`/assessments/${encodeURIComponent(id.slice(0, 12))}`, { at });
export const mapLink = (params: Params): string => linkTo('/map', params);
