package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

const ignoreAnnotation = "waitlint/ignore"

// ignoreKey is one rule of an object's waitlint/ignore annotation.
type ignoreKey struct {
	object model.Ref
	rule   string
}

// annotations holds the waitlint/ignore annotations of all renders.
type annotations struct {
	keys    []ignoreKey
	reasons map[ignoreKey]string
	used    map[ignoreKey]bool
}

// IgnoredProblem is a problem that annotations silence.
type IgnoredProblem struct {
	*Problem
	Ignores []model.Ignore
}

// Ignored words the problem.
func (p IgnoredProblem) Ignored() model.Ignored {
	return model.Ignored{Finding: p.Finding(), Ignores: p.Ignores}
}

// Ignoring parts the problems that waitlint/ignore annotations silence from the rest, and returns a notice for each
// annotation that silences nothing. An annotation on one blocked object leaves the problem standing for the others.
func (a *Analysis) Ignoring(rules []model.Rule) (kept []*Problem, ignored []IgnoredProblem, notices []string, err error) {
	found, err := a.readAnnotations(rules)
	if err != nil {
		return nil, nil, nil, err
	}
	for _, problem := range a.Problems {
		ignores := found.on(problem)
		if len(ignores) == 0 {
			kept = append(kept, problem)
		} else if rest := found.rest(problem); rest != nil {
			kept = append(kept, rest)
		} else {
			ignored = append(ignored, IgnoredProblem{problem, ignores})
		}
	}
	for _, key := range found.keys {
		if !found.used[key] {
			notices = append(notices,
				fmt.Sprintf("the %s annotation of %s ignores %s, but matches no finding",
					ignoreAnnotation, key.object, key.rule))
		}
	}
	return kept, ignored, notices, nil
}

func (a *Analysis) readAnnotations(rules []model.Rule) (*annotations, error) {
	found := &annotations{reasons: map[ignoreKey]string{}, used: map[ignoreKey]bool{}}
	for _, c := range a.Cases {
		for _, r := range c.renders {
			if !r.isUnderTest() {
				continue
			}
			for _, object := range r.Objects {
				if err := found.read(c, object, rules); err != nil {
					return nil, err
				}
			}
		}
	}
	return found, nil
}

func (n *annotations) read(c *Case, object *model.Object, rules []model.Rule) error {
	value, ok := object.Annotations[ignoreAnnotation]
	if !ok {
		return nil
	}
	malformed := func(problem string) error {
		at := c.Sources(object).Locate(object.AtAnnotation(ignoreAnnotation))
		return fmt.Errorf(`%s:%d: %s of %s %s; write "rule[,rule]: reason"`, at.File, at.Line, ignoreAnnotation, object, problem)
	}
	names, reason, _ := strings.Cut(value, ":")
	reason = strings.TrimSpace(reason)
	if reason == "" {
		return malformed("has no reason")
	}
	for name := range strings.SplitSeq(names, ",") {
		key := ignoreKey{c.StableRef(object.Ref), strings.TrimSpace(name)}
		if !slices.ContainsFunc(rules, func(rule model.Rule) bool { return rule.Name == key.rule }) {
			return malformed(fmt.Sprintf("names the unknown rule %.40q", key.rule))
		}
		if n.reasons[key] == "" {
			n.keys = append(n.keys, key)
			n.reasons[key] = reason
		}
	}
	return nil
}

// on returns the annotations that the objects of a problem carry for its rule.
func (n *annotations) on(problem *Problem) []model.Ignore {
	if len(n.keys) == 0 {
		return nil
	}
	var ignores []model.Ignore
	for _, ref := range problem.Objects() {
		key := ignoreKey{problem.Occurrences[0].Case.StableRef(ref), problem.Rule}
		if reason := n.reasons[key]; reason != "" {
			n.used[key] = true
			ignores = append(ignores, model.Ignore{By: model.ByAnnotation, Object: ref.String(), Reason: reason})
		}
	}
	return ignores
}

// rest returns the problem without the occurrences that annotations cover, or nil if they cover all.
func (n *annotations) rest(problem *Problem) *Problem {
	rest := *problem
	rest.Occurrences = slices.DeleteFunc(slices.Clone(problem.counted()), func(o Occurrence) bool {
		alone := Problem{Severity: o.Severity, Occurrences: []Occurrence{o}}
		finding := model.Finding{Impacts: alone.impacts()}
		annotated := map[string]bool{}
		for _, ref := range o.Objects {
			finding.Objects = append(finding.Objects, ref.String())
			annotated[ref.String()] = n.reasons[ignoreKey{o.Case.StableRef(ref), problem.Rule}] != ""
		}
		return len(finding.ImpactsBesides(func(object string) bool { return annotated[object] })) == 0
	})
	if len(rest.Occurrences) == 0 {
		return nil
	}
	rest.Severity = rest.Occurrences[0].Severity
	return &rest
}
