/** A file's bytes before and after. Null means absent. */
export interface Change {
  path: string;
  before: Buffer | null;
  after: Buffer | null;
}
