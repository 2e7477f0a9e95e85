export { reviewChange } from '../judge/review/review.ts';
