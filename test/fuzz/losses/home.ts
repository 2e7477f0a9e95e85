import { join } from 'node:path';
import { Repo, scratch } from '../../support/repo.ts';
import { PROJECT } from './paths.ts';

/** An empty project under a throwaway home. git looks for no repository above that. */
export function projectAtHome() {
  const base = scratch();
  const app = new Repo(join(base, 'home', PROJECT), base);
  app.env.GIT_CEILING_DIRECTORIES = base;
  return app;
}

/** Ends the turn, also if the hook first sends the agent back. */
export function endTurn(who) {
  const reply = who.stop();
  return reply.sentBack ? who.stop('Done.', { stop_hook_active: true }) : reply;
}
