import { afterEach, expect, test, vi } from 'vitest';
import { follow } from '../../../../gate/parse/shell/core/follow.ts';
import { Invocation } from '../../../../gate/parse/shell/core/invocation.ts';
import { programFor } from '../../../../gate/parse/shell/programs/index.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';

const WHERE = { cwd: '/Users/dev/app', root: '/Users/dev/app', home: '/Users/dev', hosts: hostRules.shell };
const summary = ({ effects }) => effects.map(({ rule, target }) => (rule === 'shell.unreadable' ? rule : target));

function withBroken(broken, command, error: unknown = new TypeError('no such function')) {
  const fails = () => {
    throw error;
  };
  return follow(command, WHERE, (name) => (name === broken ? fails : programFor(name)));
}

afterEach(() => vi.restoreAllMocks());

test.each([
  'sed -i s/a/b/ f; rm -rf ~',
  'rm -rf ~ && sed -i s/a/b/ f',
  'sed p f | rm -rf ~',
  'rm -rf ~ $EMPTY; echo $(sed p f)',
  'for f in a b; do sed p $f; done; rm -rf ~',
  'f() { sed p f; }; f; rm -rf ~',
  'bash -c "sed p f; cd; rm -rf ."',
  'find . -exec sed p {} + -exec rm -rf ~ +',
  'cmd /c "sed p f & rd /s /Users/dev"',
])('the rest of %j is read when sed fails', (command) => {
  const found = withBroken('sed', command);
  expect(summary(found)).toContain('/Users/dev');
  expect(found.problem).toContain('no such function');
});

test.each([new RangeError('Invalid array length'), 'a string'])('%s ends only one part', (error) => {
  expect(summary(withBroken('sed', 'sed p f; rm a', error))).toEqual(['a']);
});

test('a part that failed is an unknown program, whose redirection still counts', () => {
  const found = withBroken('sed', 'sed p f > out; rm a');
  expect([found.reach, summary(found)]).toEqual(['anywhere', ['out', 'a']]);
});

test.each([
  ['git', 'git reset --hard'],
  ['git', 'V=reset; git $V --hard'],
  ['psql', 'psql <<E\nDROP TABLE a;\nE'],
])('a failure of %s in %j is asked about', (name, command) => {
  expect(summary(withBroken(name, command))).toEqual(['shell.unreadable']);
});

test.each([
  ['echo a > bad; rm a', []],
  ['Set-Content bad a; Remove-Item a', ['pwsh', '-Command']],
])('a failure outside any program leaves the rest of %j', (command, interpreter) => {
  const { path } = Invocation.prototype;
  vi.spyOn(Invocation.prototype, 'path').mockImplementation(function (word, asText) {
    if (word === 'bad') throw new Error('broken');
    return path.call(this, word, asText);
  });
  expect(summary(follow(command, WHERE, programFor, interpreter))).toEqual(['a']);
});
