package guess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Naming holds what a chart builds the names of its objects from.
type Naming struct {
	Release, Chart string
	// MadeUp says that the user chose no release name.
	MadeUp bool
	// Umbrella names a chart of the same repository that has this one as a dependency. It may be nil.
	Umbrella func() string
	// Disabled lists the dependencies that are switched off.
	Disabled []string
	// OnlyDefaults reports whether the user gave no value at all.
	OnlyDefaults func() bool
	// Values returns the texts among the user's values, and among all values. It may be nil.
	Values func() (byUser, all []string)
	// EmptyKeys returns the keys of the values that are empty. It may be nil.
	EmptyKeys func() []string
	// Switches returns the changes of values with which the chart renders an object. It is costly, and may be nil.
	Switches func(model.Ref) []Switch
}

func (n Naming) given(name string) (byUser, byChart bool) {
	if n.Values == nil {
		return false, false
	}
	mentioned := func(text string) bool {
		return mentions(text, name) || strings.Contains(text, name) && mentions(strings.ReplaceAll(text, ".", " "), name)
	}
	user, all := n.Values()
	return slices.ContainsFunc(user, mentioned), slices.ContainsFunc(all, mentioned)
}

// AsksForAddress reports whether the values have an empty place for a host, a port or a URL,
// which users may be meant to fill.
func (n Naming) AsksForAddress() bool {
	return n.EmptyKeys != nil && slices.ContainsFunc(n.EmptyKeys(), func(key string) bool {
		return hasWord(words(key), "host* port url uri addr* endpoint* server*")
	})
}

// derives reports whether a template has built a name from the release's.
func (n Naming) derives(name string) bool {
	if !Includes(name, n.Release) {
		return false
	}
	_, given := n.given(name)
	return !given
}

// chosen reports whether the user's values give what follows the release's name.
// A user who names an object usually creates it too.
func (n Naming) chosen(name string) bool {
	byUser, _ := n.given(strings.TrimPrefix(name, n.Release+"-"))
	return byUser
}

// Absence is the target of a need that nothing in the release could meet.
type Absence struct {
	// Target has a selector for its name, where the need has one.
	Target model.Ref
	// Awaited tells a wait in a command from a reference in a pod's spec.
	Awaited bool
	// Others holds the release's objects of that kind, and for a pod the StatefulSets too.
	Others []*model.Object
	// Spares holds, for a reference, those of them that nothing uses.
	Spares []Spare
	// Scheduled says that the release has a CronJob, which makes Jobs.
	Scheduled bool
}

// Sign is a reason to think that a chart meant to provide what it lacks.
type Sign struct {
	By      Heuristic
	Why     string
	Nearest *model.Object
	// Switches holds the changes of values with which the chart would provide it.
	Switches []Switch
	// Unfilled says that it may take no more than the content of an empty value.
	Unfilled bool
}

// Meant reports false where the target is best taken to exist outside the release.
func (n Naming) Meant(a Absence) (Sign, bool) {
	sign, ok := n.sign(a)
	if !ok || !a.Awaited && n.leftToUser(a.Target) {
		return sign, false
	}
	byUser, _ := n.given(a.Target.Name)
	switch other, renamed := n.UnderAnotherName(a); {
	case byUser && a.Target.Kind != "Job":
		sign.By = Elsewhere
		sign.Why += "; the name comes from the values, so it may exist outside the release"
		return sign, a.Awaited && (sign.Nearest != nil || Includes(a.Target.Name, n.Release))
	case renamed:
		sign.By = other.By
		sign.Why = other.Why
	case n.Umbrella != nil && n.Umbrella() != "":
		sign.Why = sign.Why + "; but the chart is a part of " + n.Umbrella() + ", which may provide it"
		sign.By = Elsewhere
	}
	return sign, true
}

// BareDefaults ends the reason for a sign that is weaker because the user gave no values.
const BareDefaults = "; but these are the default values, which users may be expected to override"

// sign returns the first sign that an absence shows. Those that say more come first.
func (n Naming) sign(a Absence) (Sign, bool) {
	bySwitch := func(a Absence) (Sign, bool) { return n.switchedOff(a.Target) }
	for _, look := range []func(Absence) (Sign, bool){n.disabledSubchart, n.nearName, bySwitch, n.spareFor, n.ownName} {
		if sign, ok := look(a); ok {
			return sign, true
		}
	}
	isAbsentJob := a.Awaited && a.Target.Kind == "Job" && !a.Scheduled
	return Sign{By: AbsentJob, Why: "the release has no such Job"}, isAbsentJob
}

func (n Naming) disabledSubchart(a Absence) (Sign, bool) {
	i := slices.IndexFunc(n.Disabled, func(subchart string) bool { return Includes(a.Target.Name, subchart) })
	if i < 0 || !n.derives(a.Target.Name) {
		return Sign{}, false
	}
	sign := Sign{By: DisabledSubchart, Why: fmt.Sprintf("the subchart %s would create it, but is disabled",
		n.Disabled[i])}
	// A chart that bundles no server by default expects its users to bring one, with its credentials.
	if !a.Awaited && a.Target.Kind == "Secret" && n.OnlyDefaults() {
		sign.By = OwnSecretName
		sign.Why += BareDefaults
	}
	return sign, true
}

