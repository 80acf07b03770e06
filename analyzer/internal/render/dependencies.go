package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/load"
)

// MissingError says that enabled dependencies are absent.
type MissingError struct {
	// Names lists them all, and the message describes the first.
	Names []string
	first load.Dependency
}

func (e *MissingError) Error() string {
	var others string
	if len(e.Names) > 1 {
		others = fmt.Sprintf(", like %.400s", strings.Join(e.Names[1:], ", "))
	}
	remedy := "pass --fetch, or run"
	if e.first.Unfetchable {
		remedy = "run"
	}
	return oneLine(fmt.Sprintf("%s%s; %s `helm dependency build %s`", absence(e.first), others, remedy, e.first.Folder()))
}

func absence(dependency load.Dependency) string {
	text := fmt.Sprintf("%s: the dependency %.200s is not in charts/", dependency.Place(), dependency.Name+" "+dependency.Version)
	if dependency.Cause != nil {
		text += fmt.Sprintf(" (%.600s)", dependency.Cause)
	}
	return text
}

// checkDependencies runs after Helm has dropped the entries that are disabled.
func (r *Renderer) checkDependencies() error {
	var missing []load.Dependency
	for _, c := range charts(r.tree.Root) {
		for _, entry := range c.Metadata.Dependencies {
			switch dependency := r.tree.Dependency(entry); {
			case dependency.StandIn != "":
				r.notice("the dependency %s is not in charts/, so %s stands in", dependency.Name, dependency.StandIn)
			case dependency.Missing && !dependency.Required:
				r.notice("%s; Helm renders the subchart without it", absence(dependency))
			case dependency.Missing && !slices.Contains(r.missing, dependency.Name):
				r.missing = append(r.missing, dependency.Name)
				missing = append(missing, dependency)
			}
		}
	}
	if len(missing) > 0 && !r.chart.AllowsMissingDeps() {
		return &MissingError{Names: r.missing, first: missing[0]}
	}
	return nil
}
