import type { Rule } from './dialect.ts';

/** The names that are declared inside it are known only there. */
export const scope: Rule = (node, walk) => walk.scoped(() => walk.inside(node));
/** Its own name is no mention. */
export const unnamed: Rule = (node, walk) => walk.inside(node, 'name');
export const nothing: Rule = () => {};
