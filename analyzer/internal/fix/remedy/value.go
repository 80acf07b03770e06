package remedy

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/waitlint/waitlint/analyzer/internal/fix/edit"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// useValue sets a value with which the chart does the same work in another way, or which it documents for this case.
func useValue(f *Fault, rs requests) []*Proposal {
	// Each switch costs a trial, so only the likeliest are tried.
	const most = 3
	object := rs[0].Subject.Object
	switches := f.Editable().NewDraft().Switches(rs[0].Subject)
	switches = append(lists.Filter(switches, func(s edit.Switch) bool {
		return f.documentedFor(s) != ""
	}), lists.Filter(switches, func(s edit.Switch) bool { return f.documentedFor(s) == "" })...)
	var proposals []*Proposal
	for i, s := range switches[:min(len(switches), most)] {
		p := f.ProposeSetting(f.documentedFor(s) != "")
		p.Title = fmt.Sprintf("set %s to %s", s.Value, s.To)
		// Report a failure only for the innermost condition around a hook, which is the one that a user would try.
		p.Quiet = i > 0 || !view.IsHook(object)
		occasion := f.documentedFor(s)
		if occasion != "" {
			occasion = ", as the chart advises for " + occasion
			p.Title += occasion
			p.Catches = []string{"to leave the default unchanged for other users, set it in your own values instead"}
			if s.OnlyRemoves || f.documentedFor(s) != "--wait" {
				p.Ask("that suits all of the chart's users, whose default it changes")
			}
		}
		p.Setting = &model.Setting{Path: s.Value.FromRoot(), JSON: s.To}
		own, isSet := f.usersValue(s.Value)
		if isSet && own != s.From {
			p.Setting.JSON = s.Default()
		}
		if occasion != "" ||
			view.IsHook(object) && !s.OnlyRemoves && strings.Contains(strings.ToLower(s.Value.String()), "hook") {
			p.Advice = fmt.Sprintf("set %s to %s in your own values%s", s.Value, p.Setting.JSON, occasion)
		}
		switch {
		case isSet:
			p.Refuse("no edit of the chart changes what your values give %s", s.Value)
		case s.OnlyRemoves && occasion != "":
			p.Questions[0] = "all of the chart's users can do without " + f.List(object)
		case s.OnlyRemoves:
			p.RejectReason = f.List(object) + " would be gone, with nothing in its place"
		}
		p.SetValue(s.Value, s.To)
		p.Check = func(edited *view.View) string { return f.leftInPlace(object, edited) }
		proposals = append(proposals, p)
	}
	return proposals
}

// ProposeSetting starts the proposal to set a value. That is meant to change the objects of the fault and what only
// they need, and the hook annotations of any object. A value that the chart advises may switch the fault's Jobs
// off.
func (f *Fault) ProposeSetting(advised bool) *Proposal {
	p := f.propose("")
	p.Kind = model.UseValue
	if advised {
		p.MayDrop = f.Refs(lists.Filter(f.subjects(f.requestsOf(model.UseValue)), view.RunsOnce))
	}
	var objects []*model.Object
	for _, problem := range f.Problems {
		for _, ref := range f.Involved(problem) {
			objects = f.Join(objects, f.Revisions(ref)...)
		}
	}
	helpers := lists.Filter(f.Needed(objects, view.IsPassive), func(o *model.Object) bool {
		return !f.UsedElsewhere(o, append(f.Needed(objects, view.IsPassive), objects...))
	})
	for _, object := range append(objects, helpers...) {
		p.Declare(object.At(), object.At("metadata"), object.At("spec"), object.At("rules"))
	}
	for _, key := range []string{edit.Hook, edit.Weight, edit.Policy} {
		p.Declare(model.Site{Path: model.Path{"metadata", "annotations", key}})
	}
	return p
}

// leftInPlace objects to a value that leaves a hook where it is. If the fault is gone, the hook has stopped doing
// what was needed.
func (f *Fault) leftInPlace(hook *model.Object, edited *view.View) string {
	revisions := edited.Revisions(hook.Ref)
	if edited.Case.Values.Name != f.Case.Values.Name || !view.IsHook(hook) || len(revisions) == 0 ||
		!lists.All(revisions, func(o *model.Object) bool { return maps.Equal(o.Annotations, hook.Annotations) }) {
		return ""
	}
	return f.List(hook) + " would still be the same hook"
}

// usersValue returns what the fault's own set of values gives a value.
func (f *Fault) usersValue(v edit.Value) (string, bool) {
	value, found, _ := unstructured.NestedFieldNoCopy(f.Case.Values.Given(), v.FromRoot()...)
	return fmt.Sprint(value), found
}

// documentedFor returns the deployer or the flag that a switch's comment names, if the fault shows only with that.
func (f *Fault) documentedFor(s edit.Switch) string {
	squeezed := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), " ", "") }
	comment := squeezed(s.Comment)
	var occasions []string
	for _, seen := range f.Occurrences {
		flag := strings.TrimSpace(seen.Run.WaitFlag)
		switch {
		// Nearly every comment has the word Helm, whose own deployers are those with a flag.
		case flag == "" && strings.Contains(comment, squeezed(seen.Run.Deployer)):
			occasions = lists.AppendNew(occasions, seen.Run.Deployer)
		case seen.Scenario.NeedsWait && strings.Contains(comment, "--wait"):
			occasions = lists.AppendNew(occasions, "--wait")
		default:
			return ""
		}
	}
	return view.InWords(occasions)
}
