package render

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/model"
)

// MissingError says that enabled dependencies are absent.
type MissingError struct {
	// Names lists them all, and the message describes the first.
	Names []string
	first load.Dependency
	// downloadable says that each of them names a chart repository.
	downloadable bool
}

// Unwrap gives the gap its cause, where a download would close it.
func (e *MissingError) Unwrap() error {
	if !e.downloadable {
		return nil
	}
	return model.NotFetched.Gap("%s", e.Error())
}

func (e *MissingError) Error() string {
	var others string
	if len(e.Names) > 1 {
		others = fmt.Sprintf("; also missing: %.400s", strings.Join(e.Names[1:], ", "))
	}
	remedy := "pass --fetch, or run"
	if !e.first.Remote {
		remedy = "run"
	}
	return oneLine(fmt.Sprintf("%s%s; %s `helm dependency build %s`", absence(e.first), others, remedy,
		e.first.Folder()))
}

func absence(dependency load.Dependency) string {
	text := fmt.Sprintf("%s: the dependency %.200s is not in charts/", dependency.Place(),
		dependency.Name+" "+dependency.Version)
	if dependency.Cause != nil {
		text += fmt.Sprintf(" (%.600s)", dependency.Cause)
	}
	return text
}

// checkDependencies runs after Helm has dropped the entries that are disabled.
func (r *Renderer) checkDependencies() error {
	for _, c := range charts(r.tree.Root) {
		for _, entry := range c.Metadata.Dependencies {
			dependency := r.tree.Dependency(entry)
			if dependency.Downloaded != "" {
				r.downloads = lists.AppendNew(r.downloads, dependency.Name+" "+dependency.Downloaded)
			}
			switch {
			case dependency.StandIn != "" && dependency.DownloadFailed:
				r.gaps = lists.AppendNew(r.gaps, model.MissingDependency.Gap(
					"the dependency %s was not downloaded (%.600v), so %s was used instead",
					dependency.Name, dependency.Cause, dependency.StandIn))
			case dependency.StandIn != "":
				r.notice("the dependency %s is not in charts/, so %s was used instead",
					dependency.Name, dependency.StandIn)
			case dependency.Missing && !dependency.Required:
				r.notice("%s; Helm renders the subchart without it", absence(dependency))
			case dependency.Missing && dependency.DownloadFailed:
				return model.FailedDownload.Gap("%s", oneLine(absence(dependency)))
			case dependency.Missing:
				r.missing = append(r.missing, dependency)
			}
		}
	}
	return nil
}

func (r *Renderer) checkMissing() error {
	if len(r.missing) > 0 && !r.chart.AllowsMissingDeps() {
		hasLocal := slices.ContainsFunc(r.missing, func(dependency load.Dependency) bool { return !dependency.Remote })
		return &MissingError{Names: r.Missing(), first: r.missing[0], downloadable: !hasLocal}
	}
	return nil
}

// Missing lists the enabled dependencies that are absent, where the chart was loaded to allow that.
func (r *Renderer) Missing() []string {
	var names []string
	for _, dependency := range r.missing {
		names = lists.AppendNew(names, dependency.Name)
	}
	return names
}

// MissingEntries returns the entries of those dependencies.
func (r *Renderer) MissingEntries() []load.Dependency { return r.missing }

// MayBlameMissing reports whether a missing dependency can be the cause of a failure to render. That takes
// a named template which nothing defines, or a template that reads the values which the dependency would bring.
func (r *Renderer) MayBlameMissing(err error) bool {
	failure, inTemplate := errors.AsType[*TemplateError](err)
	if len(r.missing) == 0 || inTemplate && failure.Kind == SyntaxError {
		return false
	}
	if inTemplate && failure.Kind == UndefinedTemplate {
		return true
	}
	keys := []string{"global", "Subcharts"}
	for _, dependency := range r.missing {
		if dependency.ImportsValues {
			return true
		}
		keys = append(keys, regexp.QuoteMeta(dependency.ValuesKey))
	}
	reads := regexp.MustCompile(`[."](` + strings.Join(keys, "|") + `)\b`)
	return slices.ContainsFunc(r.templates.list, func(t *Template) bool { return reads.Match(t.File.Data) })
}

// Downloads names the enabled dependencies that come from their repositories, each with its version.
func (r *Renderer) Downloads() []string { return r.downloads }
