package tools

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// migrators are the frameworks and tools that set up a schema, or check it.
func migrators() []entry {
	return []entry{
		{"manage.py django-admin django", migrator{name: "Django",
			checks: "migrate --check", reports: "showmigrations, migrate --plan", applies: "migrate, syncdb"}.read},
		{"rails rake", migrator{name: "Rails",
			checks: "db:abort_if_pending_migrations", reports: "db:migrate:status, db:version",
			applies: "db:migrate*, db:setup, db:*prepare, db:schema:load, db:structure:load"}.read},
		{"alembic", migrator{name: "Alembic", checks: "check", reports: "current", applies: "upgrade"}.read},
		{"flask superset", migrator{name: "Alembic", checks: "db check", reports: "db current", applies: "db upgrade"}.read},
		{"airflow airflow_execute", migrator{name: "Airflow",
			checks: "db check-migrations", applies: "db upgrade, db migrate, db init, initdb, upgradedb"}.read},
		{"airflow_wait_for_db_migrations", migrator{name: "Airflow", checks: "*"}.read},
		{"flyway", migrator{name: "Flyway", checks: "validate", reports: "info", applies: "migrate"}.read},
		{"liquibase", migrator{name: "Liquibase", reports: "status", applies: "update"}.read},
		{"prisma", migrator{name: "Prisma", checks: "migrate status", applies: "migrate deploy, migrate dev, db push"}.read},
		{"migrate", migrator{name: "golang-migrate", needsAny: "version", applies: "up, goto"}.read},
		{"goose", migrator{name: "goose", reports: "status, version", applies: "up, up-to, up-by-one"}.read},
		{"artisan", migrator{name: "Laravel", needsAny: "migrate:status", applies: "migrate, migrate:fresh"}.read},
		{"console", migrator{name: "Doctrine",
			checks: "doctrine:migrations:up-to-date", applies: "doctrine:migrations:migrate, doctrine:schema:*"}.read},
		{"kong", migrator{name: "Kong", checks: "start", needsAny: "migrations list", applies: "migrations bootstrap, migrations up"}.read},
		{"dbmate", migrator{name: "dbmate", checks: "status --exit-code", reports: "status", applies: "up, migrate"}.read},
		{"atlas", migrator{name: "Atlas", reports: "migrate status", applies: "migrate apply, schema apply"}.read},
		{"knex", migrator{name: "Knex", reports: "migrate:status, migrate:list", applies: "migrate:latest, migrate:up"}.read},
		{"sequelize sequelize-cli", migrator{name: "Sequelize", reports: "db:migrate:status", applies: "db:migrate"}.read},
		{"typeorm", migrator{name: "TypeORM", reports: "migration:show", applies: "migration:run"}.read},
		{"mix", migrator{name: "Ecto", reports: "ecto.migrations", applies: "ecto.migrate, ecto.setup"}.read},
		{"hydra kratos keto", migrator{name: "Ory", checks: "migrate status --block", applies: "migrate sql, migrate up"}.read},
	}
}

// ConnectsLazily reports whether a framework's applications usually start without reading their schema.
func ConnectsLazily(framework string) bool { return oneOf(framework, "Django Alembic") }

// migrator describes a migration tool. Each field is a comma-separated list of phrases. A
// phrase matches if each of its words is an argument; * stands for any text.
type migrator struct {
	name string
	// checks fail while any migration is pending.
	checks string
	// needsAny fail until the first migration has run.
	needsAny string
	// reports succeed anyway, so they are a wait only if the script reads their output.
	reports string
	applies string
}

func (m migrator) read(call Call, args []string) Reading {
	servers := connectionStrings(args)
	reading := Reading{Wants: reach(model.ForAnswer, servers...)}
	schema := Want{Kind: model.ForStore, Host: firstHost(servers...), Store: Store{Kind: Schema, Name: m.name}}
	switch {
	case says(args, m.checks):
		schema.Store.Versioned = true
		reading.want(schema)
	case says(args, m.needsAny):
		reading.want(schema)
	case says(args, m.reports):
		if call.inspected() {
			schema.Likely, schema.Failure, reading.Reports = true, shell.FindsNothing, true
			reading.want(schema)
		}
	case says(args, m.applies):
		reading.give(Gift{Host: schema.Host, Store: schema.Store})
	default:
		// An application's own task, such as "manage.py wait_for_migrations".
		reading = infer(call, append([]string{m.name}, args...))
		reading.Waits = reading.Waits || call.Retried
	}
	return reading
}

func says(args []string, phrases string) bool {
	return phrases != "" && slices.ContainsFunc(strings.Split(phrases, ","), func(phrase string) bool {
		return !slices.ContainsFunc(strings.Fields(phrase), func(word string) bool {
			prefix, suffix, wild := strings.Cut(word, "*")
			return word != "*" && !slices.ContainsFunc(args, func(arg string) bool {
				return arg == word || wild && strings.HasPrefix(arg, prefix) && strings.HasSuffix(arg, suffix)
			})
		})
	})
}
