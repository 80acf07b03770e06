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
	// mentionedPlace matches a clause of a gap or a notice that is a file and a line, with the colon after it.
	mentionedPlace = regexp.MustCompile(`([^\s:;][^:;\n]*):([1-9]\d{0,8}):`)
)

// queryToPath undoes what only a query may have in place of a space and a slash.
var queryToPath = strings.NewReplacer("+", "%20", "%2F", "/")

// Files lists the files that the report may link to.
func (r Report) Files() []string {
	files := r.mentionedFiles()
	for _, chart := range r.Charts {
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

// mentionedFiles returns the files of the charts that their gaps and notices name with a line.
func (r Report) mentionedFiles() map[string]bool {
	files := map[string]bool{}
	for _, chart := range r.Charts {
		for _, text := range append([]string{chart.Error}, chart.Notices...) {
			for _, parts := range mentionedPlace.FindAllStringSubmatch(text, -1) {
				inChart, inside := strings.CutPrefix(parts[1], strings.TrimPrefix(chart.Path+"/", "./"))
				// A subchart may come from an archive, whose files no code host shows.
				if inside && !strings.HasPrefix(inChart, "charts/") && !isArchive(chart.Path) {
					files[parts[1]] = true
				}
			}
		}
	}
	return files
}

func isArchive(file string) bool { return path.Ext(file) == ".tgz" || path.Ext(file) == ".gz" }

// linker turns locations into links. It trusts nothing in a report but that a path is one.
type linker struct {
	site Site
	// commits holds the files that are not shown at the site's head. Those that are shown nowhere have "".
	commits   map[string]string
	mentioned map[string]bool
}

func (r Report) linker() linker {
	commits := map[string]string{stdinPath: ""}
	for _, file := range r.Checkout.Merged {
		commits[file] = r.Checkout.MergeCommit
	}
	for _, file := range r.Checkout.Uncommitted {
		commits[file] = ""
	}
	return linker{r.Site, commits, r.mentionedFiles()}
}

// place spells a location as a link, where the code host has the file.
func (l linker) place(location model.Location) string {
	outer := model.Location{File: location.File, Line: location.Line}
	if isArchive(outer.File) {
		outer.Line = 0
	}
	spelt := markdownLink(briefCode(place(outer, "")), l.address(outer))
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

// step is place for a step of a finding that lies at main. A link needs no folder, since it leads there.
func (l linker) step(location, main model.Location, dir string) string {
	address := l.address(location)
	switch {
	case location.Packaged != "" && location.File == main.File && location.Line == main.Line:
		return briefCode(location.Packaged)
	case address == "":
		return briefCode(place(location, dir))
	case location.Packaged != "" || location.Source != "":
		return l.place(location)
	}
	return markdownLink(briefCode(place(location, path.Dir(location.File))), address)
}

// text is MarkdownText for a gap or a notice, with a link for each line of a chart that it names.
func (l linker) text(text string) string {
	var parts []string
	done := 0
	for _, match := range mentionedPlace.FindAllStringSubmatchIndex(text, -1) {
		file := text[match[2]:match[3]]
		if !l.mentioned[file] {
			continue
		}
		line, _ := strconv.Atoi(text[match[4]:match[5]])
		parts = append(parts, MarkdownText(text[done:match[0]]), l.place(model.Location{File: file, Line: line})+":")
		done = match[1]
	}
	return strings.TrimSpace(strings.Join(append(parts, MarkdownText(text[done:])), " "))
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
	// Unlike PathEscape, QueryEscape leaves no character that has a meaning in Markdown.
	file := queryToPath.Replace(url.QueryEscape(location.File))
	return l.site.Files + "/" + commit + "/" + file + when(location.Line > 0, "#L"+strconv.Itoa(location.Line))
}

// markdownLink leaves a label as it is if there is no address to lead to.
func markdownLink(label, address string) string {
	if !webAddress.MatchString(address) {
		return label
	}
	return "[" + label + "](" + address + ")"
}
