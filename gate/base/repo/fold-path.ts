/** Code points that HFS+ leaves out of a name. */
const IGNORED = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
/** What Windows drops from the end of a name: dots and spaces, and the name of the main stream. */
const DROPPED = /(?<=[^./ ])[. ]*(?:(?::\$i30|:):\$(?:data|index_allocation))?(?=\/|$)/g;

/**
 * One form for all the spellings that some file system takes for the same path, so that none of them gets past a rule.
 * Going through upper case joins what lower case alone keeps apart, such as `ſ` and `s`, or `ß` and `ss`.
 */
export function foldPath(path: string): string {
  const lower = path.toLowerCase();
  const folded = /[^ -~]/.test(lower)
    ? lower.replace(IGNORED, '').normalize('NFD').toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize('NFC')
    : lower;
  return /[. ](\/|$)|:/.test(folded) ? folded.replace(DROPPED, '') : folded;
}
