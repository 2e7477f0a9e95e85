import { dashboard } from '../commands/dashboard.ts';
import { log } from '../commands/log.ts';
import { report } from '../commands/report.ts';
import { sessions } from '../commands/sessions.ts';

export const heading = 'Reports:';
export const commands = [report, sessions, log, dashboard];
