import type { Program } from '../core/invocation.ts';
import { among, isRehearsal } from '../core/options.ts';
import { plain } from '../core/words.ts';
import { isServerTask, kindOfTask, recordCheck } from './checkers.ts';

/** ORMs, migration tools, and the build tools and frameworks that carry their own. They share a vocabulary. */
export const FRAMEWORKS = `prisma drizzle-kit typeorm sequelize sequelize-cli knex mikro-orm alembic flyway liquibase dbmate goose \
migrate atlas diesel sqlx sqitch rails rake manage.py django-admin flask artisan console mix dotnet dotnet-ef mvn mvnw gradle gradlew \
task changeset semantic-release release-it np vsce ovsx jsr goreleaser dbt wp drush`;

const destroys = (): RegExp =>
  new RegExp(
    [
      String.raw`\b(db|database|schema|ecto|migrate|migration|sql)[ :.-](drop|reset|wipe|purge|fresh|refresh|truncate_all|clean)\b`,
      String.raw`\bdb:(schema:load|structure:load|seed:replant|migrate:undo:all)|fixtures:load(?!.*--append)`,
      String.raw`--(force-reset|accept-data-loss)\b|\bdowngrade base\b|\brollback.* --all\b|\bmigrate \w+ zero\b|\bdown -all\b`,
      String.raw`^(manage\.py|django-admin) (flush|reset_db|reset_schema)\b|^drizzle-kit push.* --force`,
      '^(flyway|liquibase|dbmate|goose|migrate) (.* )?(clean|drop|drop-?all|reset)( |$)|flyway:?clean|liquibase:dropall',
    ].join('|'),
    'i',
  );
const PUBLISHES =
  /^(mvnw? (.* )?(deploy|release:perform)|gradlew? (.* )?publish(?!\w*local)\w*|dotnet nuget push|mix hex\.publish|rake release|(lerna|changeset|vsce|ovsx|jsr) publish|goreleaser release(?!.*--snapshot)|semantic-release|release-it|np)( |$)/i;

export const framework: Program = (call) => {
  const line = plain(call.line);
  const verbs = call.args.filter((arg) => !arg.startsWith('-')).slice(0, 3);
  if (isRehearsal(call.args) || call.args.some((arg) => among(arg, '--version --sql --pretend'))) return;
  // A test database is made to be thrown away.
  const forTests =
    ['RAILS_ENV', 'MIX_ENV', 'APP_ENV'].some((name) => call.setting.variables.get(name) === 'test') ||
    /RAILS_ENV=test\b|--env[= ]test/.test(line);
  if (destroys().test(line)) call.effect(forTests ? 'db.migrate' : 'db.destroy', line);
  else if (PUBLISHES.test(line)) call.effect('packages.publish', line);
  else if (/^dotnet nuget delete/.test(line)) call.effect('packages.unpublish', line);
  else if (call.name === 'prisma' && line.includes('db execute')) call.run(['psql', ...call.args.slice(2)]);
  else if (
    /\b(migrate|upgrade|downgrade|rollback|up|down|db push|database update|migration:(run|revert))\b(?!.*\b(status|diff|make|create)\b)/.test(
      verbs.join(' '),
    )
  )
    call.effect('db.migrate', line);
  else {
    const kinds = verbs.map((verb) => (among(verb, 'verify package') ? 'test' : kindOfTask(verb)));
    const kind = kinds.includes('test') ? 'test' : kinds.find((found) => found !== undefined);
    if (kind) return recordCheck(call, kind);
    if (verbs.some((verb) => isServerTask(verb) || among(verb, 'runserver s bootRun phx.server')))
      return call.reach('incidental');
  }
  call.opaque();
};
