package outcome

import (
	"testing"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/workspace"
)

func TestReproducingCommandHidesCredentials(t *testing.T) {
	set := func(argument string) analyzer.Values { return analyzer.Values{Set: []string{argument}} }
	for want, values := range map[string]analyzer.Values{
		`--set db.engine=pg,db.password=REDACTED,n=1`:        set(`db.engine=pg,db.password=hun\,ter2,n=1`),
		`--set 'a={x,y},tokens={REDACTED}'`:                  set(`a={x,y},tokens={p,q}`),
		`--set auth.existingSecret=db,secret.create=true`:    set(`auth.existingSecret=db,secret.create=true`),
		`--set secrets.smtp=REDACTED,keycloak.mode=ha`:       set(`secrets.smtp=hunter2,keycloak.mode=ha`),
		`--set uri=postgres://app:REDACTED@db:5432/app`:      set(`uri=postgres://app:hunter2@db:5432/app`),
		`--set 'dsn=host=db password=REDACTED'`:              set(`dsn=host=db password=hunter2`),
		`--set-literal apiKey=REDACTED`:                      {SetLiteral: []string{`apiKey=a,b=c`}},
		`--set-literal 'note=it'\''s'`:                       {SetLiteral: []string{`note=it's`}},
		`--set-json 'db={"token":["REDACTED"],"host":"db"}'`: {SetJSON: []string{`db={"token":["x\"y"],"host":"db"}`}},
	} {
		var command commandLine
		if command.addValues(values, FromWorkingFolder(workspace.Target{})); command.String() != want {
			t.Errorf("got %s, want %s", command.String(), want)
		}
	}
}
