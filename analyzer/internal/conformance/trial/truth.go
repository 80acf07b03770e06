package trial

import (
	"maps"
	"path"
	"slices"
)

// Truth states what a chart's containers would do if they ran. Its keys are patterns for
// "pod/container", such as "*-web-*/wait-db". A container that none matches just works.
type Truth map[string]Behaviour

// Of returns the behaviour of a pod's container.
func (t Truth) Of(pod, container string) Behaviour {
	for _, pattern := range slices.Sorted(maps.Keys(t)) {
		if Match(pattern, pod+"/"+container) {
			return t[pattern]
		}
	}
	return Behaviour{}
}

// Match reports whether a name fits a pattern, in which * stands for any text.
func Match(pattern, name string) bool {
	matched, err := path.Match(pattern, name)
	return matched && err == nil
}

// Behaviour is what one container does: it waits until all of its needs are met at once,
// and then does its work.
type Behaviour struct {
	Needs []Need `json:"needs,omitempty"`

	// Creates lists the Secrets and ConfigMaps that the work makes, as Kind/name.
	Creates []string `json:"creates,omitempty"`
	// Initialises names a store, such as a schema, that the work sets up for good.
	Initialises string `json:"initialises,omitempty"`
	// Deletes lists what the work deletes and then waits for, as "resource.version.group" or
	// "resource.version.group/name". The pod's account must be allowed to.
	Deletes []string `json:"deletes,omitempty"`
	// Controls is a "resource.version.group". While the container runs and may update those
	// objects, it keeps a finalizer on each, and clears those of one that is deleted.
	Controls string `json:"controls,omitempty"`
	// Endless says that the container keeps running, though its pod is meant to finish.
	Endless bool `json:"endless,omitempty"`
}

// Need is one condition; set one field. In a name, {revision} stands for the revision
// of the release for which the container was rendered.
type Need struct {
	// Job is a pattern. A Job of such a name must exist and be complete.
	Job string `json:"job,omitempty"`
	// Gone is a pattern that no Job may have. It makes a container outlast a Job's TTL.
	Gone string `json:"gone,omitempty"`
	// Connect is a Service, or "pod.service". It must lead to a pod whose containers have started.
	Connect string `json:"connect,omitempty"`
	// Resolve is a Service, or "pod.service", that must be in the DNS.
	Resolve string `json:"resolve,omitempty"`
	// Pods is a label selector. It must select some pods, and all must be ready.
	Pods string `json:"pods,omitempty"`
	// Store must have been initialised.
	Store string `json:"store,omitempty"`
	// May is a request that the pod's account must be allowed: "get jobs.batch [name]".
	May string `json:"may,omitempty"`
}
