package needs

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// need ties what a tool wants to the release's names. It returns nil if the target cannot be known.
func (cmd *command) need(want tools.Want) *Need {
	c, r := cmd.container, cmd.release
	need := &Need{Kind: want.Kind, Evidence: certainUnless(want.Likely), Explicit: true, Incidental: want.Incidental, Who: cmd.who}
	switch {
	case want.Kind == model.ForStore:
		if !shell.Known(want.Store.Name) {
			return nil
		}
		need.Store, need.Incidental = r.storeOf(c, want.Store, want.Host), true
		need.What = "waits for " + c.describe(want.Store)
		return need
	case want.Kind == model.ForPermission:
		return r.permissionNeed(c, need, want)
	case c.plan.aliases(want.Host):
		return nil
	case want.Host != "":
		r.resolveHost(need, want.Host, c.plan.Object.Namespace)
	case !r.resolveObject(need, want.Object, c.plan.Object.Namespace):
		return nil
	}
	// No finding may repeat a name that only a Secret holds.
	if r.Find(need.Target) == nil && c.secret(need.Target.Name, want.Object.Resource, want.Object.Selector) {
		return nil
	}
	need.What = need.describe(!c.secret(need.Pod))
	return need
}

func (n *Need) describe(withPod bool) string {
	target := n.Target.String()
	if n.Selector != nil {
		target = fmt.Sprintf("%ss labelled %q", n.Target.Kind, n.Selector)
	}
	if n.Pod != "" && withPod {
		target = fmt.Sprintf("pod %s of %s", n.Pod, target)
	}
	return "waits for " + target + map[model.WaitKind]string{
		model.ForObject: " to exist", model.ForName: " to resolve", model.ForAnswer: " to answer",
		model.ForReadiness: " to be ready", model.ForCompletion: " to complete", model.ForDeletion: " to be gone",
	}[n.Kind]
}

// resolveHost reads a DNS name as [pod.]service[.namespace[.svc[.domain]]]. A name from outside
// the cluster ends up as a Service in some other namespace, which nothing in the release provides.
func (r *Release) resolveHost(need *Need, host, namespace string) {
	name, domain, qualified := strings.Cut(host+".", ".svc.")
	parts := strings.Split(strings.TrimSuffix(name, "."), ".")
	service := func(name, namespace string) model.Ref {
		return model.Ref{Kind: "Service", Namespace: namespace, Name: name}
	}
	switch {
	case len(parts) == 1:
		need.Target = service(parts[0], namespace)
	case len(parts) == 2 && !qualified && r.Find(service(parts[0], parts[1])) == nil && r.Find(service(parts[1], namespace)) != nil:
		need.Pod, need.Target = parts[0], service(parts[1], namespace)
	case len(parts) == 2:
		need.Target = service(parts[0], parts[1])
	case len(parts) == 3:
		need.Pod, need.Target, need.InHostsFile = parts[0], service(parts[1], parts[2]), domain != ""
	default:
		need.Target = service(host, "elsewhere.")
	}
}

func (r *Release) resolveObject(need *Need, object tools.Object, namespace string) bool {
	if !shell.Known(object.Resource + object.Name + object.Selector) {
		return false
	}
	if object.Namespace != "" && shell.Known(object.Namespace) {
		namespace = object.Namespace
	}
	resource := tools.ResourceNamed(object.Resource)
	need.Target = model.Ref{Kind: resource.Kind, Namespace: namespace, Name: object.Name}
	switch {
	case resource.ClusterWide:
		need.Target.Namespace = ""
	case resource.Kind == "Endpoints":
		need.Target.Kind = "Service"
	case resource.Kind == "":
		need.Target.Kind = object.Resource
		if kind, ok := r.kindNamed(resource); ok {
			need.Target.Kind, need.Group = kind.Kind, kind.Group
		}
	}
	if object.Name != "" {
		return true
	}
	selector, err := labels.Parse(object.Selector)
	need.Selector = selector
	return err == nil
}

func (cmd *command) provision(gift tools.Gift, at model.Site) *Provision {
	c, r := cmd.container, cmd.release
	provision := &Provision{Evidence: certainUnless(gift.Likely), At: at}
	var target Need
	switch {
	case gift.Deletes.Resource != "":
		if !r.resolveObject(&target, gift.Deletes, c.plan.Object.Namespace) || c.secret(gift.Deletes.Name, gift.Deletes.Selector) {
			return nil
		}
		target.Who = cmd.who
		provision.Deletes, provision.Awaited = &target, gift.Awaited
	case gift.Stops.Resource != "":
		if !shell.Known(gift.Stops.Name + gift.Stops.Selector) {
			gift.Stops.Name, gift.Stops.Selector = "", ""
		}
		if !r.resolveObject(&target, gift.Stops, c.plan.Object.Namespace) {
			// It may stop any workload.
			target = Need{Selector: labels.Everything()}
		}
		provision.Stops = &target
	case gift.Creates.Resource != "":
		if !shell.Known(gift.Creates.Name) {
			gift.Creates.Name, provision.Evidence = "", model.Possible
		}
		if !r.resolveObject(&target, gift.Creates, c.plan.Object.Namespace) {
			return nil
		}
		provision.Creates, provision.What = target.Target, "creates "+target.Target.String()
		if c.secret(gift.Creates.Resource, gift.Creates.Name) {
			provision.What = "creates it"
		}
	default:
		provision.Store = r.storeOf(c, gift.Store, gift.Host)
		provision.What = "sets up " + c.describe(gift.Store)
	}
	return provision
}

// describe names a store, unless the name came out of a Secret.
func (c *container) describe(store tools.Store) string {
	switch {
	case store.Kind == tools.Schema && store.Name == "":
		return "the database schema"
	case store.Kind == tools.Schema || store.Kind == tools.Cluster:
		return "the " + store.Name + " " + store.Kind
	case c.secret(strings.TrimPrefix(store.Name, "/")) || !shell.Known(store.Name):
		return "its " + store.Kind
	}
	return fmt.Sprintf("%s %q", store.Kind, store.Name)
}
