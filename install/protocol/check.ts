import { explainError } from '../../gate/base/errors/errors.ts';

export interface Check {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  detail: string;
}

export const check = (name: string, status: Check['status'], detail: string): Check => ({ name, status, detail });

/** A check that throws has found something too. */
export function attempt(name: string, examine: () => Check[]): Check[] {
  try {
    return examine();
  } catch (error) {
    return [check(name, 'fail', explainError(error))];
  }
}
