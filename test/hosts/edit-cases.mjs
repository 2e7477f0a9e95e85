// The calls whose results are recorded from the hosts that match edits loosely. Each is tried on each kind of file.

const FILES = {
  lf: 'one\n  two aaa\nthree\n\nfour one\n',
  'no last newline': 'one\n  two aaa\nthree\n\nfour one',
  'blank last line': 'one\n  two aaa\nthree\n\nfour one\n\n',
  crlf: 'one\r\n  two aaa\r\nthree\r\n\r\nfour one\r\n',
  mixed: 'one\n  two aaa\r\nthree\n\r\nfour one\n',
  'lone cr': 'one\n  two aaa\nthree\rx\n\nfour one\n',
  bom: '\ufeffone\n  two aaa\nthree\n\nfour one\n',
  latin1: Buffer.from('one\n  two aaa\nthree\n\nfour one caf\xe9\n', 'latin1'),
  empty: '',
  absent: null,
};

const WRITES = {
  plain: 'new  \ntext',
  'with crlf': 'new\r\ntext\n',
  'with a bom': '\ufeffnew\n',
  'with escapes': 'say \\"hi\\"\\nnext\n',
  nothing: '',
};

const EDITS = {
  word: ['two', 'TWO  '],
  'whole line': ['three', 'THREE\nand more'],
  'two lines': ['aaa\nthree', 'b\nc\nd'],
  'given with crlf': ['aaa\r\nthree', 'b\r\nc'],
  'crlf in the new text': ['three', 'b\r\nc'],
  'with its newline': ['three\n', 'THREE'],
  'from the start': ['one\n  two', '\ufeff1\n2'],
  'last newline taken': ['four one\n', 'end'],
  'last newline added': ['four one', 'end\n'],
  'line deleted': ['three', ''],
  'line deleted with its newline': ['three\n', ''],
  'word deleted': ['two ', ''],
  'end of a line deleted': [' aaa', ''],
  dollars: ['two', "$& $$ $1 $'"],
  unicode: ['two', '\u201c\u00e9\u{1f600}\u201d\t\\n'],
  twice: ['one', '1'],
  'twice, all': ['one', '1', true],
  'dollars, all': ['one', '$&$$', true],
  overlapping: ['aa', 'b'],
  unchanged: ['two', 'two'],
  'other indent': ['\ttwo aaa\nthree', '\t2\n3'],
  'other spacing': ['two   aaa', '2'],
  'wrong word': ['one\n  two aab\nthree', '1\n2\n3'],
  'no match': ['seven', '7'],
  'empty old text': ['', 'new\n'],
};

const update = (hunks) => `*** Update File: FILE\n${hunks}`;
const PATCHES = {
  add: '*** Add File: FILE\n+new\n+\n+text  ',
  'add with a blank last line': '*** Add File: FILE\n+new\n+',
  'add with no space': '*** Add File:FILE\n+new',
  delete: '*** Delete File: FILE',
  update: update('@@\n one\n-  two aaa\n+  2\n three'),
  'two hunks': update('@@\n-one\n+1\n@@\n-three\n+3\n+$&'),
  anchor: update('@@ one\n-three\n+3'),
  'no hunk header': update('-three\n+3'),
  'blank context': update('@@\n-three\n+3\n \n four one'),
  'bare blank context': update('@@\n-three\n+3\n\n four one'),
  'last line': update('@@\n-four one\n+4\n*** End of File'),
  'blank line added last': update('@@\n four one\n+'),
  'only added lines': update('@@\n+5'),
  'other indent': update('@@\n two aaa\n-three\n+3'),
  'no match': update('@@\n-seven\n+7'),
  move: update('*** Move to: FILE.moved\n@@\n-three\n+3'),
};

const onEachFile = (calls, fields) =>
  Object.entries(FILES).flatMap(([file, content]) =>
    Object.entries(calls).map(([name, call]) => ({
      name: `${name}: ${file}`,
      before: content === null ? null : Buffer.from(content),
      ...fields(call),
    })),
  );

export const EDIT_CASES = [...onEachFile(WRITES, (write) => ({ write })), ...onEachFile(EDITS, (edit) => ({ edit }))];
export const PATCH_CASES = onEachFile(PATCHES, (body) => ({ patch: `*** Begin Patch\n${body}\n*** End Patch` }));

/** A case as a host's model would ask for it, on the file at `path`. */
export function stepFor(steps, where, path, { write, edit, patch }) {
  if (patch) return steps.patch(patch.replaceAll('FILE', path));
  return edit ? steps.edit(where, path, ...edit) : steps.write(where, path, write);
}
