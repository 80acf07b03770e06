package guess

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Switch is a change to one value.
type Switch struct {
	// Path names the value as --set does.
	Path string
	Turn Turn
}

// Turn says how a value changes.
type Turn int

// The ways in which a value changes.
const (
	// Chosen is one of several modes, or a number.
	Chosen Turn = iota
	TurnedOn
	TurnedOff
	// Cleared is a text that becomes empty, and Filled an empty one that gets any content.
	Cleared
	Filled
)

var turnWords = map[Turn]string{
	Chosen:    "has another value",
	TurnedOn:  "is true",
	TurnedOff: "is false",
	Cleared:   "is empty",
	Filled:    "is set",
}

// handOverWords are those of a switch by which users say that they, or another tool, make an object.
const handOverWords = "create* exist* external* manage* generat* autogen* provi* own custom vault sealed csi sops"

// kindWords are those by which values and names refer to each kind.
var kindWords = map[string]string{
	"Secret":                "secret secrets",
	"ConfigMap":             "configmap configmaps config cm",
	"ServiceAccount":        "serviceaccount account sa rbac",
	"PersistentVolumeClaim": "pvc claim",
	"Service":               "svc",
}

// handsOver reports whether a switch is about who makes the object, and not about a feature that uses it.
func (s Switch) handsOver(kind string) bool {
	if s.Turn == Cleared || s.Turn == Filled {
		return false
	}
	return s.Turn == Chosen || hasWord(s.subject(), handOverWords) || hasWord(s.subject(), kindWords[kind])
}

// subject returns the words of the last two keys, since the last one is often just "enabled".
func (s Switch) subject() []string {
	keys := strings.Split(s.Path, ".")
	return words(strings.Join(keys[max(0, len(keys)-2):], "."))
}

// leftToUser reports whether the values say in so many words that someone else makes the object, as secret.create does.
// A mode, or a switch such as externalDatabase.enabled, says less: the chart may have forgotten a reference.
func (n Naming) leftToUser(target model.Ref) bool {
	return n.Switches != nil && slices.ContainsFunc(n.Switches(target), func(s Switch) bool {
		isFlag := s.Turn == TurnedOn || s.Turn == TurnedOff
		return isFlag && hasWord(s.subject(), handOverWords) && hasWord(s.subject(), kindWords[target.Kind])
	})
}

// switchedOff looks for a template that would render an absent object under other values.
// It reports false where the values leave the object to the user.
func (n Naming) switchedOff(target model.Ref) (Sign, bool) {
	byUser, byChart := n.given(target.Name)
	if byUser || n.Switches == nil {
		return Sign{}, false
	}
	switches := n.Switches(target)
	handsOver := func(s Switch) bool { return s.handsOver(target.Kind) }
	if len(switches) == 0 || slices.ContainsFunc(switches, handsOver) {
		return Sign{}, false
	}
	sign := Sign{By: SwitchedOff, Switches: switches}
	var conditions []string
	for _, s := range switches {
		conditions = append(conditions, s.Path+" "+turnWords[s.Turn])
	}
	sign.Why = "the chart renders it only if " + strings.Join(conditions, " and ")
	sign.Unfilled = !slices.ContainsFunc(switches, func(s Switch) bool { return s.Turn != Filled })
	switch {
	case sign.Unfilled && byChart:
		// The values show the name, so users can give either the content or an object of that name.
		return Sign{}, false
	case sign.Unfilled && n.OnlyDefaults():
		sign.By = Elsewhere
		sign.Why += BareDefaults
	}
	return sign, true
}

// Unwanted reports whether the chart has a template for an absent object, and the feature that it belongs to is off
// or has been given another object. Nothing else in the release is then likely to make it.
func (n Naming) Unwanted(target model.Ref) bool {
	sign, ok := n.switchedOff(target)
	// A switch that is on may be the one that has a program make the object.
	mayReplace := func(s Switch) bool { return s.Turn == TurnedOff || s.Turn == Filled }
	return ok && !slices.ContainsFunc(sign.Switches, mayReplace)
}
