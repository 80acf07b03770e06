package needs

import (
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Repeatable reports whether a Job is known to do no harm when it runs again. Each of its calls has to
// be repeatable by its entry, or only wait, or stay within a pod that has no lasting volume.
func (r *Release) Repeatable(job *model.Object) bool {
	plan := r.Plan(job)
	pod, _ := job.Pod()
	if plan == nil || pod == nil || len(plan.unresolved) > 0 {
		return false
	}
	keepsFiles := slices.ContainsFunc(pod.Spec.Volumes, outlastsPod)
	for _, c := range plan.containers {
		if len(c.calls) == 0 {
			return false
		}
		for _, call := range c.calls {
			if !r.repeatableCall(call, c.Spec.Image, keepsFiles) {
				return false
			}
		}
	}
	return true
}

func outlastsPod(volume corev1.Volume) bool {
	fromAPI := volume.ConfigMap != nil || volume.Secret != nil || volume.Projected != nil || volume.DownwardAPI != nil
	return volume.EmptyDir == nil && !fromAPI
}

func (r *Release) repeatableCall(call *shell.Call, image string, keepsFiles bool) bool {
	reading, known := r.table.Read(call, image)
	switch {
	case !known:
		return false
	case reading.Repeatable:
		return true
	case reading.Local:
		return !keepsFiles
	}
	// A request that is retried until it has taken effect, such as `until psql -c "INSERT ..."`, is no wait.
	polls := reading.Waits || call.Retried
	words := strings.Join(call.Argv[1:], " ") + " " + call.Stdin
	sends := path.Base(call.Argv[0]) == "curl" && slices.ContainsFunc(call.Argv[1:], sendingOption.MatchString)
	writes := sends || guess.EffectOf(words) >= guess.Writes
	return polls && len(reading.Provisions) == 0 && shell.Known(call.Stdin) && !writes
}

// sendingOption matches the options with which curl sends a body or names a method that writes, also in a cluster
// of short options.
var sendingOption = regexp.MustCompile(
	`^(-[sSfkLvigq]*([dFTK]|X(?i:post|put|patch|delete))|--(json|form|upload-file|config))`)
