/** Names and their values. One that is made inside another sees what that has and keeps its own changes, with no copying. */
export class ShellScope<Value = string> {
  /** Undefined hides the outer value. */
  private readonly own: Map<string, Value | undefined>;

  constructor(
    private readonly outer?: ShellScope<Value>,
    given?: [string, Value][],
  ) {
    this.own = new Map(given);
  }

  get(name: string): Value | undefined {
    return this.own.has(name) ? this.own.get(name) : this.outer?.get(name);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  set(name: string, value: Value | undefined): this {
    this.own.set(name, value);
    return this;
  }
}
