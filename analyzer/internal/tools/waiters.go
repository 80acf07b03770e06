package tools

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/model"
)

// waiters are programs that exist in order to wait. Each exits non-zero when it gives up.
func waiters() []entry {
	return []entry{
		{"wait-for-it wait-for-it.sh", readWaitForIt},
		{"wait-for wait-for.sh", waitsFor(func(args []string) []string { return parse(args, "-t --timeout").operands })},
		{"wait-for-port", readWaitForPort},
		{"dockerize", waitsFor(func(args []string) []string {
			return connectionStrings(parse(args, "-wait --wait").all("-wait --wait"))
		})},
		{"wait4x", readWait4x},
		{"k8s-wait-for wait_for.sh", readK8sWaitFor},
		{"kubernetes-entrypoint", readKubernetesEntrypoint},
	}
}

func waitsFor(hosts func(args []string) []string) reader {
	return func(_ Call, args []string) Reading {
		return Reading{Wants: reach(model.ForAnswer, hosts(args)...), Waits: true}
	}
}

func readWaitForPort(_ Call, args []string) Reading {
	o := parse(args, "-h --host -s --state -t --timeout")
	if o.value("-s --state") == "free" || !o.has("-h --host") {
		return Reading{}
	}
	return Reading{Wants: reach(model.ForAnswer, o.value("-h --host")), Waits: true}
}

// readWaitForIt knows that, given a command and no --strict, wait-for-it runs it after the timeout.
func readWaitForIt(_ Call, args []string) Reading {
	o := parse(args, "-h --host -p --port -t --timeout")
	if slices.Contains(args, "--") && !o.has("-s --strict") && o.value("-t --timeout") != "0" {
		return Reading{}
	}
	return Reading{Wants: reach(model.ForAnswer, append(o.all("-h --host"), o.operands...)...), Waits: true}
}

func readWait4x(_ Call, args []string) Reading {
	o := parse(args, "-t --timeout -i --interval -n --nameserver --backoff-policy --connection-timeout --expect-status-code "+
		"--expect-body-regex --expect-body-json --expect-header --request-header --request-body --expect-key --expect-table --ca-file")
	if o.has("-v --invert-check") || len(o.operands) < 2 {
		return Reading{}
	}
	reading := Reading{Waits: true}
	switch o.operand(0) {
	case "exec":
	case "dns":
		reading.want(reach(model.ForName, o.operand(2))...)
	case "temporal":
		reading.want(reach(model.ForAnswer, o.operand(2))...)
	default:
		reading.want(reach(model.ForAnswer, o.operands[1:]...)...)
	}
	if table := o.value("--expect-table"); table != "" {
		reading.want(Want{Kind: model.ForStore, Host: firstHost(o.operand(1)), Store: Store{Kind: "table", Name: table}})
	}
	return reading
}

// readK8sWaitFor takes a mode, a name or a selector, and then kubectl's flags.
func readK8sWaitFor(call Call, args []string) Reading {
	o := parse(args, kubectlValued)
	mode, _, _ := strings.Cut(o.operand(0), "-")
	kind, known := map[string]model.WaitKind{"job": model.ForCompletion, "pod": model.ForReadiness, "service": model.ForReadiness}[mode]
	if !known {
		return infer(call, call.Argv)
	}
	target := Object{Resource: mode, Namespace: o.value("-n --namespace"), Name: o.operand(1), Selector: o.value("-l --selector")}
	reading := Reading{Waits: true}
	reading.want(permission(readVerb(target), target))
	if mode == "service" {
		reading.want(permission("list", Object{Resource: "pods", Namespace: target.Namespace}))
	}
	reading.want(Want{Kind: kind, Object: target})
	return reading
}

// readKubernetesEntrypoint reads its DEPENDENCY_ variables, which are lists of [namespace:]name or JSON.
func readKubernetesEntrypoint(call Call, _ []string) Reading {
	var reading Reading
	await := func(kind model.WaitKind, target Object) {
		reading.Waits = true
		// Versions differ in how they read a Service, so only Jobs and pods have a sure permission.
		if target.Resource != "service" {
			reading.want(permission(readVerb(target), target))
		}
		reading.want(Want{Kind: kind, Object: target})
	}
	for _, dependency := range []struct {
		variable, resource string
		kind               model.WaitKind
	}{
		{"SERVICE", "service", model.ForReadiness}, {"JOBS", "job", model.ForCompletion},
		{"DAEMONSET", "daemonset", model.ForReadiness}, {"POD", "pod", model.ForReadiness},
	} {
		var listed []struct {
			Name, Namespace string
			Labels          labels.Set
		}
		if json.Unmarshal([]byte(call.Env("DEPENDENCY_"+dependency.variable+"_JSON")), &listed) == nil {
			for _, item := range listed {
				await(dependency.kind, Object{dependency.resource, item.Namespace, item.Name, item.Labels.String()})
			}
			continue
		}
		for item := range strings.SplitSeq(call.Env("DEPENDENCY_"+dependency.variable), ",") {
			namespace, name, qualified := strings.Cut(strings.TrimSpace(item), ":")
			if !qualified {
				namespace, name = "", namespace
			}
			if name != "" {
				await(dependency.kind, Object{Resource: dependency.resource, Namespace: namespace, Name: name})
			}
		}
	}
	return reading
}
