package needs

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/spelling"
	"github.com/waitlint/waitlint/analyzer/model"
)

// hasKey needs the target, a Secret or a ConfigMap, to have a key. Without the key, the kubelet creates no container
// that has it in a variable, and sets up no volume that lists it among its items.
type hasKey struct {
	basic
	key string
}

func (hasKey) kind() model.WaitKind { return "key" }

func (hasKey) traits(*Need) Traits { return Traits{WaitTraits: model.WaitTraits{InSpec: true}} }

func (k hasKey) identity() Identity { return Identity{Part: k.key} }

// holdsOn also counts the stringData of an earlier revision. The API merges that into data and does not store it,
// so an upgrade that drops such a key from the manifest leaves it in the Secret.
func (k hasKey) holdsOn(live Live) bool {
	for _, earlier := range live.Earlier {
		if secret, ok := earlier.API.(*corev1.Secret); ok {
			if _, had := secret.StringData[k.key]; had {
				return true
			}
		}
	}
	return kube.HasKey(live.Object, k.key)
}

func (k hasKey) providers(r *Release, need *Need) []Provider {
	var providers []Provider
	for _, object := range r.matching(need) {
		provider := reaching(object, Exists)
		stated := kube.HasKey(object, k.key)
		switch {
		case r.mayChange(object) || !stated && r.operatorMayMake(object.Name):
			provider.AnyRevision = true
		case !stated:
			continue
		case marksForController(object) != "":
			// That controller may have put the key into an earlier revision.
			providers = append(providers, Provider{Object: object, Ordinal: AnyPod, AnyRevision: true, Speculative: true})
		}
		providers = append(providers, provider)
	}
	return providers
}

func (k hasKey) absence(r *Release, need *Need) *Absence {
	object := r.Find(need.Target)
	if object == nil {
		return nil
	}
	keys := kube.Keys(object)
	why := "that " + object.Kind + " has no such key"
	if len(keys) > 0 {
		why += ", only " + listKeys(spelling.NearestFirst(k.key, keys))
	}
	if mark := marksForController(object); mark != "" {
		return because(model.Possible, why+"; a controller that reads "+mark+" may add it")
	}
	if len(keys) == 0 && object.Kind == "Secret" && r.origin.OnlyDefaults != nil && r.origin.OnlyDefaults() {
		return because(model.Possible, why+"; it is empty with the default values, "+
			"which users may be expected to override")
	}
	return because(model.Proved, why)
}

// listKeys names several keys, since the one that is spelt most alike is often another password than the one meant.
func listKeys(keys []string) string {
	const most = 4
	quoted := make([]string, len(keys))
	for i, key := range keys {
		quoted[i] = strconv.Quote(key)
	}
	return model.InWords(quoted, most)
}

func (k hasKey) describe(need *Need) string {
	return fmt.Sprintf("needs the key %q of %s", k.key, need.Target)
}

// keyNeeds returns a need for each key that a reference lists. The keys of an object from outside cannot be known.
func (r *Release) keyNeeds(ref kube.DataReference, who string, at model.Site) []Milestone {
	object := r.Find(ref.In(at.Object.Namespace))
	if object == nil || ref.Optional {
		return nil
	}
	var steps []Milestone
	for _, item := range ref.Items {
		at.Text = item.Key
		steps = append(steps, Milestone{Need: &Need{
			condition: hasKey{key: item.Key},
			Target:    object.Ref,
			// An absent object is the fault of the reference itself, which comes first.
			While:     []*model.Object{object},
			secondary: true,
			Evidence:  model.Proved,
			Who:       who,
			At:        at,
		}})
	}
	return steps
}

func (r *Release) mountedKeys(p *Plan) []Milestone {
	var steps []Milestone
	for ref, site := range p.mountedData {
		steps = append(steps, r.keyNeeds(ref, "pod", site)...)
	}
	return steps
}

func (r *Release) variableKeys(c *container) []Milestone {
	var steps []Milestone
	for i, variable := range c.Spec.Env {
		if ref, ok := kube.VariableReference(variable); ok {
			steps = append(steps, r.keyNeeds(ref, c.who(), c.at("env", strconv.Itoa(i), "valueFrom"))...)
		}
	}
	return steps
}
