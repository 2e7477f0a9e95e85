const FILE = Array.from({ length: 5000 }, (_, n) => `line ${n}\n`).join('');

export function changeParsers({ gate, put, root }) {
  put('long.txt', FILE);
  put('a.txt', 'one\ntwo\n');
  const project = { root };
  const diffs = {
    usual: [
      'diff --git a/long.txt b/long.txt\n--- a/long.txt\n+++ b/long.txt\n',
      (n) => `@@ -${n + 1} +${n + 1} @@\n-line ${n}\n+${'changed '.repeat(8)}\n`,
    ],
    samples: [
      'diff --git "a/a.txt" "b/b \\303\\251.txt"\nsimilarity index 50%\nrename from a.txt\nrename to "b \\303\\251.txt"\nindex 1..2 100644\n--- a/a.txt\n+++ "b/b \\303\\251.txt"\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n\\ No newline at end of file\n',
      '--- /dev/null\t1970-01-01 00:00:00\r\n+++ new.txt\r\n@@ -0,0 +1 @@\r\n+a\r\n',
      'diff --git a/a.txt b/a.txt\nold mode 100644\nnew mode 100755\nSubmodule a 1..2:\nOnly in a: b\n',
    ],
  };
  return [
    { name: 'unified diff, to assess', read: (text) => gate.writesOfDiff(project, Buffer.from(text), 'it'), ...diffs },
    {
      name: 'unified diff, to verify',
      read(text) {
        const { files, versions } = gate.changesFromDiff(project, Buffer.from(text), 'it');
        return versions(
          files.map(({ path }) => path),
          false,
        );
      },
      ...diffs,
    },
    {
      name: 'Codex patch',
      read: (text) => gate.planPatch(text, root),
      usual: [
        '*** Begin Patch\n*** Update File: long.txt\n',
        (n) => `@@\n-line ${n}\n+${'changed '.repeat(8)}\n`,
        '*** End Patch\n',
      ],
      samples: [
        '*** Begin Patch\n*** Add File: b/c.txt\n+c\n*** Update File: a.txt\n*** Move to: d.txt\n@@ one\n-two\n+2\n*** End of File\n*** Delete File: long.txt\n*** End Patch',
      ],
    },
    {
      name: 'Edit prediction',
      read: (text) =>
        [text.slice(text.length / 2), `${text.slice(0, text.length / 2)}“`, 'last'].map((old_string) =>
          gate.predictEdits(Buffer.from(text), [{ old_string, new_string: 'b\n', replace_all: true }]),
        ),
      usual: ['', (n) => `const value${n} = "${n}";\r\n`, 'last\n'],
    },
    {
      name: 'JSON request',
      read: (text) => gate.readRequest(project, text, 'it'),
      usual: ['{"files": [{"path": "a.txt", "content": "', (n) => `line ${n}\\n`, '"}]}'],
      samples: [
        '{"files": [{"path": "b/c", "content_base64": "YW Jj\\nYQ== "}, {"path": "a.txt", "delete": true}], "risks": ["a", {"event": "b", "p_event": 0.5}]}',
      ],
      nest: ['{"files": [{"path": "a", "content": ""}], "task": ', '[', '1', ']', '}'],
    },
  ];
}
