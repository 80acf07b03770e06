package needs

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

type role int

const (
	initContainer role = iota
	nativeSidecar
	mainContainer
)

// container is a container with what it can see, and what was read from it.
type container struct {
	spec *corev1.Container
	plan *Plan
	role role
	path model.Path

	env map[string]string
	// envSites says where each variable is set.
	envSites map[string]model.Site
	openEnv  bool
	// linked holds the Services whose variables, which the kubelet sets, it reads.
	linked map[model.Ref]bool
	files  map[string]file
	// shared holds the mounts that other containers can write to.
	shared []corev1.VolumeMount
	// secrets holds the values that came from Secrets, which no message may repeat.
	secrets []string

	// steps are the needs and provisions of its command, in order.
	steps []Milestone
	// startup and readiness are what its probes and its server need in order to pass.
	startup, readiness []Milestone
	// exit is what likely keeps its pod from ending.
	exit  []Milestone
	calls []*shell.Call
	// opaque says that it runs a program which no entry covers.
	opaque, endless, stopsSidecars bool
	endlessEvidence                model.Evidence
	// seen is what the heuristics see of it.
	seen *guess.Container
}

func (c *container) who() string {
	noun := []string{initContainer: "init container", nativeSidecar: "sidecar", mainContainer: "container"}[c.role]
	return fmt.Sprintf("%s %q", noun, c.spec.Name)
}

func (c *container) at(keys ...string) model.Site {
	return model.Site{Object: c.plan.Object, Path: c.path.Key(keys...)}
}

func (c *container) local(kind, name string) model.Ref {
	return model.Ref{Kind: kind, Namespace: c.plan.Object.Namespace, Name: name}
}

// serves reports whether the container is meant to keep running.
func (c *container) serves() bool {
	return c.role == nativeSidecar || c.role == mainContainer && c.plan.LongLived
}

// probes returns those that decide whether the container is ready.
func (c *container) probes() []*corev1.Probe {
	return slices.DeleteFunc([]*corev1.Probe{c.spec.StartupProbe, c.spec.ReadinessProbe}, func(p *corev1.Probe) bool { return p == nil })
}

func (c *container) probeSite() model.Site {
	if c.spec.ReadinessProbe == nil {
		return c.at("startupProbe")
	}
	return c.at("readinessProbe")
}

// secret reports whether any of the names may have come out of a Secret, in whole or in part.
func (c *container) secret(names ...string) bool {
	const shortest = 4 // shorter values, such as "1", are in too many names by chance
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.ToLower(name)
		overlaps := slices.ContainsFunc(c.secrets, func(value string) bool {
			value = strings.ToLower(strings.TrimSpace(value))
			return strings.Contains(value, name) || len(value) >= shortest && strings.Contains(name, value)
		})
		return name != "" && overlaps && !c.spells(name)
	})
}

// spells reports whether a lower-case name stands in the container's own text, which is no secret.
func (c *container) spells(name string) bool {
	texts := slices.Concat(c.spec.Command, c.spec.Args)
	for _, variable := range c.spec.Env {
		texts = append(texts, variable.Value)
	}
	for _, mounted := range c.files {
		if !mounted.secret {
			texts = append(texts, mounted.content)
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), name) })
}
