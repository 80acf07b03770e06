# Clients of databases.
version: 1
tools:
  - commands: pg_isready
    source: https://www.postgresql.org/docs/current/app-pg-isready.html
    options: [-U, --username, -d, --dbname, -t, --timeout]
    host: [<url>, -h, --host, $PGHOST]
    port: [-p, --port, $PGPORT]
    modes:
      - {when: [-q, --quiet], fails: {absent: {exit: 2, stderr: ""}, unready: {exit: [1, 2], stderr: ""}}}
      - fails:
          absent: {exit: 2, stdout: "{host}:* - no response\n", stderr: ""}
          unready:
            - {exit: 2, stdout: "{host}:* - no response\n", stderr: ""}
            - {exit: 1, stdout: "{host}:* - rejecting connections\n", stderr: ""}
    examples:
      - {run: pg_isready -U app -h db -p 5432, means: answer db:5432}
      - {run: 'pg_isready -d "$URL"', env: {URL: "postgres://app@db:5432/shop"}, means: answer db:5432}

  - commands: psql
    source: https://www.postgresql.org/docs/current/app-psql.html
    options: [-U, --username, -v, --set, --variable, -o, --output, -F, --field-separator, -P, --pset, -R, -L, -T]
    host: [<url>, -h, --host, $PGHOST]
    port: [-p, --port, $PGPORT]
    needs: {kind: database, name: [-d, --dbname, <1>, $PGDATABASE]}
    statements: [-c, --command, -f, --file]
    fails: {absent: {exit: 2}, unready: {exit: 2}, empty: {exit: 0}}
    examples:
      - {run: psql -h db -d shop -tc 'select 1 from orders', means: [answer db, needs database shop, needs table orders]}

  - commands: createdb
    source: https://www.postgresql.org/docs/current/app-createdb.html
    options: [-U, --username, -O, --owner, -E, --encoding, -T, --template, -D, --tablespace, -l, --locale, --maintenance-db]
    host: [-h, --host, $PGHOST]
    port: [-p, --port, $PGPORT]
    provides: {kind: database, name: [<1>, $PGDATABASE]}
    examples:
      - {run: createdb -h db -O app shop, means: [answer db, provides database shop]}

  - commands: createuser
    source: https://www.postgresql.org/docs/current/app-createuser.html
    options: [-U, --username, -c, --connection-limit, -g, --role]
    host: [-h, --host, $PGHOST]
    port: [-p, --port, $PGPORT]
    provides: {kind: user, name: <1>}
    examples:
      - {run: createuser -h db app, means: [answer db, provides user app]}

  - commands: [mysql, mariadb]
    source: https://dev.mysql.com/doc/refman/8.4/en/mysql-command-options.html
    options: [-u, --user, -p, -S, --socket]
    host: [-h, --host, $MYSQL_HOST]
    port: [-P, --port, $MYSQL_TCP_PORT]
    needs: {kind: database, name: [-D, --database, <1>]}
    statements: [-e, --execute]
    fails: {absent: {exit: 1}, unready: {exit: 1}, missing: {exit: 1}, empty: {exit: 0}}
    examples:
      - {run: mysql -hdb -uapp -p -e 'SHOW TABLES LIKE "orders"' | grep orders, means: [answer db, needs table orders]}

  - commands: [mysqladmin, mariadb-admin]
    source: https://dev.mysql.com/doc/refman/8.4/en/mysqladmin.html
    options: [-u, --user, -p, -S, --socket]
    host: [-h, --host, $MYSQL_HOST]
    port: [-P, --port, $MYSQL_TCP_PORT]
    examples:
      - {run: mysqladmin ping -h db, means: answer db}

  - commands: cqlsh
    source: https://cassandra.apache.org/doc/latest/cassandra/managing/tools/cqlsh.html
    options: [-u, --username, -p, --password, --cqlversion, --connect-timeout, --request-timeout, --cqlshrc, --protocol-version]
    host: [<1>, $CQLSH_HOST]
    port: [<2>, $CQLSH_PORT]
    needs: {kind: keyspace, name: [-k, --keyspace]}
    statements: [-e, --execute, -f, --file]
    examples:
      - {run: cqlsh db 9042 -e 'DESCRIBE KEYSPACES' | grep -qw shop, means: [answer db:9042, needs keyspace shop]}

  - commands: clickhouse-client
    source: https://clickhouse.com/docs/interfaces/cli
    options: [-u, --user, --password]
    host: [-h, --host]
    port: --port
    needs: {kind: database, name: [-d, --database]}
    statements: [-q, --query]
    examples:
      - {run: clickhouse-client -h db -q 'CREATE DATABASE shop', means: [answer db, provides database shop]}

  - commands: sqlcmd
    source: https://learn.microsoft.com/sql/tools/sqlcmd/sqlcmd-utility
    options: [-U, -P]
    host: -S
    needs: {kind: database, name: -d}
    statements: [-Q, -q, -i]
    examples:
      - {run: sqlcmd -S db -U sa -Q 'SELECT 1', means: answer db}

  - commands: [mongo, mongosh]
    source: https://www.mongodb.com/docs/mongodb-shell/reference/options/
    options: [-u, --username, -p, --password, --authenticationDatabase]
    host: [<url>, --host]
    port: --port
    statements: [--eval, -f, --file]
    examples:
      - {run: "mongosh --host db --eval 'db.ping()'", means: answer db}

  - name: Redis
    commands: [redis-cli, valkey-cli, keydb-cli]
    source: https://redis.io/docs/latest/develop/tools/cli/
    options: [-a, -n, --user, --pass, --cluster]
    modes:
      - {when: --cluster=create, provides: cluster}
      - {host: [-u, -h], port: -p}
    examples:
      - {run: '[ "$(redis-cli -h db ping)" = PONG ]', means: answer db}
      - {run: "redis-cli --cluster create 10.0.0.1:6379", means: provides cluster Redis}

  - commands: etcdctl
    source: https://github.com/etcd-io/etcd/tree/main/etcdctl
    host: [--endpoints, $ETCDCTL_ENDPOINTS]
    examples:
      - {run: "etcdctl --endpoints http://db:2379 endpoint health", means: answer db:2379}

  - name: CockroachDB
    commands: cockroach
    source: https://www.cockroachlabs.com/docs/stable/cockroach-commands
    options: [--certs-dir, -u, --user, -d, --database]
    host: [--url, --host, $COCKROACH_URL, $COCKROACH_HOST]
    port: [--port, -p]
    modes:
      - {when: init, provides: cluster}
      - {when: [sql, node], needs: cluster, statements: [-e, --execute, -f, --file]}
      - local: true
    examples:
      - {run: "cockroach init --insecure --host=db:26257", means: [answer db:26257, provides cluster CockroachDB]}
