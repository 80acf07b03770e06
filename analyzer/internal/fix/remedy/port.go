package remedy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/fix/view"
	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// rightPort has a wait dial the port that its Service has: the one that leads to the dialled port of the pods, or
// else the first.
func (f *Fault) rightPort(wait model.Wait) []*Proposal {
	release := f.ReleaseOf(wait.Waiter.Object)
	service := release.Find(wait.Target)
	if service == nil || service.Kind != "Service" {
		return nil
	}
	api, typed := service.API.(*corev1.Service)
	if !typed {
		return nil
	}
	p := f.propose("")
	for _, wrong := range f.Uses(release, wait.Target) {
		if wrong.Port() == 0 || len(release.Providers(wrong.Need)) > 0 {
			continue
		}
		index, isSure := meantPort(api, wrong.Port())
		if index < 0 {
			return nil
		}
		number := strconv.Itoa(int(api.Spec.Ports[index].Port))
		if !isSure {
			p.Ask("the wait is meant for port %s, the first of %s", number, service)
		}
		port := service.At("spec", "ports", strconv.Itoa(index), "port")
		spelling, portable := p.Expression(port)
		if !portable || !f.SameChart(service, wrong.By) {
			spelling = number
		}
		if spelling == number && p.IsConfigurable(port, number) {
			p.Catches = lists.AppendNew(p.Catches,
				fmt.Sprintf("the wait has %s as a number, and will not follow a value that changes the port of %s", number, service))
		}
		p.Title = fmt.Sprintf("make the wait connect to port %s of %s instead of %d", number, service, wrong.Port())
		f.respellPort(p, wrong, spelling)
		p.Catches = lists.AppendNew(p.Catches, f.otherUses(wrong)...)
	}
	p.Check = func(edited *view.View) string { return f.stillUnmet(wait, edited) }
	return p.Only()
}

// otherUses names the settings of a waiting pod, outside the waiting container, that have the same wrong address.
func (f *Fault) otherUses(wait view.Use) []string {
	host := wait.Target.Name
	port := strconv.Itoa(wait.Port())
	var uses []string
	for _, object := range append(lists.Filter(f.Dependencies(wait.By), view.IsPassive), wait.By) {
		texts := view.Texts(object)
		settings := map[string]string{}
		for _, t := range texts {
			settings[view.ContainerNamed(t.Site)] += t.Value + "\n"
		}
		for _, t := range texts {
			container := view.ContainerNamed(t.Site)
			if container == view.ContainerNamed(wait.At) || !view.HasName(t.Value, port) ||
				!view.HasName(settings[container], host) {
				continue
			}
			place := object.String()
			if container != "" {
				place = fmt.Sprintf("container %q of %s", container, object)
			}
			uses = append(uses, fmt.Sprintf("%s also has port %s of %s, which you have to correct too", place, port, host))
		}
	}
	return uses
}

// meantPort returns the index of the port that a wait for a wrong one was likely meant to dial, or -1.
func meantPort(service *corev1.Service, wrong int) (index int, isSure bool) {
	ports := service.Spec.Ports
	if len(ports) == 0 || slices.ContainsFunc(ports, func(port corev1.ServicePort) bool { return int(port.Port) == wrong }) {
		return -1, false
	}
	leadsThere := func(port corev1.ServicePort) bool { return port.TargetPort.IntValue() == wrong }
	if i := slices.IndexFunc(ports, leadsThere); i >= 0 {
		return i, true
	}
	return 0, len(ports) == 1
}

// respellPort changes the port where the waiting container spells it. One that names no port gets it after the host.
func (f *Fault) respellPort(p *Proposal, wait view.Use, spelling string) {
	wrong := strconv.Itoa(wait.Port())
	inContainer := func(site model.Site) bool { return view.ContainerNamed(site) == view.ContainerNamed(wait.At) }
	var ports []model.Site
	for _, t := range view.Texts(wait.By) {
		for line := range strings.Lines(t.Value) {
			if inContainer(t.Site) && view.HasName(line, wrong) {
				ports = append(ports, t.SiteOf(line, wrong))
			}
		}
	}
	for _, site := range ports {
		askIfConfigurable(p, site, wrong)
		p.Respell(site, wrong, spelling)
	}
	if len(ports) > 0 {
		return
	}
	for _, t := range view.Texts(wait.By) {
		for line := range strings.Lines(t.Value) {
			if host := hostIn(line, wait.Target.Name); host != "" && inContainer(t.Site) &&
				!strings.Contains(line, "echo ") {
				askIfConfigurable(p, t.SiteOf(line, host), host)
				p.Append(t.SiteOf(line, host), host, ":"+spelling)
			}
		}
	}
}

// hostIn returns the host name in a line that starts with a Service's name, or "".
func hostIn(line, service string) string {
	endsHost := func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'/=@;", r) }
	for _, word := range strings.FieldsFunc(line, endsHost) {
		if word == service || strings.HasPrefix(word, service+".") {
			return word
		}
	}
	return ""
}

// stillUnmet objects to an edit after which a wait can no longer be read, and so only seems to be met.
func (f *Fault) stillUnmet(wait model.Wait, edited *view.View) string {
	waiters := edited.Revisions(wait.Waiter.Object.Ref)
	if edited.Case.Values.Name != f.Case.Values.Name || len(waiters) == 0 {
		return ""
	}
	release := edited.ReleaseOf(waiters[0])
	for _, now := range edited.Uses(release, wait.Target) {
		if now.By == waiters[0] && now.Explicit && len(release.Providers(now.Need)) > 0 {
			return ""
		}
	}
	return fmt.Sprintf("waitlint could not confirm that %s would reach %s", wait.Waiter.Object, wait.Target)
}
