import { SUFFIX, textsAfter } from './edits.mjs';

const isMember = ({ symbol, name }) => symbol !== name;

/** A renamed declaration would hide the errors about its members, and an error must tell which edit it is about. */
const canShare = (one, other) =>
  one.name !== other.name && isMember(one) === isMember(other) && !(isMember(one) && one.path === other.path);

function batchesOf(edits, most) {
  const batches = [];
  for (const edit of edits) {
    const batch = batches.find((others) => others.length < most && others.every((other) => canShare(edit, other)));
    if (batch) batch.push(edit);
    else batches.push([edit]);
  }
  return batches;
}

const isAbout = (edit) => (message) =>
  [`'${edit.name}'`, edit.parameter, isMember(edit) && edit.name + SUFFIX].some(
    (word) => word && message.includes(word),
  );

/**
 * Fills in `edit.broke`, which says of each of `edit.suspects` whether it gains an error. A check of an application takes
 * seconds, so up to `together` edits share one, and an error counts for the edit that its message names. `save` is called after each.
 */
export function label(checker, root, edits, together, save) {
  const open = ({ suspects, broke }) => suspects.filter((path) => !(path in broke));
  for (const batch of batchesOf(
    edits.filter((edit) => open(edit).length > 0),
    together,
  )) {
    const gains = checker.replacing(textsAfter(root, batch));
    const asked = batch.map(open);
    for (const [at, edit] of batch.entries())
      for (const path of asked[at]) edit.broke[path] = gains(path, edit.path, batch[1] && isAbout(edit));
    // Where gate is certain and no message agrees, the edit is checked by itself, and any new error counts.
    for (const [at, edit] of batch[1] ? batch.entries() : []) {
      const alone = checker.replacing(textsAfter(root, [edit]));
      for (const path of asked[at]) if (edit.exact.includes(path)) edit.broke[path] ||= alone(path, edit.path);
    }
    save();
  }
}
