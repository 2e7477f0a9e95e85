import { learn } from '../commands/learn.ts';
import { outcome } from '../commands/outcome.ts';
import { promote } from '../commands/promote.ts';
import { recompute } from '../commands/recompute.ts';
import { scorecard } from '../commands/scorecard.ts';

export const heading = 'Learning from outcomes:';
export const commands = [outcome, learn, scorecard, promote, recompute];
