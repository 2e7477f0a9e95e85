export { endCall } from '../parse/languages/grammar/parse.ts';
export { language } from '../parse/languages/rust/language.ts';
