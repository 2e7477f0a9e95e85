export { language } from '../parse/languages/go/language.ts';
