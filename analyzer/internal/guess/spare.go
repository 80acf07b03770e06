package guess

import (
	"fmt"
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Spare is an object that the release renders and nothing uses. It lacks no key that pods ask of an absent one.
type Spare struct {
	Object *model.Object
	// HasAskedKeys says that they do ask for keys.
	HasAskedKeys bool
}

// spareFor looks for the object that a reference was meant to name, among those that nothing uses.
func (n Naming) spareFor(a Absence) (Sign, bool) {
	if _, given := n.given(a.Target.Name); given {
		return Sign{}, false
	}
	for _, spare := range a.Spares {
		sign := Sign{By: UnusedObject, Nearest: spare.Object}
		sign.Why = fmt.Sprintf("the release has no such %s, but it has %s, which nothing uses",
			a.Target.Kind, spare.Object)
		if spare.HasAskedKeys {
			sign.Why += " and which has the required keys"
			return sign, true
		}
		if n.SlipFor(a.Target, spare.Object.Ref) || n.sameSubject(a.Target, spare.Object.Ref) {
			return sign, true
		}
	}
	return Sign{}, false
}

// sameSubject reports whether two names differ only in the order of their words, in the names of the release and
// the chart, and in a word for their kind. That holds for shop-db-secret and RELEASE-shop-db.
func (n Naming) sameSubject(a, b model.Ref) bool {
	subject := func(ref model.Ref) []string {
		own := slices.DeleteFunc(n.ownParts(ref.Name), func(part string) bool {
			return hasWord([]string{part}, kindWords[ref.Kind])
		})
		slices.Sort(own)
		return own
	}
	return slices.Equal(subject(a), subject(b))
}

// ownParts returns the parts of a name that are in neither the release's name nor the chart's.
func (n Naming) ownParts(name string) []string {
	common := parts(n.Release + "-" + n.Chart)
	return slices.DeleteFunc(parts(name), func(part string) bool { return slices.Contains(common, part) })
}
