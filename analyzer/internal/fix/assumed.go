package fix

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/deployer"
	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// The simulation takes a need that nothing in the release meets as met from outside. That keeps findings
// true, but it would let a fix pass that hangs as before. This file looks for such fixes.

// checkAssumptions objects to an outcome whose success may rest on something that was not seen.
func (t *trial) checkAssumptions(o *outcome, v *judgement) {
	reject := func(reason string) { v.objections = append(v.objections, objection{reason: reason, final: true}) }
	if made := o.Case.Values.Placeholders; made != nil && made.AffectsStructure {
		reject("it could be tried only with made-up values, and real ones may render other objects")
	}
	if !slices.ContainsFunc(o.Problems, isAboutOrder) {
		return
	}
	own := o.ownObjects()
	for _, c := range t.next.Cases {
		after := t.next.ViewOf(c)
		for _, hook := range c.Install() {
			if !view.RunsOnce(hook) || !runsFirst(hook) || !slices.Contains(own, after.Names.Of(hook.Ref)) {
				continue
			}
			if reason := lacksUnseen(after, hook); reason != "" {
				reject(withValues(c.Values.Name, reason))
			} else if missing := c.Missing(); len(missing) > 0 {
				text := fmt.Sprintf("%s needs nothing from the missing dependency %s", after.List(hook),
					view.InWords(missing))
				v.remarks = append(v.remarks, remark{weight: question, text: text})
			}
		}
	}
}

// askAboutDefinitions asks about each custom resource that now comes before the regular objects, if an optional
// dependency seems to bring its definition or its webhook. With that switched on, it would come too early.
func (c comparison) askAboutDefinitions() {
	for _, now := range c.after.applies {
		was, applied := c.apply(c.before, now.Object)
		if !kube.IsCustom(now.Object) || !runsFirst(now.Object) || applied && runsFirst(was.Object) {
			continue
		}
		for _, optional := range c.after.Loaded.Switches() {
			if mayDefine(optional.Dependency, now.Object.Group) {
				c.remark(c.names.Of(now.Object.Ref), question, "the optional dependency %s never brings the kind %s",
					optional.Dependency, now.Object.Kind)
			}
		}
	}
}

// mayDefine reports whether a chart's name suggests that it defines the kinds of an API group.
func mayDefine(chart, group string) bool {
	labels := strings.Split(group, ".")
	words := slices.Concat(labels[:len(labels)-1], []string{"operator", "controller", "crd"})
	plain := strings.NewReplacer("-", "", "_", "")
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(plain.Replace(strings.ToLower(chart)), plain.Replace(word))
	})
}

// runsFirst reports whether a hook runs before the regular objects of an install exist.
func runsFirst(hook *model.Object) bool {
	if view.HasArgoHook(hook) {
		return deployer.RunsBeforeSync(hook)
	}
	return view.HookedOn(hook, "pre-install")
}

// lacksUnseen says what a hook that runs first needs of the release, though no rendered object shows that.
func lacksUnseen(v *view.View, hook *model.Object) string {
	release := v.ReleaseOf(hook)
	texts := []string{view.SettingsOf(append(lists.Filter(v.Dependencies(hook), view.IsPassive), hook))}
	for _, need := range v.Plan(hook).Needs() {
		isReference := need.Target.Kind == "Secret" || need.Target.Kind == "ConfigMap"
		listed := slices.Contains(v.Existing, need.Target.String())
		if !isReference || listed || need.Evidence < model.Indicated || len(release.Providers(need)) > 0 {
			continue
		}
		texts = append(texts, need.Target.Name)
		if maker := likelyMaker(v, hook, need.Target.Name); maker != nil {
			return fmt.Sprintf("%s needs %s, which the operator of %s makes only later", v.List(hook), need.Target,
				maker)
		}
		if hasWord(need.Target.Name, v.ReleaseName) && !strings.Contains(need.Target.Name, render.Placeholder) {
			return fmt.Sprintf("%s needs %s, which is only assumed to exist", v.List(hook), need.Target)
		}
	}
	settings := strings.Join(texts, "\n")
	for _, dependency := range v.Case.Missing() {
		if strings.Contains(settings, v.ReleaseName+"-"+path.Base(dependency)) {
			return fmt.Sprintf("%s names a part of the missing dependency %s", v.List(hook), dependency)
		}
	}
	return ""
}

// likelyMaker returns the regular custom resource that an object is named after, or that spells its name out.
func likelyMaker(v *view.View, hook *model.Object, name string) *model.Object {
	for _, object := range v.ReleaseOf(hook).Objects {
		if !kube.IsCustom(object) || view.IsHook(object) || view.HasArgoHook(object) {
			continue
		}
		if guess.IsOperated(object) && (hasWord(name, object.Name) || view.HasName(v.Case.Manifest(object), name)) ||
			object.Name == name {
			return object
		}
	}
	return nil
}

// hasWord reports whether a name has another among its parts, as shop-db-app has shop-db.
func hasWord(name, part string) bool {
	return strings.Contains("-"+strings.ReplaceAll(name, ".", "-")+"-", "-"+part+"-")
}
