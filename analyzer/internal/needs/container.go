package needs

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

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
	files    map[string]file
	// secrets holds the values that came from Secrets, which no message may repeat.
	secrets []string

	// steps are the needs and provisions of its command, in order.
	steps []Milestone
	// startup and readiness are what its probes and its server need in order to pass.
	startup, readiness []Milestone
	// opaque says that it runs a program which no table knows.
	opaque  bool
	endless bool
	// commands holds its command lines, one to a line.
	commands string
}

type file struct {
	content string
	site    model.Site
	secret  bool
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

func (c *container) readFile(name string) (string, bool) {
	mounted, ok := c.files[c.absolute(name)]
	if mounted.secret && !slices.Contains(c.secrets, mounted.content) {
		c.secrets = append(c.secrets, mounted.content)
	}
	return mounted.content, ok
}

// absolute finds a mounted file. The image's working folder and PATH are unknown, so a relative
// name stands for the one file that it could mean.
func (c *container) absolute(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	ending := path.Join("/", name)
	var candidates []string
	for mounted := range c.files {
		onPath := strings.HasSuffix(mounted, "bin"+ending)
		if onPath || strings.HasSuffix(mounted, ending) && c.spec.WorkingDir == "" && strings.ContainsAny(name, "./") {
			candidates = append(candidates, mounted)
		}
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return path.Join("/", c.spec.WorkingDir, name)
}

func (c *container) variables() []string { return slices.Sorted(maps.Keys(c.env)) }

func (r *Release) readEnv(c *container) {
	c.env, c.envSites = map[string]string{}, map[string]model.Site{}
	for i, from := range c.spec.EnvFrom {
		ref, _ := envFromRef(c, from)
		data, object := r.data(ref)
		c.openEnv = c.openEnv || object == nil
		for key, value := range data {
			c.env[from.Prefix+key], c.envSites[from.Prefix+key] = value, c.at("envFrom", fmt.Sprint(i))
			if ref.Kind == "Secret" {
				c.secrets = append(c.secrets, value)
			}
		}
	}
	for i, variable := range c.spec.Env {
		value := c.expand(variable.Value)
		if variable.ValueFrom != nil {
			value = r.valueFrom(c, variable.ValueFrom)
		}
		c.env[variable.Name], c.envSites[variable.Name] = value, c.at("env", fmt.Sprint(i))
	}
}

func (r *Release) valueFrom(c *container, from *corev1.EnvVarSource) string {
	if from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace" {
		return c.plan.Object.Namespace
	}
	ref, key, _ := keyRef(c, from)
	data, _ := r.data(ref)
	value, ok := data[key]
	if !ok {
		return shell.Unknown
	}
	if ref.Kind == "Secret" {
		c.secrets = append(c.secrets, value)
	}
	return value
}

// expand replaces $(VAR) as the kubelet does: an unknown name stays, and $$ is a dollar sign.
func (c *container) expand(text string) string {
	const longest = 1 << 18
	var out strings.Builder
	for out.Len() < longest {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name, rest, closed := strings.Cut(strings.TrimPrefix(after, "("), ")")
		if value, ok := c.env[name]; ok && closed && strings.HasPrefix(after, "(") {
			out.WriteString(value)
			text = rest
		} else {
			out.WriteByte('$')
			text = strings.TrimPrefix(after, "$")
		}
	}
	return shell.Unknown
}

func (c *container) expandAll(texts []string) []string {
	expanded := make([]string, len(texts))
	for i, text := range texts {
		expanded[i] = c.expand(text)
	}
	return expanded
}

func (r *Release) readMounts(c *container, volumes []corev1.Volume) {
	c.files = map[string]file{}
	for _, mount := range c.spec.VolumeMounts {
		i := slices.IndexFunc(volumes, func(volume corev1.Volume) bool { return volume.Name == mount.Name })
		if i < 0 {
			continue
		}
		for _, source := range volumeSources(volumes[i]) {
			data, object := r.data(c.local(source.kind, source.name))
			for key, content := range data {
				name, projected := source.pathOf(key)
				if mount.SubPath != "" {
					name, projected = "", projected && name == mount.SubPath
				}
				if projected {
					c.files[path.Join(mount.MountPath, name)] = file{content, object.At("data", key), source.kind == "Secret"}
				}
			}
		}
	}
}
