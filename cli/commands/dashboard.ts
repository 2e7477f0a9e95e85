import type { Command } from 'commander';
import { jsonOption } from '../common/options.ts';
import type { DashboardOptions } from '../dashboard/start.ts';

export function dashboard(program: Command): void {
  program
    .command('dashboard')
    .description('show sessions, assessments, the code map and calibration on a local, read-only web page')
    .option('--port <port>', 'the port to listen on; 0 takes any free one (default: 7465 if it is free)')
    .option('--host <address>', 'the IP address to listen on', '127.0.0.1')
    .option('--state <dir>', 'open a copied state folder, and not this repository')
    .option('--no-open', 'do not open a browser')
    .addOption(jsonOption())
    .action(async (options: DashboardOptions) => (await import('../dashboard/start.ts')).startDashboard(options));
}
