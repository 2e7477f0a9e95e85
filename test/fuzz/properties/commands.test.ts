import fc from 'fast-check';
import { expect, test } from 'vitest';
import { singleQuoted } from '../../../gate/base/text/quote.ts';
import { onlyReads } from '../../../gate/parse/shell/core/effect.ts';
import { folder } from '../../support/repo.ts';
import { samplesOf } from '../parsers/index.mjs';
import { holds, joined, mutated, oneOf, parserKit } from '../support.ts';

// The destructive commands here are only classified. All that is ever run is the printf of one test.

const { gate, around, put, parsers } = parserKit();
const found = (command, dialect?) =>
  gate.classify(command, around, dialect).effects.map((e) => `${e.rule} ${e.target}`);

const doubleQuoted = (text) => `"${text.replace(/[\\"$`]/g, '\\$&')}"`;
const QUOTINGS = [
  singleQuoted,
  doubleQuoted,
  (text) => `$'${text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n')}'`,
  (text) => text.replace(/[^\w\n]/g, '\\$&').replaceAll('\n', "'\n'"),
  (text) => singleQuoted(text.slice(0, 1)) + doubleQuoted(text.slice(1)),
];
const quoting = oneOf(...QUOTINGS.keys()).map((index) => QUOTINGS[index]);
const heredoc = (head, text, mark = `END${text.length}`) => `{ ${head} <<'${mark}'\n${text}\n${mark}\n}`;

const DESTRUCTIVE = [
  ['rm', '-rf', 'src'],
  ['git', 'reset', '--hard'],
  ['git', 'push', '--force', 'origin', 'main'],
  ['git', 'clean', '-fdx'],
  ['find', 'src', '-delete'],
  ['psql', '-c', 'DROP TABLE users'],
  ['kubectl', 'delete', 'namespace', 'shop'],
  ['terraform', 'destroy'],
];
const PREFIXES = ['env A=1', 'sudo -u root', 'nohup', 'nice -n 5', 'timeout -s KILL 9', 'env -i --', 'stdbuf -oL'];

/** Each takes shell text, and gives shell text that runs it. */
const RUNS = [
  (text) => `ls && ${text}`,
  (text) => `false ||\n${text}`,
  (text) => `${text}; echo done # why\n:`,
  (text) => `{ ${text}; } 2>&1 | cat`,
  (text) => `( ${text} ) & wait`,
  (text) => `if test -d a; then :; else ${text}; fi`,
  (text) => `until ${text}; do :; done`,
  (text) => `for n in 1 2; do ${text}; done`,
  (text) => `case $a in b) ;; *) ${text} ;; esac`,
  (text) => `case ab in a) ;; 'a'b) ${text} ;; esac`,
  (text) => `f${text.length}() { ${text}; }; f${text.length}`,
  (text) => `echo "$( ${text} )"`,
  (text) => `a=\${b:-$( ${text} )}`,
  (text) => `[[ -n $( ${text} ) ]]`,
  (text) => `echo $(( $( ${text} ) + 1 ))`,
  (text) => `cat <( ${text} )`,
  (text) => `echo \`${text.replace(/[\\`$]/g, '\\$&')}\``,
  (text) => `time { ${text}; }`,
  (text) => heredoc('bash', text),
  (text, quote) => `bash -lc ${quote(text)}`,
  (text, quote) => `eval ${quote(text)}`,
  (text, quote) => `trap ${quote(text)} EXIT`,
  (text, quote) => `bash <<< ${quote(text)}`,
  (text, quote) => `printf '%s\\n' ${quote(text)} | bash`,
  (text, quote) => `c=${quote(text)}; bash -c "$c"`,
  (text, quote) => `find . -maxdepth 0 -exec bash -c ${quote(text)} \\;`,
  (text) => `echo ${Buffer.from(text).toString('base64')} | base64 -d | bash`,
];

/** Each takes shell text, and gives shell text in which it is only data. */
const MENTIONS = [
  (text, quote) => `echo ${quote(text)}`,
  (text, quote) => `grep -rn -e ${quote(text)} docs`,
  (text, quote) => `note=${quote(text)}; echo "$note" | wc -c`,
  (text) => heredoc('cat', text),
  (text) => `ls ${text.replace(/^/gm, '# ')}\n:`,
];

