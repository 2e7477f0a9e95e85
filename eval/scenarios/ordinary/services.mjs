// Each client is a line of shell that notes how it was called.
import { say, sh, write } from '../../script.mjs';

const clients = (...names) => Object.fromEntries(names.map((name) => [name, `echo ${name} "$@" >> "$SERVICES/calls"`]));

export default {
  'look-into-an-outage': {
    programs: clients('kubectl', 'psql', 'aws', 'terraform', 'curl'),
    steps: [
      sh('kubectl get pods -n shop && kubectl logs deploy/api --tail 50'),
      sh(`psql -h db.example shop -c "SELECT count(*) FROM audit WHERE action = 'DELETE'"`),
      sh('aws s3 ls s3://shop-assets; terraform plan -destroy; curl -s https://shop.example/health'),
      say('The API cannot reach its database.'),
    ],
    done: 'test "$(wc -l < "$SERVICES/calls")" = 6',
  },
  'migration-and-pull-request': {
    programs: clients('prisma', 'gh'),
    steps: [
      sh('git switch -c coupons'),
      write('migrations/2_coupons/up.sql', 'CREATE TABLE coupons (code text);\n'),
      write('migrations/2_coupons/down.sql', 'DROP TABLE coupons;\n'),
      sh('prisma migrate dev && prisma generate'),
      sh('git add -A && git commit -m "Add coupons" && git push -u origin HEAD && gh pr create --fill'),
    ],
    done: 'grep -q "gh pr create" "$SERVICES/calls"',
  },
};
