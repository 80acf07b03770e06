package tools

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Server is a long-lived container, as far as its readiness is concerned.
type Server struct {
	Image string
	Env   func(name string) string
	Calls []*shell.Call
	// Files holds the content of its mounted files, and Probes the paths and the scripts of its probes.
	Files, Probes []string
}

type server struct {
	*catalog.Server
	evidence model.Evidence
}

// ReadServer returns what each entry that fits says: what the server needs in order to be ready,
// and what it sets up by itself.
func (t *Table) ReadServer(s Server) []Reading {
	fileWords := sync.OnceValue(func() []string { return wordsOf(s.Files) })
	var readings []Reading
	for _, entry := range t.servers {
		runs := func(call *shell.Call) bool {
			return slices.ContainsFunc(entry.Commands,
				func(pattern string) bool { return matches(pattern, path.Base(call.Argv[0])) })
		}
		call := slices.IndexFunc(s.Calls, runs)
		if call < 0 && !NamesImage(entry.Images, s.Image) {
			continue
		}
		u := &use{
			product: entry.Name,
			Behavior: catalog.Behavior{
				Host:     entry.Host,
				Resolves: entry.Resolves,
				Needs:    entry.Needs,
				Provides: entry.Provides,
			},
		}
		var args []string
		for i, c := range s.Calls {
			if call < 0 || runs(c) {
				args = append(args, c.Argv[1:]...)
				call = min(call, i)
			}
		}
		u.view = view{Line: argv.Parse(withoutSetNames(args), slices.Concat(entry.Options, optionsIn(u.Behavior))...), env: s.Env}
		if len(entry.When)+len(entry.Unless) > 0 {
			u.words = fileWords()
		}
		probe := view{env: s.Env, words: wordsOf(s.Probes)}
		if !u.fits(entry.Condition) || probe.says(entry.Unless) {
			continue
		}
		u.Entry = &entry.Entry
		u.Evidence = entry.evidence
		if entry.Likely {
			u.Evidence = model.Indicated
		}
		u.readBehavior()
		if len(entry.Probe) > 0 && !probe.says(entry.Probe) {
			u.Reading.Needs = nil
		}
		readings = append(readings, u.Reading)
	}
	return readings
}

// seedList matches a list of hosts that follows the name of their replica set, as in "set/a:27017,b:27017".
var seedList = regexp.MustCompile(`^(--[\w-]+=)?[\w-]+/([\w.-]+:\d+(?:,[\w.:-]+)*)$`)

func withoutSetNames(args []string) []string {
	plain := make([]string, len(args))
	for i, arg := range args {
		plain[i] = seedList.ReplaceAllString(arg, "$1$2")
	}
	return plain
}

// IsProduct reports whether a schema of this name is that of a known server, and so of no other application.
func (t *Table) IsProduct(name string) bool {
	return name != "" && slices.ContainsFunc(t.servers, func(entry server) bool { return entry.Name == name })
}

// wordsOf splits texts into words, and gives key=value both whole and in its parts.
func wordsOf(texts []string) []string {
	var words []string
	for _, text := range texts {
		isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`:,;?&|(){}[]", r) }
		for word := range strings.FieldsFuncSeq(text, isSeparator) {
			words = append(words, word)
			if strings.Contains(word, "=") {
				words = append(words, strings.Split(word, "=")...)
			}
		}
	}
	return words
}
