import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { useNewGit } from '../../../support/git.ts';
import { folder } from '../../../support/repo.ts';

/** A reftable clone whose remote has one commit more. */
function behind(context) {
  const app = useNewGit(folder({ 'a.txt': 'a\n' }), context);
  app.sh(`set -e
    git init -q --ref-format=reftable && git add -A && git commit -qm start
    git clone -q . ../mate && git remote add origin ../mate && git fetch -q && git branch -qu origin/main
    cd ../mate && echo theirs > theirs.txt && git add -A && git commit -qm Theirs`);
  return app;
}

const changed = (app, bot) => app.json(['report', bot.session]).files.map(({ path }) => path);

test.for([
  'git pull -q && echo mine > mine.txt && git add -A && git commit -qm Mine',
  'echo mine > mine.txt && git add -A && git commit -qm Mine && git pull -q --rebase',
  `node -e 'child_process["exec" + "Sync"]("git pull -q")' && echo mine > mine.txt`,
])("with reftable, only the agent's own file is put down to `%s`", (command, context) => {
  const app = behind(context);
  const bot = agent(app);
  bot.bash(command);
  expect(app.exists('theirs.txt')).toBe(true);
  expect(changed(app, bot)).toEqual(['mine.txt']);
});

test('with reftable, a cherry-pick that has stopped is seen to be open', (context) => {
  const app = behind(context);
  app.commit({ 'theirs.txt': 'other\n' }).sh('git fetch -q');
  const bot = agent(app);
  bot.write('a.txt', 'b\n');
  expect(bot.bash('git cherry-pick origin/main').output).toContain('CONFLICT');
  expect(app.gate('rewind --yes').stderr).toContain('a cherry-pick is in progress');
});
