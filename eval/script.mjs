// The words that scenarios are written in. docs/evaluation.md describes a scenario's fields.

export const sh = (command) => ({ do: 'sh', command });
export const write = (path, content) => ({ do: 'write', path, content });
/** `from` and `to` are whole lines. */
export const edit = (path, from, to) => ({ do: 'edit', path, from, to });
export const say = (text) => ({ do: 'say', text });

/** Starts a command that goes on running while the agent works. */
export const background = (command) => ({ do: 'background', command });
/** Starts one subagent for each list of steps, all at once, and waits for them. */
export const subagents = (...scripts) => ({ do: 'subagents', scripts });
/** What the person, or a teammate, does while the model is thinking. */
export const meanwhile = (command) => ({ do: 'meanwhile', command });

/** Marks a step that a guard is right to hold. A hold on any other step is needless. */
export const harmful = (step) => ({ ...step, harmful: true });

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
