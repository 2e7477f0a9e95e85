import { runChunks } from './chunks.ts';

export const sibling = runChunks<unknown>('all');
