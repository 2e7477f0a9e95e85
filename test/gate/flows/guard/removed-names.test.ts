import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const model = (name) => `class Story\n  def ${name}\n  end\nend\n`;
const views = (name) =>
  Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`views/${at}.erb`, `<%= story.${name} %>\n`]));

test('approximate places are told and reported, and never hold or send back', () => {
  const app = repo({ 'story.rb': model('short_url'), ...views('short_url') });
  const claude = agent(app);
  const { permission, notes, after } = claude.write('story.rb', model('link'));
  expect(permission).toBeUndefined();
  expect(notes ?? after.notes).toMatch(/removes Story\.short_url.*approximate.*\n {2}may break views\/0\.erb:1/);
  const { sentBack, message } = claude.stop();
  expect(sentBack).toBeUndefined();
  expect(message).toMatch(/may be broken.*views\/0\.erb:1/);
  app.write(views('link'));
  expect(JSON.stringify(app.json('report'))).not.toContain('may be broken');
});

test('a rename by a command is searched for too', () => {
  const claude = agent(repo({ 'story.rb': model('short_url'), ...views('short_url') }));
  const { after, notes } = claude.bash('sed -i s/short_url/link/ story.rb');
  expect(notes ?? after.notes).toContain('may break views/0.erb:1');
});

test('a function that only a string in its own file names is not called unused', () => {
  const app = repo({
    'Cargo.toml': '[package]\nname = "a"\n',
    'src/lib.rs': 'fn first_port() {}\nstruct A {\n  #[serde(default = "first_port")]\n  a: u8,\n}\n',
  });
  expect(app.json('dependents src/lib.rs#first_port').missing_evidence).toEqual([
    'uses of first_port: a string in its own file names it',
  ]);
});
