package view

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/guess"
	"github.com/waitlint/waitlint/analyzer/internal/kube"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

// NamedServers returns the servers of the release whose names a Job's settings have. The Job may call them in a
// way that the analysis cannot follow, so that it would hang before them, though the simulation passes.
func (v *View) NamedServers(job *model.Object) []*model.Object {
	mayBeAddress := func(t Text) bool { return !holdsName(t, v.ReleaseOf(job).Hints()) }
	settings := joinSettings(append(lists.Filter(v.Dependencies(job), IsPassive), job), mayBeAddress)
	return lists.Filter(v.ReleaseOf(job).Objects, func(server *model.Object) bool {
		switch server.Kind {
		case "Service":
			variable := strings.ToUpper(strings.ReplaceAll(server.Name, "-", "_")) + "_SERVICE_"
			// A Job that makes certificates names the Services that they are for.
			return (HasName(settings, server.Name) || strings.Contains(settings, variable)) && !IsHook(server) &&
				!v.supplies(job, v.Backends(server))
		case "StatefulSet":
			return HasName(settings, server.Name+"-0") && !IsHook(server)
		}
		// An operator names what it makes after its custom resource.
		return guess.IsOperated(server) && strings.Contains(settings, server.Name) && !IsHook(server)
	})
}

// holdsName reports whether a setting names a user or a database, or labels telemetry. It often has the
// application's name, which the application's Service has too.
func holdsName(t Text, hints *catalog.Hints) bool {
	return slices.ContainsFunc(hints.NameSettings, func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.ToLower(t.Label)) // a malformed pattern matches nothing
		return matches
	})
}

// supplies reports whether a Job creates an object that one of the workloads needs.
func (v *View) supplies(job *model.Object, workloads []*model.Object) bool {
	return slices.ContainsFunc(v.Provisions(job), func(p *needs.Provision) bool { return p.Creates.Kind != "" }) &&
		slices.ContainsFunc(workloads, func(workload *model.Object) bool {
			return v.Contains(v.Dependencies(workload), job)
		})
}

// SettingsOf returns all the texts through which objects can name a server.
func SettingsOf(objects []*model.Object) string {
	return joinSettings(objects, func(Text) bool { return true })
}

func joinSettings(objects []*model.Object, counts func(Text) bool) string {
	var values []string
	for _, object := range objects {
		for _, t := range lists.Filter(Texts(object), counts) {
			values = append(values, t.Value)
		}
		if data, _ := kube.Data(object); object.Kind == "Secret" {
			values = slices.AppendSeq(values, maps.Values(data))
		}
	}
	return strings.Join(values, "\n")
}

// Backends returns the workloads behind a Service, or the object itself if it is none.
func (v *View) Backends(server *model.Object) []*model.Object {
	if server.Kind != "Service" {
		return []*model.Object{server}
	}
	selector, selects := kube.ServiceSelector(server)
	return lists.Filter(v.ReleaseOf(server).Objects, func(object *model.Object) bool {
		return selects && v.HasPods(object) && !RunsOnce(object) && selector.Matches(kube.PodLabels(object))
	})
}

// Servers returns the regular objects that have to run for a Job to do its work: those that it is seen to
// wait for, and the stores that it names. An application that it merely names is more likely its client.
func (v *View) Servers(job *model.Object) []*model.Object {
	servers := lists.Filter(v.Needed([]*model.Object{job}, AnyObject), func(o *model.Object) bool {
		return !IsHook(o) && (o.Kind == "Service" || v.IsWorkload(o))
	})
	return v.Join(servers, lists.Filter(v.NamedServers(job), func(server *model.Object) bool {
		return lists.All(v.Backends(server), func(backend *model.Object) bool {
			return v.mayBeStore(backend) && !SharesImage(backend, job)
		})
	})...)
}

func (v *View) mayBeStore(workload *model.Object) bool {
	pod, _ := workload.Pod()
	return pod == nil || len(ClaimsOf(workload)) > 0 || IsStore(workload)
}

