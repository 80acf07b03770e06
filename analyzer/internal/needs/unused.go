package needs

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// usage says which objects the release's other objects refer to. It is worked out only where a reference leads nowhere.
type usage struct {
	// referenced holds what pods refer to, with the keys that they ask of each.
	referenced map[model.Ref][]string
	// words holds those in containers' commands and variables, and the texts in untyped objects. Any may be a name.
	words map[string]bool
	// accounts holds the texts that untyped objects have at or below a field for a ServiceAccount.
	accounts map[string]bool
}

func (r *Release) readUsage() *usage {
	if r.usage != nil {
		return r.usage
	}
	r.usage = &usage{referenced: map[model.Ref][]string{}, words: map[string]bool{}, accounts: map[string]bool{}}
	for _, object := range r.Objects {
		if template, _ := object.Pod(); template != nil {
			r.usage.addPod(object, &template.Spec)
		} else if fields, untyped := kube.Fields(object); untyped && object.Kind != kube.DefinitionKind {
			r.usage.addFields(fields["spec"], false)
		}
	}
	return r.usage
}

func (u *usage) addPod(workload *model.Object, spec *corev1.PodSpec) {
	add := func(ref kube.DataReference) {
		target := ref.In(workload.Namespace)
		keys := u.referenced[target]
		for _, item := range ref.Items {
			keys = append(keys, item.Key)
		}
		u.referenced[target] = keys
	}
	u.referenced[kube.Account(workload)] = nil
	for _, secret := range spec.ImagePullSecrets {
		add(kube.DataReference{Kind: "Secret", Name: secret.Name})
	}
	for _, volume := range spec.Volumes {
		for _, ref := range kube.VolumeReferences(volume) {
			add(ref)
		}
		if claim := volume.PersistentVolumeClaim; claim != nil {
			add(kube.DataReference{Kind: kube.ClaimKind, Name: claim.ClaimName})
		}
	}
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, from := range c.EnvFrom {
			if ref, ok := kube.EnvFromReference(from); ok {
				add(ref)
			}
		}
		for _, variable := range c.Env {
			if ref, ok := kube.VariableReference(variable); ok {
				add(ref)
			}
			u.addWords(variable.Value)
		}
		for _, arg := range slices.Concat(c.Command, c.Args) {
			u.addWords(arg)
		}
	}
}

// addFields takes a part of an untyped object, such as a CronJob or a custom resource.
func (u *usage) addFields(value any, isAccount bool) {
	switch value := value.(type) {
	case string:
		u.words[value] = true
		if isAccount {
			u.accounts[value] = true
		}
	case []any:
		for _, item := range value {
			u.addFields(item, isAccount)
		}
	case map[string]any:
		for key, field := range value {
			u.addFields(field, isAccount || strings.Contains(strings.ToLower(key), "serviceaccount"))
		}
	}
}

func (u *usage) addWords(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(":/=,; \n\"'", r) }) {
		u.words[word] = true
	}
}

// isUnused reports whether nothing in the release refers to an object, or names it.
func (r *Release) isUnused(object *model.Object) bool {
	_, referenced := r.readUsage().referenced[object.Ref]
	return !referenced && !r.usage.words[object.Name]
}

// isNamedByResource reports whether an untyped object, such as a CronJob, has a field that names an account.
func (r *Release) isNamedByResource(account *model.Object) bool {
	return r.readUsage().accounts[account.Name]
}

// spares returns the unused objects that could stand in for an absent one.
func (r *Release) spares(absent model.Ref) []guess.Spare {
	var spares []guess.Spare
	for _, object := range r.byKind[absent.Kind] {
		if object.Namespace != absent.Namespace || !r.isUnused(object) {
			continue
		}
		if r.hasAskedKeys(object, absent) {
			spares = append(spares, guess.Spare{Object: object, HasAskedKeys: len(r.usage.referenced[absent]) > 0})
		}
	}
	return spares
}

// hasAskedKeys reports whether an object lacks none of the keys that pods ask of an absent one.
func (r *Release) hasAskedKeys(object *model.Object, absent model.Ref) bool {
	return lists.All(r.readUsage().referenced[absent], func(key string) bool { return kube.HasKey(object, key) })
}

// isOthersData reports whether a Secret or a ConfigMap has none of the keys that pods ask of an absent one. However
// alike their names are, it is not the one that was meant.
func (r *Release) isOthersData(object *model.Object, absent model.Ref) bool {
	asked := r.readUsage().referenced[absent]
	return len(asked) > 0 && !slices.ContainsFunc(asked, func(key string) bool { return kube.HasKey(object, key) })
}
