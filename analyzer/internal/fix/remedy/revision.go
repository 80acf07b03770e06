package remedy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

// renameJob gives a regular Job a new name in each revision, so that no upgrade has to change it.
func renameJob(f *Fault, rs requests) []*Proposal {
	jobs := f.subjects(rs)
	if f.onlyUnderArgo() {
		return nil // its revision is always 1
	}
	p := f.propose("name %s per revision", f.List(jobs...))
	p.Costs = []string{"the Job runs in every upgrade and rollback"}
	f.nameByRevision(p, jobs)
	for _, job := range jobs {
		p.Try(func(d *edit.Draft) { d.Annotate(job, f.forArgo(job)...) })
	}
	return p.Only()
}

func (f *Fault) nameByRevision(p *Proposal, jobs []*model.Object) {
	suffix := edit.Suffix{Text: "-{{ " + edit.Root + ".Release.Revision }}", Length: len("-9999")}
	if f.rename(p, suffix, f.fixedNames(jobs)) {
		p.Costs = append(p.Costs, "the pods that name the Job are replaced in every upgrade")
	}
}

// fixedNames returns the Jobs that have one name in all revisions.
func (f *Fault) fixedNames(jobs []*model.Object) []*model.Object {
	return lists.Filter(jobs, func(job *model.Object) bool {
		return lists.All(f.Revisions(job.Ref), func(o *model.Object) bool { return o.Name == job.Name })
	})
}

// referrers returns the objects that wait for or delete a target by its name, with their scripts and roles.
func (f *Fault) referrers(release *needs.Release, target model.Ref) []*model.Object {
	var found []*model.Object
	for _, use := range f.Uses(release, target) {
		found = f.Join(found, use.By, use.At.Object)
		found = f.Join(found, lists.Filter(f.Dependencies(use.By), view.IsPassive)...)
	}
	return found
}

// bystanders returns the other pods, if a mention of the Job's name in them can only mean the
// Job. They may wait for it in a way that the analysis cannot read.
func (f *Fault) bystanders(job *model.Object) []*model.Object {
	others := lists.Filter(f.ReleaseOf(job).Objects, func(o *model.Object) bool { return o != job })
	if slices.ContainsFunc(others, func(o *model.Object) bool { return o.Name == job.Name }) {
		return nil
	}
	return lists.Filter(others, func(o *model.Object) bool {
		return f.HasPods(o) && strings.Contains(f.Case.Manifest(o), job.Name) &&
			len(mentions([]*model.Object{o}, job.Ref)) > 0
	})
}

// rename adds a suffix to the names of Jobs, in their waiters too, and to any Job whose
// waiters share a line with theirs. It reports whether anything names one of the Jobs.
func (f *Fault) rename(p *Proposal, suffix edit.Suffix, jobs []*model.Object) (named bool) {
	renaming := func(job *model.Object) edit.Renaming {
		return edit.Renaming{Object: job,
			Mentions: mentions(f.Join(f.referrers(f.ReleaseOf(job), job.Ref), f.bystanders(job)...), job.Ref)}
	}
	var renamings []edit.Renaming
	var sites []model.Site
	for _, job := range jobs {
		renamings = append(renamings, renaming(job))
		sites = append(sites, renamings[len(renamings)-1].Mentions...)
	}
	if len(sites) > 0 {
		isOtherJob := func(o *model.Object) bool { return view.IsJob(o) && !f.Contains(jobs, o) }
		for _, other := range lists.Filter(f.ReleaseOf(jobs[0]).Objects, isOtherJob) {
			if slices.ContainsFunc(f.Uses(f.ReleaseOf(other), other.Ref), func(u view.Use) bool {
				return slices.ContainsFunc(sites, func(site model.Site) bool { return p.SameLine(u.At, site) })
			}) {
				renamings = append(renamings, renaming(other))
				p.Title += fmt.Sprintf(", and rename %s in the same way", other)
			}
		}
	}
	p.Rename(suffix, renamings...)
	for _, r := range renamings {
		if at, found := p.StrandedMention(r.Object); found {
			p.Ask("%s does not need %s under its old name, which it spells out", at, f.List(r.Object))
		}
	}
	return len(sites) > 0
}

// mentions returns the lines in which objects spell a name out. A name of one word, such
// as "migrate", may be a command as well, so it counts only beside its kind.
func mentions(objects []*model.Object, target model.Ref) []model.Site {
	name := target.Name
	var sites []model.Site
	for _, object := range objects {
		for _, t := range view.Texts(object) {
			for line := range strings.Lines(t.Value) {
				if !view.HasName(line, name) {
					continue
				}
				if strings.Contains(name, "-") || t.Label == "resourceNames" ||
					strings.Contains(strings.ToLower(t.Label+line), strings.ToLower(target.Kind)) {
					sites = append(sites, t.SiteOf(line, name))
				}
			}
		}
	}
	return sites
}
