import { assertingClause, OTHERS } from './own-words.ts';
import type { Claim } from './read-claims.ts';

/** The start of a sentence or clause whose subject is the agent or its work. */
const OWN_SUBJECT =
  /(^\W*|\bI(?:['’]ve| have)?(?: \w+ly| also| just| then| now)* |\b(?:changes?|fix(?:es)?|work|everything|branch|commits?(?: \S+)?|all) (?:is |are |was |were |has been |have been )?(?:now |all |successfully )*)$/i;
/** What may follow the verb when it is git's. "Pushed the check down into the parser" is another sense. */
const GIT_OBJECT =
  /^(?:\s*(?:$|[.!,:;(—–])| (?:and|as|successfully|locally|everything|to (?:…|origin|main|master|GitHub|the (?:\S+ )?(?:remote|branch|PR|pull request)|your|\S+\/)|(?:it|them|this|both|…|all|[0-9a-f]{7,40}|(?:the|these|all|my|a) (?:\S+ )?(?:changes?|fix(?:es)?|commits?|branch|work|files?))(?=$|[.!,:;]| (?:and|as|with|locally|successfully|in [0-9a-f]{7,40}|to (?!the (?!remote|branch|PR)))))(?![\w-]))/i;

function claimIn(sentence: string, kind: 'commit' | 'push'): Claim[] {
  const verb =
    kind === 'commit'
      ? /\bcommitted\b|\bcreated commit [0-9a-f]{7,40}\b|\bcommit (?:[0-9a-f]{7,40} )?(?:was )?(?:created|succeeded|successful)\b/gi
      : /\bpushed\b/gi;
  for (const { 0: word, index } of sentence.matchAll(verb)) {
    const [lead, after] = [sentence.slice(0, index), sentence.slice(index + word.length)];
    // In "I fixed it, committed it and pushed", each verb has the subject of the first.
    const joined = /(,| and) (then )?$/.test(lead) && /^\W*(I\b|\w+ed\b|done\b|all changes\b)/i.test(lead);
    const asserted =
      assertingClause(lead) !== null &&
      !OTHERS.test(lead) &&
      !/\b(already|you|your|been)\b.*\b(by|before|earlier)\b/i.test(sentence);
    if (!asserted || !(joined || OWN_SUBJECT.test(lead.replace(/committed and $/i, ''))) || !GIT_OBJECT.test(after))
      continue;
    // A label, as in "Pushed: no".
    if (/^:\s*(no|not|none|false)\b/i.test(after)) continue;
    const hash = /\b(?=\w*\d)(?=\w*[a-f])[0-9a-f]{7,40}\b/.exec(sentence)?.[0];
    return [{ kind, text: `${word}${after.split(/[.!,:;(—–]| and /)[0]}`.trim().slice(0, 80), whole: true, hash }];
  }
  return [];
}

/** The agent's statements that it has committed or pushed. */
export const gitClaimsIn = (sentences: string[]): Claim[] =>
  sentences
    .filter((sentence) => /commit|pushed/i.test(sentence) && !/\?\W*$/.test(sentence))
    .flatMap((sentence) => [...claimIn(sentence, 'commit'), ...claimIn(sentence, 'push')]);
