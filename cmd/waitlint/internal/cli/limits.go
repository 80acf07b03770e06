package cli

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/worker"
)

// limits bound what a run spends on each chart.
type limits struct {
	timeout time.Duration
	memory  resource.Quantity
	jobs    int
	// budget is the number of renders to explore with.
	budget int
}

func limitsOf(flags *cli.Context) (limits, error) {
	// Each worker holds a whole chart, so memory runs short before a large machine's cores do.
	const mostJobs = 8
	found := limits{timeout: flags.Duration("timeout"), jobs: min(runtime.GOMAXPROCS(0), mostJobs)}
	if flags.IsSet("jobs") {
		found.jobs = flags.Int("jobs")
	}
	exploring := flags.Bool("explore") || flags.IsSet("explore-budget") && !flags.IsSet("explore")
	if exploring {
		found.budget = flags.Int("explore-budget")
	}
	if !flags.IsSet("timeout") {
		const perRender = 500 * time.Millisecond
		found.timeout += time.Duration(found.budget) * perRender
	}
	memory, err := resource.ParseQuantity(strings.TrimSuffix(flags.String("max-memory"), "B"))
	switch found.memory = memory; {
	case err != nil || memory.Cmp(resource.MustParse("64Mi")) < 0 || memory.Cmp(resource.MustParse("1Pi")) > 0:
		return found, errors.New("--max-memory must be a size from 64MiB up, such as 512MiB or 2GiB")
	case found.jobs < 1 || found.jobs > 1024:
		return found, errors.New("--jobs must be from 1 to 1024")
	case exploring && (found.budget < 1 || found.budget > 1e6):
		return found, errors.New("--explore-budget must be from 1 to 1000000")
	case found.timeout <= 0:
		return found, errors.New("--timeout must be a duration above zero, such as 90s")
	}
	return found, nil
}

// explain words a worker's end for the user.
func (l limits) explain(err error) string {
	switch {
	case errors.Is(err, worker.ErrTimeout):
		return fmt.Sprintf("took longer than the limit of %s; look for an endless loop, or raise --timeout", l.timeout)
	case errors.Is(err, worker.ErrMemory):
		return fmt.Sprintf("needed more memory than the limit of %sB; look for runaway output, or raise --max-memory", &l.memory)
	case errors.Is(err, worker.ErrStack):
		return "nests deeper than the stack limit allows; look for endless recursion, or a value that contains itself"
	}
	return err.Error()
}
