package guess_test

import (
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
)

func TestEffectOf(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]guess.Effect{
		`psql -c "SELECT 1"`:                       guess.Reads,
		`pg_isready -h postgres`:                   guess.Reads,
		`psql -c "INSERT INTO t VALUES (1)"`:       guess.Writes,
		`mysql shop < /schema/init.sql`:            guess.Writes,
		`kubectl delete configmap lock`:            guess.Removes,
		`rm -rf /work`:                             guess.Removes,
		`kubectl delete namespace shop`:            guess.Destroys,
		`curl -XDELETE http://search/orders`:       guess.Destroys,
		`dropdb shop && createdb shop`:             guess.Destroys,
		`python manage.py migrate shop zero`:       guess.Destroys,
		`psql -c "DELETE FROM a; TRUNCATE orders"`: guess.Destroys,
	} {
		if got := guess.EffectOf(command); got != want {
			t.Errorf("EffectOf(%q) = %d, want %d", command, got, want)
		}
	}
}
