package cli

import (
	"errors"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/waitlint/waitlint/analyzer/workspace"
)

func limitsOf(flags *cli.Context) (workspace.Limits, error) {
	// Each job holds a whole chart, so memory runs short before a large machine's cores do.
	const mostJobs = 8
	found := workspace.Limits{Timeout: flags.Duration("timeout"), Jobs: min(runtime.GOMAXPROCS(0), mostJobs)}
	if flags.IsSet("jobs") {
		found.Jobs = flags.Int("jobs")
	}
	budget := exploreBudget(flags)
	if !flags.IsSet("timeout") {
		const perRender = 500 * time.Millisecond
		found.Timeout += time.Duration(budget) * perRender
	}
	memory, err := resource.ParseQuantity(strings.TrimSuffix(flags.String("max-memory"), "B"))
	found.Memory = memory
	switch {
	case err != nil || memory.Cmp(resource.MustParse("64Mi")) < 0 || memory.Cmp(resource.MustParse("1Pi")) > 0:
		return found, errors.New("--max-memory must be a size from 64MiB up, such as 512MiB or 2GiB")
	case found.Jobs < 1 || found.Jobs > 1024:
		return found, errors.New("--jobs must be from 1 to 1024")
	case exploring(flags) && (budget < 1 || budget > 1e6):
		return found, errors.New("--explore-budget must be from 1 to 1000000")
	case found.Timeout <= 0:
		return found, errors.New("--timeout must be a duration above zero, such as 90s")
	}
	return found, nil
}

func exploring(flags *cli.Context) bool {
	return flags.Bool("explore") || flags.IsSet("explore-budget") && !flags.IsSet("explore")
}

// exploreBudget is the number of renders to explore with.
func exploreBudget(flags *cli.Context) int {
	if !exploring(flags) {
		return 0
	}
	return flags.Int("explore-budget")
}
