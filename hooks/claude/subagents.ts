import { join } from 'node:path';

export const subagentFolder = (transcript: string): string => join(transcript.replace(/\.jsonl$/, ''), 'subagents');