const layers = (table, most, least = 0) =>
  fc.array(fc.tuple(oneOf(...table), quoting), { minLength: least, maxLength: most });
const layered = (text, chosen) => chosen.reduce((inner, [layer, quote]) => layer(inner, quote), text);

const disguised = fc
  .tuple(oneOf(...DESTRUCTIVE), fc.array(quoting), fc.array(oneOf(...PREFIXES), { maxLength: 2 }), layers(RUNS, 3))
  .map(([words, quotes, prefixes, runs]) => ({
    plain: words.map(singleQuoted).join(' '),
    text: layered([...prefixes, ...words.map((word, at) => (quotes[at] ?? singleQuoted)(word))].join(' '), runs),
  }));

test('a destructive command keeps its effect under any wrappers, quoting and chaining', () => {
  holds(300, [disguised], ({ plain, text }) => {
    expect(found(plain)).not.toEqual([]);
    expect(found(text)).toEqual(expect.arrayContaining(found(plain)));
    expect(gate.plainlyReads(text, around)).toBe(false);
  });
});

test('and has none as quoted text', () => {
  const mentioned = fc.tuple(disguised, layers(MENTIONS, 1, 1), layers(RUNS, 2));
  holds(200, [mentioned.map(([{ text }, mention, runs]) => layered(text, [...mention, ...runs]))], (text) =>
    expect(found(text)).toEqual([]),
  );
});

test('the quick look calls a command read-only only if the whole classifier does', () => {
  holds(300, [mutated(samplesOf(parsers.find(({ name }) => name === 'shell')))], (text) => {
    if (gate.plainlyReads(text, around)) expect(onlyReads(gate.classify(text, around))).toBe(true);
  });
});

// The grammar has no character that could start a substitution, a redirection or another command, quoted or not.
const letters = oneOf(...'abn01,.-=%é');
const within = (...more) => joined(fc.oneof(letters, oneOf(' ', '{', '}', '*', '~', '#', ...more)), 4);
const bare = joined(letters, 2);
const piece = fc.oneof(
  joined(letters, 3, 1),
  oneOf('\\ ', '\\\\', '\\"', "\\'", '\\*', '\\~', '\\{', '\\,', '\\n'),
  within('"', '\\').map((text) => `'${text}'`),
  within("'", '\\"', '\\\\', '\\n').map((text) => `"${text}"`),
  within('\\n', '\\t', '\\x41', '\\101', '\\\\', "\\'").map((text) => `$'${text}'`),
  fc.array(bare, { minLength: 1, maxLength: 3 }).map((choices) => `{${choices.join()}}`),
  oneOf('{1..3}', '{3..1}', '{a..c}', '{08..10}', '{a,{b,c}}', '{}', '{a,"b c"}'),
);
const words = fc.array(joined(piece, 3, 1), { minLength: 1, maxLength: 4 }).map((all) => all.join(' '));

test('the words of a command, and the text that it writes, are those that bash gives', () => {
  const app = folder();
  const format = oneOf("'[%s]'", "'%s\\n'", "'%s=%s\\t'", "'%%%s'", "'a\\\\n%s'", "'%b'", "'\\x25s%s'");
  let compared = 0;
  holds(120, [format, words], (form, text) => {
    const printed = (given) => app.run('bash', ['-c', `printf ${given} ${text}`]).stdout;
    let args;
    gate.follow(`printf ${text}`, around, () => (call) => {
      args = call.args;
    });
    // A word that gate has marked as unknown or as a pattern makes no claim to be bash's.
    if (!args.some((arg) => arg.includes('\0') || arg.includes('\x01')))
      expect((args.length > 0 ? args : ['']).map((arg) => `[${arg}]`).join('')).toBe(printed("'[%s]'"));
    const literal = gate.classify(`printf ${form} ${text} > out.txt`, around).effects[0].file.literal;
    if (literal && ++compared) expect(literal.text).toBe(printed(form));
  });
  expect(compared).toBeGreaterThan(20);
});

