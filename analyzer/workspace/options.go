package workspace

import (
	"path/filepath"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/check"
	"github.com/waitlint/waitlint/analyzer/internal/config"
	"github.com/waitlint/waitlint/analyzer/internal/fetch"
	"github.com/waitlint/waitlint/analyzer/internal/repo"
	"github.com/waitlint/waitlint/analyzer/internal/spelling"
	"github.com/waitlint/waitlint/analyzer/internal/worker"
	"github.com/waitlint/waitlint/analyzer/model"
)

// The options that the packages below declare.
type (
	// Task says what to work out besides the findings.
	Task = analysis.Task
	// Selector names findings as a user does.
	Selector = analysis.Selector
	// Release says how a chart is deployed.
	Release = config.Release
	// Switch is a boolean that may be unset.
	Switch = config.Switch
	// Threshold is the mildest severity that fails a run.
	Threshold = config.Threshold
	// Process is a worker, with the ends of its pipes.
	Process = worker.Process
)

// The states of a Switch that is set.
const (
	On  = config.On
	Off = config.Off
)

// SwitchOf returns the Switch that is set to on.
func SwitchOf(on bool) Switch { return config.SwitchOf(on) }

// Stdin is the path that stands for standard input.
const Stdin = check.Stdin

// Options are what the command line says. A field is empty where that is silent.
type Options struct {
	// Paths are the operands.
	Paths []string
	// Manifests is standard input, where From or one of the paths stands for that.
	Manifests []byte
	// Releases takes the releases that are declared from the paths, in place of the charts there.
	Releases bool
	// Commands names waitlint's commands, which a mistyped operand may have meant.
	Commands []string

	// These name files.
	Config, ChartTesting, Baseline, WriteBaseline string
	Knowledge                                     []string

	Release            config.Release
	Values, FromValues *model.Values
	// From is the chart that an upgrade starts from.
	From string
	// Repository holds the charts that have a bare name. Version is that of a remote operand, and FromVersion that of From.
	Repository, Version, FromVersion string
	Fetch                            fetch.Options
	AllowMissingDeps                 config.Switch
	// ChangedSince and NewSince are refs.
	ChangedSince, NewSince string
	// SavedBase, if set, is the base to compare with in place of a ref, by the identities of its charts.
	SavedBase     map[string]Saved
	SavedBaseName string
	FailOn        config.Threshold
	Rules         config.RuleSelection
	// Exclude holds patterns of charts, which start at the working folder.
	Exclude []string

	Limits Limits
	// StartWorker starts a process that calls ServeWorker.
	StartWorker func() (Process, error)
	NewMeter    func(activity string, total int) Meter
}

func (o Options) paths() []string {
	if len(o.Paths) == 0 {
		return []string{"."}
	}
	return o.Paths
}

// checkLinks refuses a chart, a folder or a certificate that lies behind a link out of its repository.
func checkLinks(paths ...string) error {
	for _, path := range paths {
		if err := repo.CheckReadable(path); err != nil {
			return err
		}
	}
	return nil
}

// operandsToRead returns what is read for the paths. Any but a folder or an archive may be a changed file, which only
// selects its chart.
func (o Options) operandsToRead() []string {
	paths := slices.Clone(o.Paths)
	for i, path := range paths {
		if !repo.IsDir(path) && !repo.IsArchive(path) {
			paths[i] = filepath.Dir(path)
		}
	}
	return paths
}

// Deployers lists the names that Release.Deployers takes.
func Deployers() []string { return config.DeployerNames() }

// Thresholds lists every threshold.
func Thresholds() []Threshold { return config.Thresholds() }

// OneOf returns an error, with a suggestion, unless name is among the choices.
func OneOf(kind, name string, choices []string) error { return config.OneOf(kind, name, choices) }

// Nearest returns the choice that name could be a slip for.
func Nearest(name string, choices []string) (string, bool) { return spelling.Nearest(name, choices) }

// PublicAddress returns an address without the credentials that it may hold.
func PublicAddress(address string) string { return fetch.Public(address) }

// HiddenAssignments returns an argument of --set for each key that the flags of a set give, without its value.
func HiddenAssignments(set model.Values) []string { return analysis.HiddenAssignments(set) }
