// The exported declarations of the released version. Never change them: .ci/api compares with them.

package analyzer

import (
	"context"
	"github.com/waitlint/waitlint/analyzer/model"
	"io"
)

func Analyze(ctx context.Context, chart *Chart, options Options) (*Result, error) { panic(0) }

type Chart struct{ loaded *struct{} }
type LoadOptions struct {
	Name             string
	Root             string
	Siblings         []string
	HelmCache        string
	AllowMissingDeps bool
}

func Load(path string, options LoadOptions) (*Chart, error)      { panic(0) }
func ReadManifests(name string, input io.Reader) (*Chart, error) { panic(0) }
func Deployers() []string                                        { panic(0) }

type Options struct {
	ReleaseName, Namespace string
	KubeVersion            string
	APIVersions            []string
	Values                 []Values
	Deployers              []string
	Actions                []model.Action
	NoWait                 bool
	WaitForJobs            bool
	From                   *Chart
	FromValues             *Values
	Existing               []string
	VerifyFixes            bool
	Patch                  bool
	FixNotes               bool
	Skip                   func(model.Finding) bool
	Graph                  bool
	ExploreBudget          int
	Progress               func(done, budget int)
}
type Values struct {
	Name                                         string
	Files                                        []ValuesFile
	Set, SetString, SetFile, SetJSON, SetLiteral []string
	Optional                                     bool
}
type ValuesFile struct {
	Name string
	Data []byte
}
type Status string

const (
	Checked Status = "checked"
	Partial Status = "partial"
	Skipped Status = "skipped"
)

type Result struct {
	Status   Status
	Reason   string
	Notices  []string
	Findings []model.Finding
	Ignored  []model.Finding
	Patch    *model.Fix
	Graph    *model.Graph
	Coverage *Coverage
}
type Coverage struct {
	Renders int
	Tried   int
	Left    int
	Refused int
}
