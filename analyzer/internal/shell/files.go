package shell

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
)

// workingFolder names the variable that holds the folder after a cd.
const workingFolder = "PWD"

// absolute leaves a name relative while the image's working folder holds.
func (s state) absolute(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	if folder := s.vars.text(workingFolder); folder != "" {
		return path.Join(folder, name)
	}
	if strings.Contains(name, "/") {
		return "./" + path.Clean(name)
	}
	return "./" + name
}

// file returns a file that is mounted, or that the script has written.
func (s *Script) file(at state, name string) (string, bool) {
	if written, ok := at.files.get(at.absolute(name)); ok {
		return written.text, true
	}
	if at.vars.text(workingFolder) != "" && strings.ContainsAny(name, "./") {
		name = at.absolute(name)
	}
	if name == "" || !Known(name) {
		return "", false
	}
	return s.container.File(name)
}

// content returns what reading a file gives. Another container may be writing to a shared one.
func (r *run) content(s state, name string) string {
	if name == "/dev/null" {
		return ""
	}
	if found, polled := r.look(s, name); polled {
		return found.Stdout
	}
	if text, ok := r.script.file(s, name); ok && !r.script.container.Shared(s.absolute(name)) {
		return text
	}
	return Unknown
}

// exists is never false, since the image may hold any file. Another container may have removed a shared one.
func (r *run) exists(s state, name string) Status {
	written, _ := s.files.get(s.absolute(name))
	if written.maybe || r.script.container.Shared(s.absolute(name)) {
		return Unsure
	}
	if _, ok := r.script.file(s, name); ok && strings.Contains(name, "/") {
		return succeeded
	}
	return Unsure
}

// forgetting knows that a program may change the files that it is given.
func (s state) forgetting(command []string) state {
	for _, word := range command[1:] {
		if _, assigned, ok := strings.Cut(word, "="); ok {
			word = assigned
		}
		if _, written := s.files.get(s.absolute(word)); written {
			s.files = s.files.with(s.absolute(word), value{text: Unknown, maybe: true})
		}
	}
	return s
}

// paths lists the files whose content is known.
func (s *Script) paths(at state) []string {
	names := slices.Clone(s.container.Paths)
	for name := range at.files.all() {
		if path.IsAbs(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// glob matches a pattern against those files. Where none fits, the image may hold any number that do.
func (r *run) glob(s state, pattern string) []string {
	matches := slices.DeleteFunc(r.script.paths(s), func(name string) bool {
		ok, _ := path.Match(s.absolute(pattern), name)
		return !ok
	})
	if len(matches) == 0 {
		return []string{unknownWords}
	}
	return matches
}

// copyFiles follows cp, mv, ln and install, with which charts make a mounted script executable.
func (r *run) copyFiles(s state, args []string) state {
	operands := argv.Parse(args, "-m", "-o", "-g").Operands
	if len(operands) < 2 {
		return s
	}
	target := s.absolute(operands[len(operands)-1])
	s = s.forgetting([]string{"", target})
	r.noteChange(s, target)
	write := func(name, from string) {
		if content, ok := r.script.file(s, from); ok && Known(name) {
			s.files = s.files.with(name, value{text: content})
		}
	}
	// Whether the target is a folder is not known, and a script uses only the name that is right.
	for _, from := range operands[:len(operands)-1] {
		write(path.Join(target, path.Base(from)), from)
		if len(operands) == 2 && !strings.HasSuffix(operands[1], "/") {
			write(target, from)
		}
		for _, name := range r.script.paths(s) {
			if below, ok := strings.CutPrefix(name, s.absolute(from)+"/"); ok {
				write(path.Join(target, below), name)
				write(path.Join(target, path.Base(from), below), name)
			}
		}
	}
	return s
}

// makingTemporary prints the name of a new file, as mktemp does. Each statement takes turns among a few names,
// since a loop that made up a new one in every round would never come to rest.
func (s state) makingTemporary(f frame) state {
	const names = 4
	statement := fmt.Sprintf("tmp.%d.%d", len(f.source.text), f.callAt)
	turn, _ := strconv.Atoi(s.files.text(statement))
	name := fmt.Sprintf("/tmp/%s.%d", statement, turn)
	s.files = s.files.without(name).with(statement, value{text: strconv.Itoa((turn + 1) % names)})
	return s.print(name + "\n")
}
