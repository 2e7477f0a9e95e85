import { expect, test } from 'vitest';
import { classify } from '../../../../gate/parse/shell/classify.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';

const WHERE = { cwd: '/Users/dev/app', root: '/Users/dev/app', home: '/Users/dev', hosts: hostRules.shell };

// The files are those that zsh 5.9 writes.
test.each([
  [
    'echo >! a; echo >!b; echo >>! c; echo &>! d; echo >&! e; echo >>| f; echo >>& g; echo &>| h; { echo } >! i',
    'a b c d e f g h i',
  ],
  ['touch a &! touch b &| touch c', 'a b c'],
  ['repeat 2 touch a; touch b', 'a b'],
  ['repeat 2 { touch a; touch b }; repeat 1; do touch c; done; repeat $((1 + 1)) (touch d)', 'a b c d'],
  ['for f (a b) touch $f; touch c', 'a b c'],
  ['for f in a b; touch $f\ntouch c', 'a b c'],
  ['for f (a b) { touch $f }; for g (c) do touch $g; done', 'a b c'],
  ['for f (a b) for g (1 2) touch $f$g', 'a1 a2 b1 b2'],
  ['foreach f (a b)\n  touch $f\nend', 'a b'],
  ['for ((i = 0; i < 1; i++)) touch a', 'a'],
  ['if [[ -d . ]] { touch a }; if [[ -d no ]] { : } elif (( 0 )) { : } else { touch b }', 'a b'],
  ['if [[ -d . ]] touch a', 'a'],
  ['while [[ ! -e a ]] { touch a }', 'a'],
  ['{ touch a } always { touch b }', 'a b'],
  ['() { touch $1 } a; function { touch $2 } x b', 'a b'],
  ['cat =(touch a)', 'a'],
  [
    'f=d/e/a.tar.gz; touch $f:t $f:t:r "$f:e" ${f:h:h} $f:h:t.x ${${f:t}:u} ${f:t:s/tar/b/}',
    'A.TAR.GZ a.b.gz a.tar a.tar.gz d e.x gz',
  ],
  ['l=(x/a y/b); touch $l:t; l=(c d); touch $l[2]', 'a b d'],
  ['x="a b"; y="c d"; touch "${=x}" $=y', 'a b c d'],
  ['x=a; touch ${(f)x} ${(f)"$(echo b)"}', 'a b'],
  ['=touch a; noglob touch b; nocorrect touch c; - touch d', 'a b c d'],
  ['autoload zargs; zargs -- a b -- touch', 'a b'],
  ['touch "a>!b" \\(c\\) # repeat 2 touch d', '(c) a>!b'],
])('%j writes %s', (command, files) => {
  const { effects, problem } = classify(command, WHERE);
  expect([problem, [...new Set(effects.map(({ target }) => target))].sort().join(' ')]).toEqual([undefined, files]);
});

test.each([
  ['rm *.log(.Nm+7) a(N)', '*.log a'],
  ['rm (a|b).ts src/(c|d)', 'a.ts b.ts src/c src/d'],
  ['rm log<1-5>', 'log[0-9]*'],
  ['p="*.o"; rm "${~p}"', '*.o'],
  ['rm src/*~*.ts', 'src/*'],
  ['f=a; rm $f:tmp $f:latest', 'a:tmp a:latest'],
])('%j deletes at most %s', (command, targets) => {
  expect(
    classify(command, WHERE)
      .effects.map(({ target }) => target)
      .join(' '),
  ).toBe(targets);
});

test('bash that only quotes a zsh form is left as it is', () => {
  const note = "cat > f <<'E'\nrepeat 3 a >! b\nE";
  const message = `git commit -m "$(cat <<'E'\nSay "a\nrepeat 3 b >! c\nE\n)"`;
  expect(classify(note, WHERE).effects[0].file.literal.text).toBe('repeat 3 a >! b\n');
  expect(classify(message, WHERE).effects.map(({ command }) => command)).toEqual([message]);
});
