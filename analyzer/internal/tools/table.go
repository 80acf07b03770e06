package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// Table finds the entries for a program or an image.
type Table struct {
	// Hints holds the ports, the images and the injectors of all files.
	Hints catalog.Hints

	byCommand map[string][]tool
	// byPattern holds the tools with a * in a command, and byImage those that name an image.
	byPattern, byImage []tool
	servers            []server
}

type tool struct {
	*catalog.Tool
	evidence model.Evidence
}

// NewTable indexes the user's own files, whose entries come first, and the built-in ones.
func NewTable(own []*knowledge.File) *Table {
	t := &Table{byCommand: map[string][]tool{}}
	for i, file := range slices.Concat(own, knowledge.BuiltIn()) {
		evidence := model.Known
		if i < len(own) {
			evidence = model.Declared
		}
		t.addHints(catalog.Of(file).Hints)
		for j := range catalog.Of(file).Tools {
			t.add(tool{&catalog.Of(file).Tools[j], evidence})
		}
		for j := range catalog.Of(file).Servers {
			t.servers = append(t.servers, server{&catalog.Of(file).Servers[j], evidence})
		}
	}
	return t
}

func (t *Table) addHints(more catalog.Hints) {
	t.Hints.DatabasePorts = append(t.Hints.DatabasePorts, more.DatabasePorts...)
	t.Hints.CachePorts = append(t.Hints.CachePorts, more.CachePorts...)
	t.Hints.ToolImages = append(t.Hints.ToolImages, more.ToolImages...)
	t.Hints.NameSettings = append(t.Hints.NameSettings, more.NameSettings...)
	t.Hints.Injectors = append(t.Hints.Injectors, more.Injectors...)
}

func (t *Table) add(entry tool) {
	for _, command := range entry.Commands {
		if strings.Contains(command, "*") {
			t.byPattern = append(t.byPattern, entry)
		} else {
			t.byCommand[command] = append(t.byCommand[command], entry)
		}
	}
	if len(entry.Images) > 0 {
		t.byImage = append(t.byImage, entry)
	}
}

// Repository returns an image's name without its tag and digest.
func Repository(image string) string {
	image, _, _ = strings.Cut(image, "@")
	if i := strings.LastIndex(image, ":"); i > strings.LastIndex(image, "/") {
		image = image[:i]
	}
	return strings.TrimPrefix(strings.TrimPrefix(image, "docker.io/"), "library/")
}

// Tag returns what follows an image's name, with the digest if there is one.
func Tag(image string) string {
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return tag
}

// NamesImage reports whether a pattern is the end of an image's name, in whole path elements.
func NamesImage(patterns []string, image string) bool {
	elements := strings.Split(Repository(image), "/")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = Repository(pattern)
		count := strings.Count(pattern, "/") + 1
		return count <= len(elements) && matches(pattern, strings.Join(elements[len(elements)-count:], "/"))
	})
}

// entrypointMark ends the name that stands for an image's unknown entrypoint, so that no command has it.
const entrypointMark = ":"

// ProgramName returns the name of the program that a call runs, or of the image whose entrypoint it is.
func ProgramName(command []string) string {
	return strings.TrimSuffix(path.Base(command[0]), entrypointMark)
}

// CommandLine returns what a container runs. Without a command that is the image's entrypoint,
// unless the arguments are plainly a command themselves.
func (t *Table) CommandLine(image string, command, args []string) []string {
	if len(command) > 0 {
		return slices.Concat(command, args)
	}
	name := path.Base(Repository(image))
	first := argv.At(args, 0)
	program := name + entrypointMark
	known := false
	if i := slices.IndexFunc(t.byImage, func(entry tool) bool { return NamesImage(entry.Images, image) }); i >= 0 {
		entry := t.byImage[i]
		if len(args) == 0 && len(entry.Default) > 0 {
			return entry.Default
		}
		known = true
		if len(entry.Commands) > 0 && !slices.Contains(entry.Commands, first) {
			program = "/" + entry.Commands[0]
		} else if len(entry.Commands) > 0 {
			return args
		}
	} else if len(args) > 0 && len(t.byCommand[name]) > 0 {
		program = "/" + name
	}
	isCommand := shell.IsShell(first) || isInterpreter(first) || first == "env" || first == "timeout" ||
		strings.HasPrefix(first, "/") || strings.HasPrefix(first, "./")
	if isCommand || !known && (first == name || len(t.byCommand[first]) > 0 && program[0] != '/') {
		return args
	}
	return append([]string{program}, args...)
}

// isInterpreter reports whether a program runs code in a language other than the shell's.
func isInterpreter(program string) bool {
	return slices.Contains([]string{"python", "node", "nodejs", "bun", "ruby", "php", "perl"},
		strings.TrimRight(path.Base(program), "0123456789."))
}

// Interpreted returns the code that an interpreter is given, if that can be seen, and the command
// line of the script or module that it runs.
func Interpreted(call *shell.Call) (code string, command []string) {
	if !isInterpreter(call.Argv[0]) {
		return "", call.Argv
	}
	inline := []string{"-c", "-e", "--eval"}
	if strings.HasPrefix(path.Base(call.Argv[0]), "php") {
		inline = []string{"-r"}
	}
	for args := call.Argv[1:]; len(args) > 0 && args[0] != "-"; args = args[1:] {
		switch {
		case slices.Contains(inline, args[0]):
			return argv.At(args, 1), call.Argv[:1]
		case slices.Contains([]string{"-r", "-d", "-W", "-X"}, args[0]) && len(args) > 1:
			args = args[1:]
		case !strings.HasPrefix(args[0], "-") && args[0] != "run":
			code, _ = call.Read(args[0])
			return code, args
		}
	}
	return call.Stdin, call.Argv[:1]
}

// Read reports false for a call that no entry covers.
func (t *Table) Read(call *shell.Call, image string) (Reading, bool) {
	_, command := Interpreted(call)
	name := path.Base(command[0])
	candidates := t.byCommand[name]
	for _, entry := range t.byPattern {
		if len(t.byCommand[name]) == 0 &&
			slices.ContainsFunc(entry.Commands, func(pattern string) bool { return matches(pattern, name) }) {
			candidates = append(slices.Clip(candidates), entry)
		}
	}
	for _, entry := range t.byImage {
		if len(entry.Commands) == 0 && NamesImage(entry.Images, image) {
			candidates = append(slices.Clip(candidates), entry)
		}
	}
	for _, entry := range candidates {
		if reading, ok := entry.read(call, command[1:], image); ok {
			return reading, true
		}
	}
	return Reading{}, false
}
