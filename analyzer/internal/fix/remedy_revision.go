package fix

import (
	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/model"
)

// revisionName gives a regular Job a new name in each revision, so that no upgrade has to change it.
func revisionName(f *fault) []*proposal {
	jobs := f.subjects("immutable-job")
	if len(jobs) == 0 || f.onlyUnderArgo() {
		return nil
	}
	p := f.propose("name %s per revision", f.list(jobs))
	p.advice, p.costs = ".Release.Revision", []string{"the Job runs in every upgrade and rollback, so its work has to be safe to repeat"}
	f.nameByRevision(p, jobs)
	return p.only()
}

func (f *fault) nameByRevision(p *proposal, jobs []*model.Object) {
	suffix := edit.Suffix{Text: "-{{ " + edit.Root + ".Release.Revision }}", Length: len("-9999")}
	if f.rename(p, suffix, f.fixedNames(jobs)) {
		p.costs = append(p.costs, "the pods that name the Job are replaced in every upgrade")
	}
}

func (f *fault) fixedNames(jobs []*model.Object) []*model.Object {
	return filter(jobs, func(job *model.Object) bool { return !f.renamedEachRevision(job) })
}

func (f *fault) renamedEachRevision(job *model.Object) bool {
	var names []string
	for _, release := range f.c.Releases() {
		for _, object := range release.Objects {
			if f.names.of(object.Ref) == f.names.of(job.Ref) {
				names = appendNew(names, object.Name)
			}
		}
	}
	return len(names) > 1
}
