package needs

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/waitlint/waitlint/analyzer/model"
)

// OutsideSecret is a Secret that pods refer to, and that the release does not render.
type OutsideSecret struct {
	model.Ref
	// Keys holds those that it may have.
	Keys []string
}

// OutsideSecrets returns the Secrets that the release leaves to its user, in no order.
func (r *Release) OutsideSecrets() []OutsideSecret {
	usage := r.readUsage()
	// A pod that mounts a whole Secret names a key only as the last part of a path, in a variable or a command.
	isNoKey := func(word string) bool { return len(validation.IsConfigMapKey(word)) > 0 }
	mentioned := slices.DeleteFunc(slices.Collect(maps.Keys(usage.words)), isNoKey)
	var secrets []OutsideSecret
	for ref, keys := range usage.referenced {
		if ref.Kind == "Secret" && !r.Has(ref) {
			secrets = append(secrets, OutsideSecret{ref, slices.Concat(keys, mentioned)})
		}
	}
	return secrets
}
