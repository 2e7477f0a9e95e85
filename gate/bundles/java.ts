export { language } from '../parse/languages/java/language.ts';
