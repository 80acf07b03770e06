package deploy

import (
	"fmt"
	"testing"
)

func TestState(t *testing.T) {
	const (
		wait3 = "wait.go:50: [debug] beginning wait for 2 resources with timeout of 4s\n"
		wait4 = `level=DEBUG msg="waiting for resources" count=2 timeout=4s` + "\n"
	)
	for text, want := range map[string]State{
		"client.go:144: [debug] creating 2 resource(s)\n":                              {Steps: 1},
		"client.go:753: [debug] Watching for changes to Job seed with timeout of 3s\n": {Waiting: true, Awaited: "Job/seed", Steps: 1},
		wait3 + "ready.go:303: [debug] Deployment is not ready: ns/web. 0 out of 1\n":  {Waiting: true, Awaited: "Deployment/web", Steps: 1},
		wait3 + "ready.go:425: [debug] StatefulSet is ready: ns/db. 1 out of 1\n":      {Waiting: true, Steps: 1},
		wait3 + "ready.go:303: [debug] Deployment is not ready: ns/unfinished-li":      {Waiting: true, Steps: 1},

		"deployer waits: waiting for healthy state of apps/Deployment/web and 1 more resources\n": {Waiting: true, Awaited: "Deployment/web", Steps: 1},
		"deployer waits: waiting for completion of hook /Pod/seed\n":                              {Waiting: true, Awaited: "Pod/seed", Steps: 1},
		"wait.go:104: [debug] beginning wait for 3 resources to be deleted with timeout of 4s\n":  {Waiting: true, Deleting: true, Steps: 1},

		wait4 + `level=DEBUG msg="waiting for resource" namespace=ns name=web kind=Deployment` + "\n": {Waiting: true, Awaited: "Deployment/web", Steps: 1},
		wait4 + `level=DEBUG msg="all resources achieved desired status"` + "\n":                      {Steps: 2},
	} {
		log := NewLog()
		fmt.Fprint(log, text)
		if got := log.State(); got != want {
			t.Errorf("got %+v, want %+v, after:\n%s", got, want, text)
		}
	}
}

func TestBlamed(t *testing.T) {
	for message, want := range map[string]string{
		`Job.batch "seed" is invalid: spec.template: Invalid value: {}: field is immutable`:             "Job/seed",
		`ConfigMap "a" in namespace "ns" exists and cannot be imported into the current release`:        "ConfigMap/a",
		"pre-upgrade hooks failed: 1 error occurred:\n\t* serviceaccounts \"a\" already exists":         "ServiceAccount/a",
		`widgets.release-000a.forest.test "a" already exists`:                                           "Widget/a",
		"failed calling webhook \"w\": (\"no pod\nserves MutatingWebhookConfiguration/w\")":             "MutatingWebhookConfiguration/w",
		`resource mapping not found for name: "a" namespace: "" from "": no matches for kind "Widget"`:  "Widget/a",
		`Get "https://127.0.0.1:1/version": dial tcp 127.0.0.1:1: connect: connection refused`:          "",
		`Deployment.apps "web" is invalid: spec.selector: Required value, a fault of the chart's text.`: "",
	} {
		log := NewLog()
		fmt.Fprintf(log, "[debug] jobs.batch \"other\" not found\nError: FAILED: %s\n", message)
		if got, known := log.Blamed(); got != want || known != (want != "") {
			t.Errorf("got %q, %t; want %q, for %s", got, known, want, message)
		}
	}
}
