package remedy

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/model"
)

// probeByNumber gives a container's probes the number of a port that they name, and that a neighbour declares. The
// kubelet looks a name up only in the probe's own container, though the pod's containers share their ports.
func (f *Fault) probeByNumber(wait model.Wait) []*Proposal {
	c, ok := view.ContainerAt(wait.At)
	if !ok {
		return nil
	}
	p := f.propose("give the probes of container %q of %s the number of their port", c.Name, c.Site.Object)
	changes := 0
	for _, port := range namedProbePorts(c) {
		if slices.ContainsFunc(c.Ports, func(own corev1.ContainerPort) bool { return own.Name == port.name }) {
			continue
		}
		declared := declarations(c.Site.Object, port.name)
		if len(declared) != 1 {
			return nil
		}
		number, spelt := p.Expression(declared[0])
		if !spelt {
			p.Refuse("the number of the port %q cannot be written in a probe", port.name)
		}
		p.Respell(port.site, port.name, number)
		changes++
	}
	if changes == 0 {
		return nil
	}
	return p.Only()
}

// namedProbePorts returns the ports that a container's probes give by name.
func namedProbePorts(c view.Container) []reference {
	var found []reference
	add := func(field string, probe *corev1.Probe) {
		if probe == nil {
			return
		}
		if get := probe.HTTPGet; get != nil && get.Port.StrVal != "" {
			found = append(found, reference{site: c.Site.Key(field, "httpGet", "port"), name: get.Port.StrVal})
		}
		if socket := probe.TCPSocket; socket != nil && socket.Port.StrVal != "" {
			found = append(found, reference{site: c.Site.Key(field, "tcpSocket", "port"), name: socket.Port.StrVal})
		}
	}
	add("startupProbe", c.StartupProbe)
	add("readinessProbe", c.ReadinessProbe)
	add("livenessProbe", c.LivenessProbe)
	return found
}

// declarations returns the numbers of the ports that an object's containers declare under a name.
func declarations(object *model.Object, name string) []model.Site {
	var sites []model.Site
	for _, c := range view.Containers(object) {
		for i, port := range c.Ports {
			if port.Name == name {
				sites = append(sites, c.Site.Key("ports", strconv.Itoa(i), "containerPort"))
			}
		}
	}
	return sites
}