func (n Naming) nearName(a Absence) (Sign, bool) {
	if !a.Awaited && !n.derives(a.Target.Name) {
		return Sign{}, false
	}
	for _, other := range a.Others {
		if other.Kind == a.Target.Kind && n.SlipFor(a.Target, other.Ref) {
			why := fmt.Sprintf("the release has no such %s, but it has %s", a.Target.Kind, other)
			return Sign{By: NearName, Why: why, Nearest: other}, true
		}
	}
	return Sign{}, false
}

func (n Naming) ownName(a Absence) (Sign, bool) {
	name := a.Target.Name
	sign := Sign{By: OwnName, Why: "the name looks like one of this release's, " +
		"but the release has no such " + a.Target.Kind}
	if a.Awaited {
		_, given := n.given(name)
		return sign, Includes(name, n.Release) || !given && strings.HasPrefix(name, n.Chart+"-")
	}
	if a.Target.Kind == "Secret" {
		sign.By = OwnSecretName
	}
	return sign, n.derives(name)
}

// UnderAnotherName reports whether one of the objects would be the target, had the user chosen a name for the release.
func (n Naming) UnderAnotherName(a Absence) (Sign, bool) {
	other := n.releaseNamed(a)
	if other == "" {
		return Sign{}, false
	}
	return Sign{
		By:  Elsewhere,
		Why: fmt.Sprintf("the name is right only in a release called %q; pass --release-name to check that one", other),
	}, true
}

// releaseNamed returns the release name under which one of the objects would have the target's name.
// It returns "" if the user chose the release's name.
func (n Naming) releaseNamed(a Absence) string {
	if !n.MadeUp {
		return ""
	} else if Includes(a.Target.Name, n.Release) {
		return n.collapsingName(a)
	}
	best := ""
	for _, object := range a.Others {
		own, ok := strings.CutPrefix(object.Name, n.Release)
		// A chart's full name leaves the chart's own name out where the release's holds that.
		short, named := strings.CutPrefix(own, "-"+n.Chart)
		for _, rest := range []string{own, short} {
			release, fits := strings.CutSuffix(a.Target.Name, rest)
			collapses := named && strings.Contains(release, n.Chart)
			plausible := release != "" && (rest != "" || release == n.Chart) && collapses == (rest != own)
			shorter := best == "" || len(release) < len(best)
			if ok && fits && plausible && shorter {
				best = release
			}
		}
	}
	return best
}

// collapsingName covers two names of which only one comes from the usual helper for a full name. That leaves
// the chart's name out if the release has the same, so that RELEASE-db and RELEASE-CHART-db become one.
func (n Naming) collapsingName(a Absence) string {
	for _, object := range a.Others {
		name := object.Name
		if object.Kind == "StatefulSet" && a.Target.Kind == "Pod" {
			name += "-0"
		}
		for _, chart := range []string{n.Chart, object.Labels["app.kubernetes.io/name"]} {
			collapsed := func(name string) string { return strings.Replace(name+"-", n.Release+"-"+chart+"-", n.Release+"-", 1) }
			if chart != "" && collapsed(name) == collapsed(a.Target.Name) {
				return chart
			}
		}
	}
	return ""
}

// SlipFor reports whether a name looks like a slip for that of another object: a letter or two
// apart, or with the release's or the chart's name left out or put in.
func (n Naming) SlipFor(ref, other model.Ref) bool {
	const shortest, farthest = 8, 2
	wanted := n.ownParts(ref.Name)
	prefixed := len(wanted) > 0 && slices.Equal(n.ownParts(other.Name), wanted) || other.Name == n.Release+"-"+ref.Name
	misspelt := len(ref.Name) >= shortest && levenshtein.ComputeDistance(other.Name, ref.Name) <= farthest
	return other != ref && (prefixed || misspelt)
}

func parts(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-.,=/", r) })
}

// Includes reports whether a name, or a selector, holds another name in whole parts.
func Includes(name, other string) bool {
	return strings.Contains("-"+strings.Join(parts(name), "-")+"-", "-"+strings.Join(parts(other), "-")+"-")
}

// IsOperated reports whether an operator may make workloads from an object. That is so for custom resources,
// but for the kinds that the hints call passive and those whose pods are known.
// The hints are the built-in ones, and those of the user's own files.
func IsOperated(object *model.Object, own ...*knowledge.File) bool {
	if kube.MayBeBuiltIn(object.Group) || object.Template != nil {
		return false
	}
	kindWords := words(object.Kind)
	groupParts := strings.Split(object.Group, ".")
	return !slices.ContainsFunc(slices.Concat(own, knowledge.BuiltIn()), func(file *knowledge.File) bool {
		hints := catalog.Of(file).Hints
		return hasAny(kindWords, hints.PassiveKinds) || hasAny(groupParts, hints.PassiveGroups)
	})
}
