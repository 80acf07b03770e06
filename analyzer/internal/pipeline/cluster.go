package pipeline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/simulate"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Joint is the outcome for the releases of one cluster.
type Joint struct {
	*model.Cluster
	Problems []JointProblem

	cases []*Case
	// members finds a release by the object that stands for it, and owners by any of its objects.
	members map[*model.Object]*model.Member
	owners  map[*model.Object]*Case
}

// JointProblem is a fault between releases.
type JointProblem struct {
	model.Fault
	Rule string
}

// Join simulates releases together. Each has a case from Begin, or nil; unknown says which of those have objects all the same.
func Join(releases []model.Release, cases []*Case, unknown []bool, rules []model.Rule) *Joint {
	j := &Joint{cases: cases, members: map[*model.Object]*model.Member{}, owners: map[*model.Object]*Case{}}
	tenants := make([]*simulate.Tenant, len(releases))
	for i, release := range releases {
		member := &model.Member{Release: release, Index: i, Object: &model.Object{Ref: release.Ref}}
		j.members[member.Object], tenants[i] = member, &simulate.Tenant{Member: member, Unknown: unknown[i]}
		if c := cases[i]; c != nil {
			flags := deployer.Flags{NoWait: c.config.NoWait, WaitForJobs: c.config.WaitForJobs}
			tenants[i].Needs = c.install.needs
			tenants[i].Config = simulate.Config{Deployer: c.config.Deployers[0], Flags: flags, Existing: c.config.Existing}
			for _, object := range slices.Concat(c.install.Objects, c.install.needs.CRDs) {
				j.owners[object] = c
			}
		}
	}
	j.Cluster = simulate.Together(tenants)
	run := &model.Run{
		Action: model.Install, Cluster: j.Cluster,
		Waits: func() []model.Wait { return nil }, Find: func(model.Ref) *model.Object { return nil },
	}
	for _, rule := range rules {
		for _, fault := range rule.Check(run) {
			j.Problems = append(j.Problems, JointProblem{fault, rule.Name})
		}
	}
	slices.SortStableFunc(j.Problems, func(a, b JointProblem) int { return rank(b.Severity) - rank(a.Severity) })
	return j
}

// Member returns the release that an object stands for, or nil.
func (j *Joint) Member(object *model.Object) *model.Member { return j.members[object] }

// Involved returns the cases whose objects a problem quotes.
func (j *Joint) Involved(p JointProblem) []*Case {
	var cases []*Case
	for _, link := range p.Links {
		if c := j.owners[link.At.Object]; c != nil {
			cases = union(cases, []*Case{c})
		}
	}
	return cases
}

func (j *Joint) locate(site model.Site) model.Location {
	member := j.members[site.Object]
	if member == nil {
		return j.owners[site.Object].Sources(site.Object).Locate(site)
	}
	if order := member.OrderAt(site); order != nil {
		return cmp.Or(order.At, member.At)
	}
	return member.At
}

// Fingerprint hashes the rule and the releases at fault, in whichever order.
func (p JointProblem) Fingerprint() string {
	var names []string
	for _, ref := range p.Causes {
		names = append(names, fmt.Sprintf("%s/%s/%s", ref.Kind, ref.Namespace, ref.Name))
	}
	slices.Sort(names)
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%q", p.Rule, names))
	return hex.EncodeToString(sum[:12])
}

// Finding words a problem, and finds its lines. Its fixes are advice only.
func (j *Joint) Finding(p JointProblem) model.Finding {
	finding := model.Finding{
		Rule: p.Rule, Severity: p.Severity, Message: p.Message, Fingerprint: p.Fingerprint(), Location: j.locate(p.At),
		Cycle: p.Cycle, Symptom: p.Symptom.Cluster, Workaround: p.Symptom.Workaround,
	}
	for _, ref := range p.Objects {
		finding.Objects = union(finding.Objects, []string{ref.String()})
	}
	for _, link := range p.Links {
		finding.Steps = append(finding.Steps, model.Step{Message: link.Message, Location: j.locate(link.At)})
	}
	for _, remedy := range p.Remedies {
		if remedy.Advice != "" {
			finding.Fixes = append(finding.Fixes, model.Fix{Title: remedy.Advice, Kind: remedy.Kind})
		}
	}
	return finding
}
