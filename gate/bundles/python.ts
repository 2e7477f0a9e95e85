export { language } from '../parse/languages/python/language.ts';
