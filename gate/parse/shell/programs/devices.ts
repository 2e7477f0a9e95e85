import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { plain } from '../core/words.ts';

/** For each tool, the arguments with which it erases data. Removing an app from a phone removes its data too. */
const WIPES: [names: string, args: RegExp][] = [
  ['adb', /^uninstall (?!(.* )?-k )/],
  ['pm', /^(clear (?!.*--cache-only)|uninstall (?!(.* )?-k )|remove-user )/],
  ['run-as', /^\S+ rm (?!.*cache)/],
  ['am', /^broadcast .*(MASTER_CLEAR|FACTORY_RESET)/],
  ['content', /^delete (?!.*--where)/],
  ['recovery twrp', /wipe|^format/],
  ['fastboot', /(^| )(-w|erase|format(:\S+)?|(flashing|oem) (un)?lock\w*|flash userdata|wipe-super)( |$)/],
  ['emulator', /(^| )-wipe-data( |$)/],
  ['avdmanager', /(^| )delete avd /],
  ['simctl', /^(--set \S+ )?(erase |uninstall |delete (?!unavailable$)|keychain \S+ reset)/],
  ['devicectl', /(^| )device uninstall /],
  ['ideviceinstaller ios-deploy idb', /(^| )(-U|-r|-9|(--)?uninstall(_only)?|erase)( |$)/],
  ['idevicerestore idevicebackup2 cfgutil', /(^| )(-e|(--)?erase|remove-app)( |$)/],
  [
    'esptool esptool.py idf.py nrfjprog st-flash pyocd probe-rs',
    /(^| )(--)?(erase([_-]?(flash|all|region))?|recover)( |$)/,
  ],
  ['pio platformio', /(-t|--target)[ =]erase/],
  ['mpremote', /(^| )rm -\w*r/],
  ['ykman', /(^| )reset( |$)/],
  ['colima limactl orb orbctl tart rdctl', /^(delete|reset|factory-reset)( |$)/],
  ['defaults', /^(-currentHost |-host \S+ )?delete (-app .+|\S+)$/],
  ['dconf', /^reset -f /],
  ['gsettings', /^reset-recursively /],
  ['flatpak', /--delete-data/],
  ['snap', /^remove .*--purge/],
  ['brew', /^(uninstall|remove|rm) .*--zap/],
  ['flutter', /^install .*--uninstall-only/],
  ['gradle gradlew', /(^|[ :])uninstall(All|\w*(Debug|Release))( |$)/],
];

/** Reports a call that erases an app's or a device's data, and says whether it is one. */
export function wipesData(call: Invocation, args = call.args): boolean {
  const { name } = call;
  const pattern = WIPES.find(([names]) => among(name, names))?.[1];
  // The app that holds a project's instrumented tests has no data of its own.
  const wipes = pattern?.test(plain(args.join(' '))) === true && !isRehearsal(args) && !args.at(-1)?.endsWith('.test');
  if (wipes) call.effect('app.wipe', call.line);
  return wipes;
}

export const adb: Program = (call) => {
  const words = parseOptions(call.args, '-s -t -H -P -L', true).operands;
  const [verb, ...rest] = words;
  if (among(verb, 'shell exec-out')) {
    const given = parseOptions(rest, '-e', true).operands;
    // Android's `su` runs all the words after its first.
    const command = given[0] === 'su' ? given.slice(2) : given;
    call.on('the device').run(command.length > 0 ? ['eval', ...command] : ['sh']);
  } else if (verb === 'pull') call.opaque();
  else if (verb === 'uninstall') wipesData(call, words);
  call.reach('incidental');
};

export const simctl: Program = (call) => {
  if (call.args[0] === 'spawn')
    call.on('the simulator').run(parseOptions(call.args.slice(1), '-a', true).operands.slice(1));
  call.opaque();
};

/** On Android, `run-as` runs a command in an app's own folder. */
export const runAs: Program = (call) => call.run(call.args.slice(1));
