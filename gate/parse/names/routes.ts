import { posix } from 'node:path';
import type { DefinedName } from './definitions.ts';
import type { Meaning } from './mentions.ts';
import type { Occurrence } from './occurrences.ts';
import { wordsOf } from './words.ts';

const REST_ACTION = /^(index|show|new|create|store|edit|update|destroy)$/;

export const isController = (owner = ''): boolean => owner.endsWith('Controller');

/** How Rails and Laravel route all the usual actions of a controller at once, with no action's name. */
export function resourceSpellings({ name, owner, path }: DefinedName): string[] {
  if (!isController(owner) || !REST_ACTION.test(name)) return [];
  if (path.endsWith('.php')) return [`${owner}::class`];
  return path.endsWith('_controller.rb') ? [`resources :${posix.basename(path, '_controller.rb')}`] : [];
}

const controllerName = (name: string): string =>
  wordsOf(name)
    .join()
    .replace(/,controller$/, '');

/** What a route means, or undefined if the occurrence is in none. */
export function routeMeaning({ name, owner = '' }: DefinedName, found: Occurrence): Meaning | undefined {
  const { spelling, lead, trail, inString } = found;
  if (spelling !== name) {
    const [, limit, actions = ''] = /\b(only|except)\b(.*)/.exec(trail) ?? [];
    const isRouted = !limit || actions.split(/\W+/).includes(name) === (limit === 'only');
    return isRouted && /resource/i.test(lead + spelling) ? 'sought' : 'other';
  }
  // `"tags#index"`, `'Tags@index'` or `[Tags::class, 'index']`
  const [, controller] = inString ? (/(\w+)(?:[#@]|::class, ?['"])$/.exec(lead) ?? []) : [];
  if (!controller) return undefined;
  return controllerName(controller) === controllerName(owner) ? 'sought' : 'other';
}
