/** `[+]SOURCE[:TARGET]`, as git-push(1) defines it. */
export interface Refspec {
  force: boolean;
  source: string;
  target: string | undefined;
  /** The setting that it comes from, if the command's own words do not give it. */
  setting?: string;
}

export function parseRefspec(text: string, setting?: string): Refspec {
  const force = text.startsWith('+');
  const [source = '', target] = text.slice(force ? 1 : 0).split(/:(?=[^:]*$)/);
  return { force, source, target, setting };
}

/** Where a refspec takes a full ref name. Undefined if its source does not match. */
export function mapRef({ source, target = source }: Refspec, ref: string): string | undefined {
  const [start = '', end] = source.split('*');
  if (end === undefined) return source === ref ? target : undefined;
  const fits = ref.length >= start.length + end.length && ref.startsWith(start) && ref.endsWith(end);
  return fits ? target.replace('*', () => ref.slice(start.length, ref.length - end.length)) : undefined;
}

export const shortName = (ref: string): string => ref.replace(/^(refs\/)?heads\//, '');
