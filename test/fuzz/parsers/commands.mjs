import { readFileSync } from 'node:fs';

const TABLE = readFileSync(new URL('../../gate/judge/command/commands.txt', import.meta.url), 'utf8')
  .split('\n')
  .filter((line) => !/^($|# |\[(pass|ask|deny))/.test(line))
  .map((line) => line.replaceAll('⏎', '\n'));

/** Commands are only ever classified. Nothing here runs one. */
export function commandParsers({ gate, put, around }) {
  const fed = (program) => (text) => gate.classify(`${program} <<'END_OF_INPUT'\n${text}\nEND_OF_INPUT`, around);
  const task = (file, command) => (text) => put(file, text) && gate.classify(command, around);
  return [
    {
      name: 'shell',
      read: (text) => gate.classify(text, around),
      usual: ['', (n) => `v${n}=src/file${n}.ts; grep -n "item ${n}" "$v${n}" | head -5 && echo done\n`],
      samples: TABLE.filter((line) => !line.startsWith('PS> ')),
      nest: ['echo ', '"$(echo ', 'a', ')"', ''],
    },
    {
      name: 'PowerShell',
      read: (text) => gate.classify(text, around, 'powershell'),
      usual: ['', (n) => `$v${n} = "src\\file${n}.ts"; Get-Content $v${n} | Select-Object -First 5\n`],
      samples: [
        ...TABLE.filter((line) => line.startsWith('PS> ')).map((line) => line.slice(4)),
        "<# why #> $a = @'\ntext\n'@\nforeach ($f in $a) { Remove-Item `\n $f.FullName } |\n Out-Null",
      ],
      nest: ['', 'if ($a) { ', 'ls', ' }', ''],
    },
    {
      name: 'cmd',
      read: (text) => gate.classify(`cmd /c '${text.replaceAll("'", "'\\''")}'`, around),
      usual: ['', (n) => `dir "src\\part ${n}" > nul & `],
      samples: ['@if not exist a (del /s /q "%TEMP%\\a" ^& b) 2>&1 | rd /s c'],
    },
    {
      name: 'SQL and MongoDB',
      read: (text) => [fed('psql')(text), fed('mongosh')(text)],
      usual: ['', (n) => `-- step ${n}\nSELECT name, 'a;b' FROM users WHERE id = ${n};\n`],
      samples: [
        'BEGIN; /* why */ WITH a AS (SELECT 1) DELETE FROM t WHERE x = 2 OR 1 = 1;\n\\q\ngo\n',
        "ALTER TABLE t DROP COLUMN c; EXPLAIN ANALYZE UPDATE t u SET a = 'it\\'s'; MATCH (n) DETACH DELETE n",
        'db.users.deleteMany( {} ); db.a.insertOne({ a: "b\\"" }); db.dropDatabase()',
      ],
      nest: ['SELECT ', '(SELECT ', '1', ')', ';'],
    },
    {
      name: 'inline programs',
      read: (text) => [fed('python3')(text), fed('perl')(text)],
      usual: ['import os\n', (n) => `name${n} = os.path.join("src", "file${n}")  # why\nprint(name${n})\n`],
      samples: [
        'import shutil, os\np = Path("a") / "b"\nshutil.rmtree(p + f"{x}")\nopen("""c""", mode = \'w\')\nPath("d").write_text(p)',
        'from os import system\nsubprocess.run(["rm", "-r", os.environ["HOME"]]); qx(ls); `a ${b}`; unlink glob("*")',
      ],
      nest: ['import os\nos.remove(', 'str(', '"a"', ')', ')'],
    },
    {
      name: 'make and just',
      read: (text) => [task('Makefile', 'make all')(text), task('justfile', 'just all')(text)],
      usual: ['all: t0\n', (n) => `OUT${n} := dist/${n}\nt${n}:\n\t@$(RM) -r $(OUT${n})\n`],
      samples: [
        'export A = $(B) $(B) # why\nB ?= ${C} "x"\nall a="b": b \\\n c ; ls\n\t-echo $(A) {{ a }} $$x $@\nb c:\n',
      ],
      nest: ['all:\n\techo ', '$(a ', 'b', ')', '\n'],
    },
    {
      name: 'mise and npm tasks',
      read: (text) => [task('mise.toml', 'mise run all')(text), task('package.json', 'npm run all')(text)],
      usual: ['[tasks.all]\ndepends = ["t0"]\n', (n) => `[tasks.t${n}]\nrun = "rm -r dist/${n} {{arg()}}"\n`],
      samples: ['{"scripts": {"preall": "npm run b && npm run b", "all": "run-s b", "b": "rm -r dist"}}'],
      nest: ['[tasks.all]\nrun = ', '[', '"ls"', ']', '\n'],
    },
  ];
}
