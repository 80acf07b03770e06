package remedy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/spelling"
	"github.com/waitlint/waitlint/analyzer/model"
)

// keyFields holds the field of a variable's valueFrom that names a key, by the kind of its object.
var keyFields = map[string]string{"Secret": "secretKeyRef", "ConfigMap": "configMapKeyRef"}

// rightKey has each variable that asks a Secret or a ConfigMap for an absent key name the one that it nearly names.
func (f *Fault) rightKey(target *model.Object) []*Proposal {
	keys := kube.Keys(target)
	p := f.propose("")
	for _, object := range f.ReleaseOf(target).Objects {
		for _, c := range view.Containers(object) {
			for i, variable := range c.Env {
				source, ok := kube.VariableReference(variable)
				isTarget := model.Ref{Kind: source.Kind, Namespace: object.Namespace, Name: source.Name} == target.Ref
				if !ok || !isTarget || source.Optional || slices.Contains(keys, source.Items[0].Key) {
					continue
				}
				site := c.Site.Key("env", strconv.Itoa(i), "valueFrom", keyFields[target.Kind], "key")
				correctKey(p, site, source.Items[0].Key, target)
			}
		}
	}
	return p.Only()
}

func correctKey(p *Proposal, site model.Site, wrong string, target *model.Object) {
	meant, near := spelling.Nearest(wrong, kube.Keys(target))
	if !near {
		p.Refuse("%s has no key like %q", target, wrong)
		return
	}
	p.Title = fmt.Sprintf("read the key %q of %s, and not %q", meant, target, wrong)
	// Keys as near as password1 and password2 may well be two keys.
	if bareWord(meant) != bareWord(wrong) || p.IsConfigurable(site, wrong) {
		p.Ask("%q is the key that was meant, whatever the values", meant)
	}
	// Where values can leave the object out, users bring their own, with the key that the pod asks for today.
	rendered, isComplete := p.Conditions(target.At("kind"))
	if here, _ := p.Conditions(site); !isComplete || len(lists.Without(rendered, here)) > 0 {
		p.Ask("nobody brings a %s of their own with the key %q; if users do, rename the key in %s instead",
			target.Kind, wrong, target)
	}
	p.Respell(site, wrong, meant)
}

// bareWord drops the letter case and the separators from a key.
func bareWord(key string) string {
	return strings.NewReplacer("-", "", "_", "", ".", "").Replace(strings.ToLower(key))
}
