package report

import (
	"io/fs"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// Site says where a code host shows the files that were checked.
type Site struct {
	// Files is the address that a commit and a path are appended to.
	Files string
	// Head is the commit under review. Merge is the one that CI has checked out, where that is another.
	Head, Merge string
}

// Checkout lists the files that the commit under review does not have as they were checked.
type Checkout struct {
	// Uncommitted files are in no commit of the code host in that form.
	Uncommitted []string `json:"uncommitted,omitempty"`
	// Merged files are so in MergeCommit, which CI made of the change and its base.
	MergeCommit string   `json:"mergeCommit,omitempty"`
	Merged      []string `json:"merged,omitempty"`
}

var (
	commitID = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)
	// webAddress has nothing that could end a link in Markdown.
	webAddress = regexp.MustCompile(`^https?://[\w.~:/%#+\[\]-]+$`)
	// leadingPlace is how the error of a template begins, after the folder of its chart.
	leadingPlace = regexp.MustCompile(`(?s)^([^:\n]+):([1-9]\d{0,8}): (.*)`)
)

// Files lists the files that the report may link to.
func (r Report) Files() []string {
	files := map[string]bool{}
	for _, chart := range r.Charts {
		if chart.Status != model.Checked {
			broken, _ := chart.placeOfError()
			files[broken.File] = true
		}
		if chart.Release != nil && (chart.Status != model.Checked || len(chart.Findings) > 0) {
			files[chart.Release.Location.File] = true
		}
		for _, finding := range chart.Findings {
			files[finding.Location.File] = true
			for _, step := range finding.Steps {
				files[step.Location.File] = true
			}
		}
		for _, ignored := range chart.IgnoredFindings {
			files[ignored.Location.File] = true
		}
	}
	delete(files, "")
	return slices.Sorted(maps.Keys(files))
}

// placeOfError parts the reason why a chart was not checked into the line of its own that it begins with, if any,
// and the rest.
func (c Chart) placeOfError() (model.Location, string) {
	parts := leadingPlace.FindStringSubmatch(c.Error)
	if parts == nil {
		return model.Location{}, c.Error
	}
	inChart, inside := strings.CutPrefix(parts[1], strings.TrimPrefix(c.Path+"/", "./"))
	// A subchart may come from an archive, whose files no code host shows.
	if !inside || strings.HasPrefix(inChart, "charts/") || isArchive(c.Path) {
		return model.Location{}, c.Error
	}
	line, _ := strconv.Atoi(parts[2])
	return model.Location{File: parts[1], Line: line}, parts[3]
}

func isArchive(file string) bool { return path.Ext(file) == ".tgz" || path.Ext(file) == ".gz" }

// linker turns locations into links. It trusts nothing in a report but that a path is one.
type linker struct {
	site Site
	// commits holds the files that are not shown at the site's head. Those that are shown nowhere have "".
	commits map[string]string
}

func (r Report) linker() linker {
	commits := map[string]string{stdinPath: ""}
	for _, file := range r.Checkout.Merged {
		commits[file] = r.Checkout.MergeCommit
	}
	for _, file := range r.Checkout.Uncommitted {
		commits[file] = ""
	}
	return linker{r.Site, commits}
}

// place spells a location, without the folder dir, as a link where the code host has the file.
func (l linker) place(location model.Location, dir string) string {
	outer := model.Location{File: location.File, Line: location.Line}
	if isArchive(outer.File) {
		outer.Line = 0
	}
	spelt := markdownLink(briefCode(place(outer, dir)), l.address(outer))
	switch {
	case location.Packaged != "" && isArchive(location.File):
		return briefCode(location.Packaged) + " in the archive " + spelt
	case location.Packaged != "":
		return briefCode(location.Packaged) + " in the dependency at " + spelt
	case location.Source != "":
		return spelt + ", from " + briefCode(location.Source)
	}
	return spelt
}

// address has the form that GitHub and GitLab share for a permanent link. It is empty for a file that they lack.
func (l linker) address(location model.Location) string {
	commit, isElsewhere := l.commits[location.File]
	if !isElsewhere {
		commit = l.site.Head
	}
	// That leaves out absolute paths, those that lead out of the repository, and the address of a remote chart.
	inRepository := fs.ValidPath(location.File) && len(location.File) <= maxBrief
	if !inRepository || !commitID.MatchString(commit) || !webAddress.MatchString(l.site.Files) {
		return ""
	}
	address := l.site.Files + "/" + commit
	for name := range strings.SplitSeq(location.File, "/") {
		// Unlike PathEscape, this leaves no character that has a meaning in Markdown.
		address += "/" + strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
	}
	return address + when(location.Line > 0, "#L"+strconv.Itoa(location.Line))
}

// markdownLink leaves a label as it is if there is no address to lead to.
func markdownLink(label, address string) string {
	if !webAddress.MatchString(address) {
		return label
	}
	return "[" + label + "](" + address + ")"
}
