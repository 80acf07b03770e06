package fix

import (
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
)

// The bounds on the work for one chart. None of them is a time, so that a chart gets the same fixes on any machine.
// docs/limits.md lists the first three.
const (
	// MaxFindings is how many findings get remedies tried.
	MaxFindings = 200
	// maxKilobytes is how much YAML the trials may render and simulate, unless that allows fewer than minTrials.
	maxKilobytes = 8000
	minTrials    = 12
	// maxSteps is how many edits may follow each other in one fix, and maxFixes how many fixes a finding gets.
	maxSteps = 5
	maxFixes = 2
)

// budget counts trials. One trial is one analysis of an edited chart, however many fixes that holds.
type budget struct{ trials, left int }

func newBudget(analysis *pipeline.Analysis) budget {
	// What is large in an object is data, such as a CRD's schema, which costs little.
	const perCase, perObject, largest, kilobyte = 5 << 10, 256, 16 << 10, 1 << 10
	bytes := 0
	for _, c := range analysis.Cases {
		bytes += perCase
		for _, object := range c.Install() {
			bytes += perObject + min(len(c.Manifest(object)), largest)
		}
	}
	trials := max(maxKilobytes*kilobyte/bytes, minTrials)
	return budget{trials: trials, left: trials}
}

func (b *budget) renew() { b.left = b.trials }

// take reports whether there is a trial left, and counts it.
func (b *budget) take() bool {
	b.left--
	return b.left >= 0
}

func (b *budget) overdrawn() bool { return b.left < 0 }
