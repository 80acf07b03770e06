package redact

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/analyzer/model"
)

func TestNoPasswordGarblesASentenceOfOurOwn(t *testing.T) {
	sentences := []string{
		"helm install --wait never finishes: Job/migrate runs before Service/orders exists, but needs it",
		"use the Recreate strategy, or set restartPolicy: Always (which restarts every container)",
		"pass --fetch, or run `helm dependency build`; Helm's hooks follow.",
		"PostgreSQL rejects logins, and RBAC does not allow that",
		"add before-hook-creation to its delete policy, or move it to crds/",
	}
	for _, sentence := range sentences {
		for _, word := range regexp.MustCompile(`\pL[\pL-]*`).FindAllString(sentence, -1) {
			if got := knowing(t, "password: "+word).Sentence(sentence); got != sentence {
				t.Errorf("the password %s gives: %s", word, got)
			}
		}
	}
	private := New()
	private.AddPrivate([]string{"Recreate", "Always"})
	if got := private.Sentence(sentences[1]); got != sentences[1] {
		t.Errorf("values from the command line give: %s", got)
	}
}

func TestSentencesHideAWordWhereTheyRepeatAValue(t *testing.T) {
	for _, test := range []struct{ values, text, want string }{
		{"password: never", `it never finds database "never"`, `it never finds database "***"`},
		{"password: never", `args was "redis-cli auth never now", and never fits`, `args was "redis-cli auth *** now", and never fits`},
		{"password: never", `it was ["say \" never again...`, `it was ["say \" *** again...`},
		{"password: never", "its pods have tier=never", "its pods have tier=***"},
		{"password: never", "set it with --password=never", "set it with --password=***"},
		{"password: never", "it dials app:never@db", "it dials app:***@db"},
		{"password: xKqPzLmWnRtY", "it runs xKqPzLmWnRtY first", "it runs *** first"},
		{"password: hunter2", "it runs hunter2 first", "it runs *** first"},
		{"{password: ledger, username: ledger}", `it waits for user "ledger"`, `it waits for user "ledger"`},
		{"{password: ledger, postgresDB: ledger}", `it waits for database "ledger"`, `it waits for database "ledger"`},
		{"{password: ledger, motto: ledger}", `it waits for database "ledger"`, `it waits for database "***"`},
		{"{password: Hunter2xyzzy, username: Hunter2xyzzy}", `it waits for user "Hunter2xyzzy"`, `it waits for user "***"`},
		{"password: smtp", `it needs the key "smtp"`, `it needs the key "smtp"`},
	} {
		if got := knowing(t, test.values).Sentence(test.text); got != test.want {
			t.Errorf("with %s:\n got %s\nwant %s", test.values, got, test.want)
		}
	}
}

func TestANameFromTheCommandLineStaysHidden(t *testing.T) {
	s := knowing(t, "database: ledger")
	s.AddPrivate([]string{"ledger"})
	if got, want := s.Sentence(`it waits for database "ledger"`), `it waits for database "***"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDemandsKeepTheChartsWordsAndHideItsValues(t *testing.T) {
	for _, test := range []struct{ values, call, message, want string }{
		{"password: local", `{{ fail "For local development, set a host" }}`,
			"For local development, set a host", "For local development, set a host"},
		{"password: local", `{{ fail (printf "For local use only.\nNot %s, please" .Values.password) }}`,
			"For local use only.\nNot local, please", "For local use only.\nNot ***, please"},
		{"password: local", `{{ fail "local only" }}`, "local only", "local only"},
		{"password: local", `{{ fail (.Values.password | default "local") }}`, "local", "***"},
		{"", `{{ fail "pass --set db.password=YOUR_PASSWORD now" }}`,
			"pass --set db.password=YOUR_PASSWORD now", "pass --set db.password=YOUR_PASSWORD now"},
		{"password: Hunter2xyzzy", `{{ fail "do not use Hunter2xyzzy here" }}`,
			"do not use Hunter2xyzzy here", "do not use *** here"},
		{"{password: ledger, user: ledger}", `{{ fail (printf "%s needs a password" .Values.user) }}`,
			"ledger needs a password", "ledger needs a password"},
		{"{password: ledger, user: ledger}", `{{ fail (printf "%s is weak" .Values.password) }}`,
			"ledger is weak", "*** is weak"},
		{"password: postgres", `{{ fail (printf "%s is weak" $p) }}`, "postgres is weak", "*** is weak"},
		{"password: postgres", `{{ fail (printf "%s is weak" .) }}`, "postgres is weak", "*** is weak"},
		{"password: postgres", `{{ fail (printf "%s is weak"`, "postgres is weak", "*** is weak"},
		{"password: secret", "", "secret is weak", "*** is weak"},
	} {
		got := knowing(t, test.values).Demand(test.message, test.call, [][]byte{[]byte(test.call)})
		if got != test.want {
			t.Errorf("for %s:\n got %q\nwant %q", test.call, got, test.want)
		}
	}
}

func TestOnlyForeignRulesHaveEveryWordSearched(t *testing.T) {
	s := knowing(t, "password: deadline")
	finding := model.Finding{Message: "it has deadline", Symptom: "Helm says " + strconv.Quote("context deadline exceeded")}
	if got := s.Finding(finding); got.Message != finding.Message || got.Symptom != finding.Symptom {
		t.Errorf("a built-in rule's finding is %+v", got)
	}
	if got := s.ForeignFinding(finding); strings.Contains(got.Message+got.Symptom, "deadline") {
		t.Errorf("a foreign rule's finding is %+v", got)
	}
}
