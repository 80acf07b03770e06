# Frameworks and tools that set up a schema, or check it.
version: 1
tools:
  - name: Django
    commands: [manage.py, django-admin, django]
    source: https://docs.djangoproject.com/en/stable/ref/django-admin/
    host: <url>
    modes:
      - {when: migrate --check, needs: {kind: schema, versioned: true}}
      - {when: [showmigrations, migrate --plan], likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "* [ ] 0001_initial\n"}}}
      - {when: [migrate, syncdb], provides: schema}
    examples:
      - {run: "manage.py migrate", means: provides schema Django}

  - name: Rails
    commands: [rails, rake]
    source: https://guides.rubyonrails.org/active_record_migrations.html
    host: <url>
    modes:
      - {when: "db:abort_if_pending_migrations", needs: {kind: schema, versioned: true}}
      - {when: ["db:migrate:status", "db:version"], likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "*  down    *\n"}}}
      - {when: ["db:migrate*", "db:setup", "db:*prepare", "db:schema:load", "db:structure:load"], provides: {kind: schema, strict: true}}
    examples:
      - {run: "rails db:migrate", means: provides schema Rails}

  - name: Alembic
    commands: alembic
    source: https://alembic.sqlalchemy.org/
    host: <url>
    modes:
      - {when: check, needs: {kind: schema, versioned: true}}
      - {when: current, likely: true, needs: {kind: schema, fails: {exit: 0, stdout: ""}}}
      - {when: upgrade, provides: schema}
    examples:
      - {run: "alembic upgrade", means: provides schema Alembic}

  - name: Alembic
    commands: [flask, superset]
    source: https://flask-migrate.readthedocs.io/
    host: <url>
    modes:
      - {when: db check, needs: {kind: schema, versioned: true}}
      - {when: db current, likely: true, needs: {kind: schema, fails: {exit: 0, stdout: ""}}}
      - {when: db upgrade, provides: schema}
    examples:
      - {run: "flask db upgrade", means: provides schema Alembic}

  - name: Airflow
    commands: [airflow, airflow_execute]
    source: https://airflow.apache.org/docs/
    host: <url>
    modes:
      - {when: db check-migrations, needs: {kind: schema, versioned: true}}
      - {when: [db upgrade, db migrate, db init, initdb, upgradedb], provides: {kind: schema, strict: true}}
    examples:
      - {run: "airflow db upgrade", means: provides schema Airflow}

  - name: Flyway
    commands: flyway
    images: flyway
    source: https://github.com/flyway/flyway
    host: <url>
    modes:
      - {when: validate, needs: {kind: schema, versioned: true}}
      - {when: info, likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "*| Pending |*\n"}}}
      - {when: migrate, provides: {kind: schema, strict: true}}
    examples:
      - {run: "flyway migrate", means: provides schema Flyway}

  - name: Liquibase
    commands: liquibase
    images: liquibase
    source: https://github.com/liquibase/liquibase
    host: <url>
    modes:
      - {when: status, likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "* have not been applied to *\n"}}}
      - {when: update, provides: {kind: schema, strict: true}}
    examples:
      - {run: "liquibase update", means: provides schema Liquibase}

  - name: Prisma
    commands: prisma
    source: https://www.prisma.io/docs/orm/reference/prisma-cli-reference
    host: <url>
    modes:
      - {when: migrate status, needs: {kind: schema, versioned: true}}
      - {when: [migrate deploy, migrate dev, db push], provides: {kind: schema, strict: true}}
    examples:
      - {run: "prisma migrate deploy", means: provides schema Prisma}

  - name: golang-migrate
    commands: migrate
    source: https://github.com/golang-migrate/migrate
    host: <url>
    modes:
      - {when: version, needs: schema}
      - {when: [up, goto], provides: {kind: schema, strict: true}}
    examples:
      - {run: "migrate up", means: provides schema golang-migrate}

  - name: goose
    commands: goose
    source: https://github.com/pressly/goose
    host: <url>
    modes:
      - {when: [status, version], likely: true, needs: {kind: schema, fails: {exit: 0, stdout: ""}}}
      - {when: [up, up-to, up-by-one], provides: {kind: schema, strict: true}}
    examples:
      - {run: "goose up", means: provides schema goose}

  - name: Laravel
    commands: artisan
    source: https://laravel.com/docs/migrations
    host: <url>
    modes:
      - {when: "migrate:status", needs: schema}
      - {when: [migrate, "migrate:fresh"], provides: {kind: schema, strict: true}}
    examples:
      - {run: "artisan migrate", means: provides schema Laravel}

  - name: Doctrine
    commands: console
    source: https://github.com/doctrine/migrations
    host: <url>
    modes:
      - {when: "doctrine:migrations:up-to-date", needs: {kind: schema, versioned: true}}
      - {when: ["doctrine:migrations:migrate", "doctrine:schema:*"], provides: {kind: schema, strict: true}}
    examples:
      - {run: "console doctrine:migrations:migrate", means: provides schema Doctrine}

  - name: Kong
    commands: kong
    images: kong
    source: https://github.com/Kong/kong
    host: <url>
    modes:
      - {when: start, needs: {kind: schema, versioned: true}}
      - {when: migrations list, needs: schema}
      - {when: [migrations bootstrap, migrations up], provides: {kind: schema, strict: true}}
    examples:
      - {run: "kong migrations bootstrap", means: provides schema Kong}

  - name: dbmate
    commands: dbmate
    source: https://github.com/amacneil/dbmate
    host: <url>
    modes:
      - {when: status --exit-code, needs: {kind: schema, versioned: true}}
      - {when: status, likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "[ ] *\n"}}}
      - {when: [up, migrate], provides: {kind: schema, strict: true}}
    examples:
      - {run: "dbmate up", means: provides schema dbmate}

  - name: Atlas
    commands: atlas
    source: https://github.com/ariga/atlas
    host: <url>
    modes:
      - {when: migrate status, likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "Migration Status: PENDING\n*"}}}
      - {when: [migrate apply, schema apply], provides: {kind: schema, strict: true}}
    examples:
      - {run: "atlas migrate apply", means: provides schema Atlas}

  - name: Knex
    commands: knex
    source: https://knexjs.org/guide/migrations.html
    host: <url>
    modes:
      - {when: ["migrate:status", "migrate:list"], likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "*Pending Migration file/files.\n*"}}}
      - {when: ["migrate:latest", "migrate:up"], provides: {kind: schema, strict: true}}
    examples:
      - {run: "knex migrate:latest", means: provides schema Knex}

  - name: Sequelize
    commands: [sequelize, sequelize-cli]
    source: https://github.com/sequelize/cli
    host: <url>
    modes:
      - {when: "db:migrate:status", likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "down *\n"}}}
      - {when: "db:migrate", provides: {kind: schema, strict: true}}
    examples:
      - {run: "sequelize db:migrate", means: provides schema Sequelize}

  - name: TypeORM
    commands: typeorm
    source: https://github.com/typeorm/typeorm
    host: <url>
    modes:
      - {when: "migration:show", likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "[ ] *\n"}}}
      - {when: "migration:run", provides: {kind: schema, strict: true}}
    examples:
      - {run: "typeorm migration:run", means: provides schema TypeORM}

  - name: Ecto
    commands: mix
    source: https://hexdocs.pm/ecto_sql/
    host: <url>
    modes:
      - {when: ecto.migrations, likely: true, needs: {kind: schema, fails: {exit: 0, stdout: "*  down  *\n"}}}
      - {when: [ecto.migrate, ecto.setup], provides: {kind: schema, strict: true}}
    examples:
      - {run: "mix ecto.migrate", means: provides schema Ecto}

  - name: Ory
    commands: [hydra, kratos, keto]
    source: https://github.com/ory/hydra
    host: <url>
    modes:
      - {when: migrate status --block, needs: {kind: schema, versioned: true}}
      - {when: [migrate sql, migrate up], provides: {kind: schema, strict: true}}
    examples:
      - {run: "hydra migrate sql", means: provides schema Ory}

  - name: Airflow
    commands: airflow_wait_for_db_migrations
    source: https://github.com/bitnami/containers
    needs: {kind: schema, versioned: true}
    examples:
      - {run: airflow_wait_for_db_migrations, means: needs schema Airflow}

  - name: Cadence
    commands: cadence-cassandra-tool
    source: https://github.com/temporalio/temporal/tree/main/tools
    options: [-u, --user, --pw, --password, --pl, --plugin, -v, -d]
    host: [--ep, --endpoint, $CASSANDRA_HOST]
    port: [-p, --port]
    modes:
      - {when: create*, provides: {kind: keyspace, name: [-k, --keyspace, $CASSANDRA_KEYSPACE]}}
      - {when: "*-schema", needs: {kind: keyspace, name: [-k, --keyspace, $CASSANDRA_KEYSPACE]}, provides: schema}
      - {}
    examples:
      - {run: cadence-cassandra-tool --ep db -k shop setup-schema -v 0.0, means: [answer db, needs keyspace shop, provides schema Cadence]}

  - name: Temporal
    commands: temporal-cassandra-tool
    source: https://github.com/temporalio/temporal/tree/main/tools
    options: [-u, --user, --pw, --password, --pl, --plugin, -v, -d]
    host: [--ep, --endpoint, $CASSANDRA_HOST]
    port: [-p, --port]
    modes:
      - {when: create*, provides: {kind: keyspace, name: [-k, --keyspace, $CASSANDRA_KEYSPACE]}}
      - {when: "*-schema", needs: {kind: keyspace, name: [-k, --keyspace, $CASSANDRA_KEYSPACE]}, provides: schema}
      - {}
    examples:
      - {run: temporal-cassandra-tool --ep db -k shop setup-schema -v 0.0, means: [answer db, needs keyspace shop, provides schema Temporal]}

  - name: Cadence
    commands: cadence-sql-tool
    source: https://github.com/temporalio/temporal/tree/main/tools
    options: [-u, --user, --pw, --password, --pl, --plugin, -v, -d]
    host: [--ep, --endpoint, $SQL_HOST]
    port: [-p, --port]
    modes:
      - {when: create*, provides: {kind: database, name: [--db, --database, $SQL_DATABASE]}}
      - {when: "*-schema", needs: {kind: database, name: [--db, --database, $SQL_DATABASE]}, provides: schema}
      - {}
    examples:
      - {run: cadence-sql-tool --ep db --db shop setup-schema -v 0.0, means: [answer db, needs database shop, provides schema Cadence]}

  - name: Temporal
    commands: temporal-sql-tool
    source: https://github.com/temporalio/temporal/tree/main/tools
    options: [-u, --user, --pw, --password, --pl, --plugin, -v, -d]
    host: [--ep, --endpoint, $SQL_HOST]
    port: [-p, --port]
    modes:
      - {when: create*, provides: {kind: database, name: [--db, --database, $SQL_DATABASE]}}
      - {when: "*-schema", needs: {kind: database, name: [--db, --database, $SQL_DATABASE]}, provides: schema}
      - {}
    examples:
      - {run: temporal-sql-tool --ep db --db shop setup-schema -v 0.0, means: [answer db, needs database shop, provides schema Temporal]}
