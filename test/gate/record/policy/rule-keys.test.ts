import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seal, unseal } from '../../../../gate/base/state/seal.ts';
import { VERSION } from '../../../../gate/base/version.ts';
import { EFFECT_RULES } from '../../../../gate/parse/shell/core/rules.ts';
import { parseConfig } from '../../../../gate/record/policy/config.ts';
import { Agent, agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const warningsOf = (...keys: string[]): string[] =>
  parseConfig(JSON.stringify({ rules: Object.fromEntries(keys.map((key) => [key, 'ask'])) })).warnings;

test.each([
  ['git.psuh', 'git.push'],
  ['Git.Push', 'git.push'],
  ['git.push ', 'git.push'],
  ['git.push_force', 'git.push-force'],
  ['git.forcePush', 'git.push-force'],
  ['force-push', 'git.push-force'],
  ['package.publish', 'packages.publish'],
  ['protected.secrets', 'protected.secret'],
])('%j is taken for %s', (key, meant) => {
  expect(warningsOf(key)).toEqual([expect.stringContaining(`(did you mean "${meant}"?), which is ignored.`)]);
});

test.each([
  ['deploy.friday', 'has an unknown rule "deploy.friday", which is ignored.'],
  ['constructor', 'has an unknown rule "constructor", which is ignored.'],
  ['git.*', 'there are no wildcards'],
  ['git', 'there are no wildcards'],
  ['scope.forbidden', 'sets the rule "scope.forbidden", which "rules" cannot change'],
  ['gate.control', 'cannot change'],
  ['risk.over-limit', 'cannot change'],
  ['default.proceed', 'cannot change'],
])('%j is named', (key, words) => expect(warningsOf(key)).toEqual([expect.stringContaining(words)]));

test('a key that works, or is a remark, is not named', () => {
  const effects = Object.keys(EFFECT_RULES).filter((id) => id !== 'gate.control');
  const paths = ['policy', 'host-settings', 'git', 'state', 'secret'].map((name) => `protected.${name}`);
  expect(warningsOf(...effects, ...paths, 'criticality.c4', 'files.wipe', 'strict.shell-write', '_old')).toEqual([]);
});

test('many are counted', () => {
  const warnings = warningsOf(...Array.from({ length: 5000 }, (_, index) => `rule.${index}`));
  expect(warnings.slice(10)).toEqual([expect.stringContaining('4990 more rules')]);
});

test('the hook, doctor and the CLI name one, even after another build of this version has read the config', () => {
  const warning = 'unknown rule "git.psuh" (did you mean "git.push"?)';
  const app = repo({ '.gate/config.json': { rules: { 'git.psuh': 'deny' } } });
  expect(app.gate('verify').stderr).toContain(warning);
  expect(app.gate('doctor').stdout).toContain(warning);

  agent(app);
  const path = join(app.root, '.git/gate/policy.json');
  const stored = unseal(readFileSync(path, 'utf8'));
  const parsed = { by: VERSION, config: { ...stored.parsed.config, warnings: [] }, bounds: null };
  writeFileSync(path, seal({ ...stored, parsed }));
  expect(new Agent(app, 'claude').start().message).toContain(warning);
});
