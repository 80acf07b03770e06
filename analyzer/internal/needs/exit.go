package needs

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/waitlint/waitlint/analyzer/model"
)

// exitNeeds returns a need that is never met for a run-once pod that cannot end.
func (p *Plan) exitNeeds() []Milestone {
	template, path := p.Object.Pod()
	if p.LongLived || ptr.Deref(template.Spec.ShareProcessNamespace, false) || p.stopsItsSidecars() {
		return nil
	}
	never := func(who, what string, evidence model.Evidence, at model.Site) []Milestone {
		return []Milestone{{Need: &Need{Kind: model.ForExit, Evidence: evidence, Who: who, What: what, At: at}}}
	}
	for _, c := range p.containers {
		switch {
		case c.role != mainContainer || c.spec.LivenessProbe != nil:
		case c.endless:
			return never(c.who(), "runs until it is stopped, and nothing stops it", model.Proved, c.at("name"))
		case len(template.Spec.Containers) > 1 && c.opaque && c.spec.ReadinessProbe != nil && len(c.spec.Ports) > 0:
			return never(c.who(), "looks like a server, and nothing stops it", model.Indicated, c.at("name"))
		}
	}
	for _, injector := range injectors() {
		asked := template.Annotations[injector.key] == injector.on || template.Labels[injector.key] == injector.on
		if asked && template.Annotations[injector.unless] != "true" {
			site := model.Site{Object: p.Object, Path: path.Key("metadata"), Text: injector.key}
			return never("pod", "asks for an injected sidecar, which never exits unless it is a native one", model.Indicated, site)
		}
	}
	return nil
}

// injector is an admission controller that adds a container to pods with a label or an annotation.
type injector struct {
	key, on string
	// unless is the annotation with which that container lets the pod end.
	unless string
}

func injectors() []injector {
	return []injector{
		{"sidecar.istio.io/inject", "true", "sidecar.istio.io/nativeSidecar"},
		{"linkerd.io/inject", "enabled", "config.alpha.linkerd.io/proxy-enable-native-sidecar"},
		{"dapr.io/enabled", "true", "dapr.io/enable-native-sidecar"},
		{"vault.hashicorp.com/agent-inject", "true", "vault.hashicorp.com/agent-pre-populate-only"},
	}
}

func (p *Plan) stopsItsSidecars() bool {
	return slices.ContainsFunc(p.containers, func(c *container) bool {
		text := strings.ToLower(strings.Join(slices.Concat(c.spec.Command, c.spec.Args, c.variables(), []string{c.commands}), " "))
		return containsAny(text, "quit", "kill", "shutdown", "scuttle", "linkerd-await") ||
			c.endless && strings.Contains(text, "timeout ")
	})
}
