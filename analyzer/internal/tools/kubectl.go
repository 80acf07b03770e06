package tools

import (
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

const kubectlValued = "-n --namespace -l --selector -o --output -f --filename --for --timeout --field-selector -c --container " +
	"-p --patch --type --from-literal --from-file --from-env-file --from --cert --key --template --context --kubeconfig " +
	"--server -s --token --request-timeout --replicas --image --sort-by --grace-period"

// kubernetesTools are programs that work through the API.
func kubernetesTools() []entry {
	return []entry{
		{"kubectl oc", readKubectl},
		{"webhook-certgen kube-webhook-certgen", readCertgen},
	}
}

func permission(verb string, on Object) Want {
	on.Selector = ""
	return Want{Kind: model.ForPermission, Verb: verb, Object: on, Incidental: verb != "get" && verb != "list"}
}

func readVerb(target Object) string {
	if target.Name == "" {
		return "list"
	}
	return "get"
}

func readCertgen(_ Call, args []string) Reading {
	o := parse(args, "--secret-name --namespace --host --webhook-name")
	secret := Object{Resource: "secret", Namespace: o.value("--namespace"), Name: o.value("--secret-name")}
	read := permission("get", secret)
	read.Incidental = true
	if o.operand(0) == "create" {
		return Reading{Wants: []Want{read}, Gifts: []Gift{{Creates: secret}}}
	}
	return Reading{Wants: []Want{read, {Kind: model.ForObject, Object: secret}}}
}

// kubectl is one run of it.
type kubectl struct {
	options
	call    Call
	reading Reading
}

func readKubectl(call Call, args []string) Reading {
	k := kubectl{options: parse(args, kubectlValued), call: call}
	if k.has("--kubeconfig --context --server -s --token") || call.Env("KUBECONFIG") != "" {
		return Reading{} // another cluster, or another account
	}
	switch verb := k.operand(0); verb {
	case "wait":
		k.wait()
	case "rollout":
		k.rollout()
	case "get", "describe":
		k.get()
	case "create", "apply", "replace":
		k.create()
	case "delete":
		for _, target := range k.targets(1) {
			k.reading.want(permission("delete", target))
			k.reading.give(Gift{Deletes: target, Awaited: k.value("--wait") != "false" && !k.has("--timeout --force")})
		}
	case "scale":
		if replicas := k.value("--replicas"); replicas == "0" || !shell.Known(replicas) {
			for _, target := range k.targets(1) {
				k.reading.give(Gift{Stops: target})
			}
		}
	case "patch", "label", "annotate":
		if targets := k.targets(1); len(targets) > 0 {
			k.reading.want(permission("patch", targets[0]))
		}
	}
	return k.reading
}

// targets reads "job/a job/b", "job a b" or "job -l selector", from an operand on.
func (k *kubectl) targets(from int) []Object {
	base := Object{Namespace: k.value("-n --namespace"), Selector: k.value("-l --selector")}
	var found []Object
	for _, operand := range k.operands[min(from, len(k.operands)):] {
		target := base
		resource, name, slashed := strings.Cut(operand, "/")
		switch {
		case slashed:
			target.Resource, target.Name = resource, name
		case base.Resource == "":
			base.Resource = operand
			continue
		default:
			target.Name = operand
		}
		found = append(found, target)
	}
	if len(found) == 0 && base.Resource != "" {
		found = []Object{base}
	}
	if k.has("-A --all-namespaces") || strings.Contains(base.Resource, ",") {
		return nil
	}
	return found
}

// watch adds what wait and rollout status need. They get a named object and then list it;
// without the right to watch they complain, and still succeed.
func (k *kubectl) watch(kind model.WaitKind, target Object) {
	k.reading.Waits = true
	if target.Name != "" {
		k.reading.want(permission("get", target))
	}
	k.reading.want(permission("list", target), Want{Kind: kind, Object: target})
}

func (k *kubectl) wait() {
	until := strings.Join(k.all("--for"), " ")
	for _, target := range k.targets(1) {
		if !strings.HasPrefix(until, "delete") {
			k.watch(stateSought(target, until), target)
		} else if kind := ResourceNamed(target.Resource).Kind; kind == "" || oneOf(kind, "PersistentVolumeClaim CustomResourceDefinition Namespace") {
			k.reading.want(Want{Kind: model.ForDeletion, Object: target, Incidental: true}) // the other kinds go at once
		}
	}
}

func (k *kubectl) rollout() {
	if k.operand(1) == "status" && k.value("--watch") != "false" {
		for _, target := range k.targets(2) {
			k.watch(model.ForReadiness, target)
		}
	}
}

func (k *kubectl) get() {
	inspection := k.value("-o --output --template") + " " + k.call.filterText()
	for _, target := range k.targets(1) {
		read := permission(readVerb(target), target)
		read.Incidental = !k.call.Retried
		k.reading.want(read)
		if k.call.inspected() {
			k.reading.want(Want{Kind: stateSought(target, inspection), Object: target, Failure: shell.FindsNothing, Likely: k.has("--field-selector")})
		}
		if target.Name != "" && !k.has("--ignore-not-found") {
			k.reading.want(Want{Kind: model.ForObject, Object: target})
		}
	}
}

// stateSought tells from a condition, a JSONPath or a grep what state is waited for.
func stateSought(target Object, condition string) model.WaitKind {
	switch kind := ResourceNamed(target.Resource).Kind; {
	case kind == "Job" && mentions(condition, "complet succeeded 1/1"):
		return model.ForCompletion
	case kind == "Endpoints" && mentions(condition, ".addresses") && !mentions(condition, "notready"):
		return model.ForReadiness
	case kind == "" && mentions(condition, "condition=ready condition=available condition=synced"):
		return model.ForReadiness
	case oneOf(kind, "Pod Deployment StatefulSet DaemonSet ReplicaSet") && mentions(condition, "ready available succeeded 1/1 2/2"):
		return model.ForReadiness
	}
	return model.ForObject
}

func (k *kubectl) create() {
	namespace := k.value("-n --namespace")
	var made []Object
	if resource := k.operand(1); resource != "" {
		name := k.operand(2)
		if resource == "secret" || resource == "service" {
			name = k.operand(3)
		}
		made = append(made, Object{Resource: resource, Namespace: namespace, Name: name})
	}
	for _, path := range k.all("-f --filename") {
		manifests, _ := k.call.file(path)
		if path == "-" {
			manifests = k.call.Stdin
		}
		made = append(made, objectsIn(manifests, namespace)...)
	}
	for _, object := range made {
		k.reading.give(Gift{Creates: object})
		if !k.has("--dry-run") {
			k.reading.want(permission("create", Object{Resource: object.Resource, Namespace: object.Namespace}))
		}
	}
	if len(made) == 0 && !k.has("--dry-run") {
		k.reading.want(Want{Kind: model.ForPermission, Incidental: true})
	}
}

// objectsIn reads kinds and names line by line, since a here-document with unknown parts is often not YAML.
func objectsIn(manifests, namespace string) []Object {
	var found []Object
	for document := range strings.SplitSeq(manifests, "\n---") {
		fields := map[string]string{"namespace": namespace}
		indent, inMetadata := 0, false
		for line := range strings.Lines(document) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
			depth := len(line) - len(strings.TrimLeft(line, " "))
			switch {
			case key == "metadata" && fields["name"] == "":
				indent, inMetadata = depth, true
				continue
			case key != "" && depth <= indent:
				inMetadata = false
			}
			if key == "kind" && fields[key] == "" || inMetadata && (key == "name" && fields[key] == "" || key == "namespace") {
				fields[key] = strings.Trim(value, ` "'`)
			}
		}
		if fields["kind"] != "" && fields["name"] != "" {
			found = append(found, Object{Resource: fields["kind"], Namespace: fields["namespace"], Name: fields["name"]})
		}
	}
	return found
}
