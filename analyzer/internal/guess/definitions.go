package guess

import (
	"github.com/waitlint/waitlint/analyzer/internal/crd"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
)

// linkInstallers finds the Jobs that may create definitions.
func (g *guesser) linkInstallers() {
	for _, job := range g.pods {
		if !job.LongLived && len(job.Containers) > 0 && g.May(job, "create", crd.Kind) {
			g.add(Guess{By: UnknownProgram, Container: job.Containers[0], Remote: true, Provision: &tools.Provision{Creates: tools.Object{Resource: crd.Kind}}})
		}
	}
}
