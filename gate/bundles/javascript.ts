export { compareScripts, language } from '../parse/languages/javascript/language.ts';
export { endCall } from '../parse/languages/javascript/script.ts';
