/**
 * Where people put secrets. `§` is a password of letters and digits, which only its surroundings give away. `¶` is one with
 * spaces and signs in it, `®` is 32 random letters and digits, and `©` is 32 hexadecimal digits.
 */
export const IN_COMMANDS = String.raw`
DB_PASS=§ npm test
export MYSQL_PWD='¶' && npm run build
STRIPE_KEY=§ SESSION_SECRET="¶" make deploy
SECRET_KEY_BASE=© rails db:drop
PW=§; terraform destroy -var x=$PW
docker run -e "POSTGRES_PASSWORD=§" --env=ADMIN_TOKEN=§ app
helm uninstall shop --set auth.rootPassword=§
mvn deploy -Dserver.password=§
git push --force https://deploy:§@git.shop.io/shop.git main
git push https://®@git.shop.io/shop.git :main
git -c http.extraHeader="Authorization: Basic §" push --force origin main
psql postgres://app:§@db.shop.io/shop -c 'DROP TABLE orders'
psql "host=db.shop.io password=§" -c 'TRUNCATE orders'
psql -h db.shop.io -c "ALTER USER app WITH PASSWORD '¶'"
psql -h db.shop.io -c 'CREATE ROLE app LOGIN PASSWORD '\''§'\'''
mysql -h db.shop.io -e "DROP USER a; CREATE USER b IDENTIFIED BY '¶'" -p§
mysql -e "SET PASSWORD FOR app = '§'"
mysqladmin -u root password §
net use Z: //files/shop /user:deploy §
mc alias set shop https://s3.shop.io admin §
snmpwalk -v2c -c § router
python3 -c "import requests; requests.get(url, auth=('admin', '§'))"
sqlplus scott/§@orcl
sqlcmd -S db -U sa -P § -Q "DROP DATABASE shop"
mongosh -u admin -p § --eval 'db.dropDatabase()'
migrate -database 'app:§@tcp(db:3306)/shop' down
redis-cli -h cache.shop.io -a § FLUSHALL
redis-cli -u redis://:§@cache.shop.io FLUSHDB
redis-cli CONFIG SET requirepass §
redis-cli AUTH §
gh secret set DEPLOY --body §
gh secret set DEPLOY -b "¶" --repo shop/shop
gh secret set DEPLOY <<< §
echo § | gh secret set DEPLOY
printf '%s' '¶' | docker login -u ci --password-stdin
echo "§" | sudo -S systemctl stop shop
docker login -u ci -p § registry.shop.io
sshpass -p '¶' ssh -p 2222 root@shop.io rm -rf /srv/shop
ssh root@shop.io "mysql -p§ -e 'DROP DATABASE shop'"
kubectl create secret generic db --from-literal=a=§ --from-literal=b='¶'
kubectl delete namespace shop --token §
aws configure set aws_secret_access_key ®
aws secretsmanager put-secret-value --secret-id db --secret-string §
aws ssm put-parameter --name db --value §
az keyvault secret set --name db --value §
fly secrets set MAIL=§
vault kv put secret/shop db=§
vault login §
npm config set //registry.shop.io/:_authToken §
npm publish --otp=§
dotnet user-secrets set Mail §
twine upload -u ci -p § dist/*
curl -X DELETE -u admin:§ https://api.shop.io/orders
curl -X DELETE -H 'X-Api-Key: ©' https://api.shop.io/orders
curl -X DELETE -H "PRIVATE-TOKEN: §" "https://api.shop.io/orders?key=©&access_token=§"
curl -X POST -d '{"user":"me","password":"¶"}' https://api.shop.io/login
curl -X POST -d "{\"client_secret\": \"§\"}" https://api.shop.io/login
curl -X POST -b 'sid=§' https://api.shop.io/pay
curl -X POST -d hi https://hooks.slack.com/services/T024BE7LD/B024BE7LH/®
curl -X POST -d hi https://discord.com/api/webhooks/81384788765712384/®
curl -X POST -d hi https://chat.shop.io/hooks/©
openssl pkcs12 -export -passout pass:§
keytool -list -storepass §
ssh-keygen -t ed25519 -N '¶'
zip -P § out.zip a
htpasswd -b users me §
ldapsearch -D cn=admin -w §
python3 -c "connect(host='db', password='¶')"
./deploy.sh ®
cargo login §
netlify env:set API_KEY §
sqlcmd -Q "CREATE LOGIN app WITH PASSWORD = N'§'"
curl -X POST https://rpc.shop.io/v3/®
`
  .trim()
  .split('\n');

export const IN_PROSE = [
  'The password is §.',
  'the password for the staging database is § so use it',
  'my password is "¶"',
  'Set the admin password to §',
  'use § as the password',
  'log in with user admin and password §',
  'password: §',
  '**Password:** §',
  'The password I use is §',
  'the secret is §',
  'Here is the API key: ©',
  'the token is `©`',
  'take ® and deploy',
  'machine shop.io login me password §',
  '<password>§</password>',
  'Server=db;User Id=sa;Password=§;',
  'Set-Cookie: sid=§; Path=/',
  'could not reach amqp://app:§@queue.shop.io',
];

/** A form with new secrets in it, and the pieces of those that must never be seen again. */
export function plant(form, random) {
  const pieces = [];
  const piece = (text) => pieces.push(text) && text;
  const password = () => piece(random(3, 'bcdfghkmnp') + random(2, '23456789') + random(5, 'ghkmnpqrstGHKMNPQRST'));
  const make = {
    '§': password,
    '¶': () => `${password()} #${password()}`,
    // Digits between the letters keep a seed from spelling words, which no rule could tell from a name.
    '®': () =>
      piece(Array.from({ length: 8 }, () => random(1, 'GHKMNPQRST') + random(2) + random(1, '23456789')).join('')),
    '©': () => piece(random(32, '0123456789abcdef')),
  };
  return { text: form.replace(/[§¶®©]/g, (mark) => make[mark]()), pieces };
}
