export { endCall } from '../parse/languages/grammar/parse.ts';
export { language } from '../parse/languages/python/language.ts';