// IsStore reports whether a workload looks like a database or a broker.
func IsStore(workload *model.Object) bool {
	pod, _ := workload.Pod()
	if pod == nil || workload.Kind == "StatefulSet" {
		return pod != nil
	}
	// The ports of PostgreSQL, MySQL, SQL Server, MongoDB, Redis, Cassandra, Elasticsearch and RabbitMQ.
	storePorts := []int32{5432, 3306, 1433, 27017, 6379, 9042, 9200, 5672}
	return slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Ports, func(port corev1.ContainerPort) bool {
			return slices.Contains(storePorts, port.ContainerPort)
		})
	})
}

// ComesTooLate says what a hook would lack, or might, if it ran before the regular objects of an install.
func (v *View) ComesTooLate(hooks []*model.Object) string {
	for _, hook := range hooks {
		regular := lists.Filter(v.Needed([]*model.Object{hook}, AnyObject), func(o *model.Object) bool {
			return !IsHook(o)
		})
		isService := func(o *model.Object) bool { return o.Kind == "Service" }
		if servers := lists.Filter(regular, isService); len(servers) > 0 {
			regular = servers
		}
		if len(regular) > 0 {
			return fmt.Sprintf("%s needs %s, which does not exist before the pre-install hooks have run", v.List(hook),
				regular[0])
		}
		if named := v.NamedServers(hook); len(named) > 0 && RunsOnce(hook) {
			return fmt.Sprintf("%s names %s, which does not exist before the pre-install hooks have run", v.List(hook),
				named[0])
		}
	}
	return ""
}

// Dependents returns the workloads for which a Job does its work: those that share an image, a volume or
// settings with it, or wait for it. Failing these, they are all of its own chart, but for its servers.
func (v *View) Dependents(job *model.Object) []*model.Object {
	if found, known := v.gated[job]; known {
		return found
	}
	var servers []*model.Object
	for _, server := range v.Servers(job) {
		servers = append(servers, v.Backends(server)...)
	}
	sameChart := func(o *model.Object) bool { return v.SameChart(o, job) }
	workloads := lists.Filter(v.ReleaseOf(job).Objects, func(o *model.Object) bool {
		return v.IsWorkload(o) && !v.Contains(servers, o)
	})
	own := v.Dependencies(job)
	found := lists.Filter(workloads, func(workload *model.Object) bool {
		return SharesImage(workload, job) || v.Contains(v.Dependencies(workload), job) ||
			sameChart(workload) && slices.ContainsFunc(v.Dependencies(workload), func(o *model.Object) bool {
				return v.Contains(own, o)
			})
	})
	if len(found) == 0 {
		found = lists.Filter(workloads, sameChart)
	}
	v.gated[job] = found
	return found
}

// SameChart reports whether two objects are from one chart or subchart.
func (v *View) SameChart(a, b *model.Object) bool {
	return slices.Equal(v.Editable().Subchart(a), v.Editable().Subchart(b))
}

// DoesWorkOf reports whether an object has all of a Job's provisions, or else runs all of its commands.
func (v *View) DoesWorkOf(object *model.Object, jobs *View, job *model.Object) bool {
	own := v.Provisions(object)
	wanted := jobs.Provisions(job)
	if len(wanted) > 0 && lists.All(wanted, func(w *needs.Provision) bool {
		return slices.ContainsFunc(own, func(p *needs.Provision) bool {
			return p.Key() == w.Key() && p.Evidence >= w.Evidence
		})
	}) {
		return true
	}
	pod, _ := object.Pod()
	jobPod, _ := job.Pod()
	return pod != nil && lists.All(jobPod.Spec.Containers, func(w corev1.Container) bool {
		return slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers),
			func(c corev1.Container) bool {
				return c.Image == w.Image &&
					slices.Equal(slices.Concat(c.Command, c.Args), slices.Concat(w.Command, w.Args))
			})
	})
}