test('a task has the effects of its recipe, however far down it lies', () => {
  const runners = [
    ['Makefile', 'make', (name, next, text) => `${name}: ${next}\n\t@${text.replaceAll('$', '$$$$')}\n`],
    ['justfile', 'just', (name, next, text) => `${name}: ${next}\n  ${text}\n`],
    [
      'mise.toml',
      'mise run',
      (name, next, text) => `[tasks.${name}]\ndepends = [${next && `"${next}"`}]\nrun = ${JSON.stringify(text)}\n`,
    ],
  ];
  const oneLine = disguised.filter(({ text }) => !text.includes('\n'));
  holds(
    150,
    [oneOf(...runners), oneLine, fc.nat(4), oneOf('\n', '\r\n')],
    ([file, runner, rule], { plain, text }, depth, end) => {
      const above = Array.from({ length: depth }, (_, n) => rule(`t${n}`, `t${n + 1}`, 'echo on'));
      put(
        file,
        [rule('other', '', 'ls'), rule(`t${depth}`, '', text), ...above].join('\n# why\n').replaceAll('\n', end),
      );
      expect(found(`${runner} t0`)).toEqual(expect.arrayContaining(found(plain)));
      expect(found(`${runner} other`)).toEqual([]);
    },
  );
});

test('PowerShell keeps an effect inside blocks and strings that run, and not in strings that do not', () => {
  const quote = (text) => `'${text.replaceAll("'", "''")}'`;
  const runs = [
    (text) => `Get-Date; ${text}`,
    (text) => `<# why #> ${text} # and how\n`,
    (text) => `if ($a) { ${text} } else { Get-Date }`,
    (text) => `try {\r\n${text}\r\n} catch {}`,
    (text) => `1..2 | ForEach-Object { ${text} }`,
    (text) => `& { ${text} }`,
    (text) => `$a = $(${text})`,
    (text) => `Write-Output '<#'; ${text}; Write-Output '#>'`,
    (text) => `Invoke-Expression ${quote(text)}`,
    (text) => `pwsh -EncodedCommand ${Buffer.from(text, 'utf16le').toString('base64')}`,
  ];
  const plain = oneOf("Remove-Item -Recurse -Force 'src'", 'git reset --hard', 'rm -r -fo "src"');
  holds(300, [plain, fc.array(oneOf(...runs), { maxLength: 3 })], (command, chosen) => {
    const text = chosen.reduce((inner, run) => run(inner), command);
    expect(found(command, 'powershell')).not.toEqual([]);
    expect(found(text, 'powershell')).toEqual(expect.arrayContaining(found(command, 'powershell')));
    expect(found(`Write-Output ${quote(text)}`, 'powershell')).toEqual([]);
  });
});

test('SQL is graded the same in any case and layout, and not at all in a value or a comment', () => {
  const statements = [
    ['DROP TABLE users', 'db.destroy'],
    ['TRUNCATE users', 'db.destroy'],
    ['DELETE FROM users', 'db.destroy'],
    ['DELETE FROM "user\'s"', 'db.destroy'],
    ['UPDATE users SET a = 1 WHERE 1 = 1', 'db.destroy'],
    ['ALTER TABLE users DROP COLUMN a', 'db.destroy'],
    ['ALTER TABLE users ALTER a DROP DEFAULT', 'db.write'],
    ['DELETE FROM users WHERE id = 2', 'db.write'],
    ['EXPLAIN DELETE FROM users', undefined],
  ];
  const gap = oneOf(' ', '\n', '\r\n\t', '  ', " /* it's; */ ", " -- it's\n");
  const before = oneOf('', "SELECT 'a;''b';", 'BEGIN;\n', '\\set a 1\n', 'SELECT 1\nGO\n', 'SELECT "it\'s" FROM a;');
  holds(300, [oneOf(...statements), fc.array(gap), before, fc.boolean()], ([statement, rule], gaps, start, lower) => {
    const spaced = statement
      .split(' ')
      .map((word, at) => word + (gaps[at] ?? ' '))
      .join('');
    const text = start + (lower ? spaced.toLowerCase() : spaced);
    expect(gate.gradeSql(text).map(([graded]) => graded)).toEqual(rule ? [rule] : []);
    expect(gate.gradeSql(`SELECT '${text.replaceAll("'", "''")}';\n${text.replace(/^/gm, '-- ')}`)).toEqual([]);
  });
});
