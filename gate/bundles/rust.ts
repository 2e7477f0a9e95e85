export { language } from '../parse/languages/rust/language.ts';
