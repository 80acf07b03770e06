package fix

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/needs"
	"github.com/waitlint/waitlint/analyzer/model"
)

// hiddenServer looks for a server of the release that a hook names, and may use in a way that
// the analysis cannot follow. As a pre-install hook it would then hang, though the simulation passes.
func (f *fault) hiddenServer(hooks []*model.Object) string {
	for _, hook := range filter(hooks, runsOnce) {
		// A Job that makes certificates names the Services that they are for.
		if slices.ContainsFunc(provisions(f.c, hook), func(p *needs.Provision) bool { return p.Creates.Kind != "" }) {
			continue
		}
		settings := settingsOf(append(filter(f.dependencies(hook), passive), hook))
		for _, server := range releaseOf(f.c, hook).Objects {
			if !isHook(server) && strings.Contains(settings, server.Name) && leadsTo(settings, server) {
				return fmt.Sprintf("%s names %s, which does not exist before the pre-install hooks have run", hook, server)
			}
		}
	}
	return ""
}

func settingsOf(objects []*model.Object) string {
	var values []string
	for _, object := range objects {
		for _, t := range texts(object) {
			values = append(values, t.value)
		}
		if secret, ok := object.API.(*corev1.Secret); ok {
			for _, value := range secret.Data {
				values = append(values, string(value))
			}
			for _, value := range secret.StringData {
				values = append(values, value)
			}
		}
	}
	return strings.Join(values, "\n")
}

// leadsTo reports whether a text has the name of a Service, or of one that an operator may make for a custom resource.
func leadsTo(text string, server *model.Object) bool {
	if server.Kind == "Service" {
		return wholeName(server.Name).MatchString(text)
	}
	custom := strings.Contains(server.Group, ".") && !strings.HasSuffix(server.Group, ".k8s.io")
	return custom && !regexp.MustCompile("Monitor|Rule|Route|Certificate|Issuer|Secret|Policy").MatchString(server.Kind)
}

func wholeName(name string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(name) + `($|[^\w-])`)
}
