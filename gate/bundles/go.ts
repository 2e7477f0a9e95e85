export { language } from '../parse/languages/go/language.ts';
export { endCall } from '../parse/languages/grammar/parse.ts';
