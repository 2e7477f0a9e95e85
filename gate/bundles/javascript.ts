export { compareScripts, language } from '../parse/languages/javascript/language.ts';
