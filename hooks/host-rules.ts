import { isOn, isStartupFile, valuesIn } from '../gate/base/repo/startup-files.ts';
import type { HostRules } from '../gate/record/model/context.ts';
import { ALL_HOSTS, DEFAULT_HOST } from './hosts.ts';
import { gateRegistrations } from './registrations.ts';

function startupUnhooks(before: Buffer | null, after: Buffer | null): string | null {
  const set = ALL_HOSTS.flatMap(({ variables }) => variables.turnOff ?? []).find(
    (name) => valuesIn(after, name).some(isOn) && !valuesIn(before, name).some(isOn),
  );
  return set ? `sets ${set}, which turns gate's hook off` : null;
}

/** Every host's rules apply whichever one is calling: an agent in one must not unhook another. */
export const hostRules: HostRules = {
  projectSettings: ALL_HOSTS.flatMap(({ settings }) => settings.projectFiles),
  instructionFiles: [...new Set(ALL_HOSTS.map(({ guide }) => guide.instructions))],
  isSettings: (absolute) => ALL_HOSTS.some(({ settings }) => settings.isSettings(absolute)),
  unhooks(absolute, before, after) {
    if (isStartupFile(absolute)) return startupUnhooks(before, after);
    const { settings } = ALL_HOSTS.findLast((host) => host.settings.isSettings(absolute)) ?? DEFAULT_HOST;
    return settings.unhooks(absolute, before, after, gateRegistrations);
  },
  isScratch: (absolute) => ALL_HOSTS.some((host) => host.isScratch(absolute)),
  looksScratch: (absolute) => ALL_HOSTS.some((host) => host.looksScratch?.(absolute)),
  patchNames: ALL_HOSTS.flatMap(({ patch }) => patch?.name ?? []),
  planPatch: (text, cwd) => ALL_HOSTS.map(({ patch }) => patch?.plan(text, cwd)).find(Boolean) ?? null,
  transcripts: ALL_HOSTS.map(({ transcript }) => transcript),
  shell: {
    programs: ALL_HOSTS.flatMap(({ shell }) => [shell.program, shell.packageName ?? []].flat()),
    turnsHooksOff: (program, args, variable) =>
      ALL_HOSTS.find(({ shell }) => shell.program === program || shell.packageName === program)?.shell.turnsHooksOff(
        args,
        variable,
      ) ?? null,
    namesakes: ALL_HOSTS.flatMap(({ shell }) => (shell.hasNamesake ? shell.program : [])),
    rootVariables: ALL_HOSTS.flatMap(({ variables }) => variables.projectRoot ?? []),
    credentials: ALL_HOSTS.map(({ shell }) => shell.credentials),
  },
};
