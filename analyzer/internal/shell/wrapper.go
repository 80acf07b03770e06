package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper is a program that runs the rest of its command line, and exits as that does.
type wrapper struct {
	// verb is a subcommand that has to come first.
	verb string
	// valued lists the options that take a value.
	valued []string
	// operands counts the arguments that stand before the command.
	operands int
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "dumb-init", "tini", "catatonit", "nohup", "busybox", "npx", "bunx", "stdbuf", "debug_execute":
		return wrapper{}, true
	case "env", "sudo", "nice":
		return wrapper{valued: []string{"-u", "-n"}}, true
	case "timeout":
		return wrapper{valued: []string{"-s", "-k"}, operands: 1}, true
	case "gosu", "su-exec", "chroot":
		return wrapper{operands: 1}, true
	case "bundle":
		return wrapper{verb: "exec"}, true
	case "poetry", "pipenv", "uv", "pdm":
		return wrapper{verb: "run"}, true
	}
	return wrapper{}, false
}

// unwrap returns the command that a wrapper runs.
func unwrap(name string, args []string) ([]string, bool) {
	w, ok := wrapperNamed(name)
	if !ok {
		// By convention, an image's entrypoint script ends with exec "$@".
		return args, strings.Contains(name, "entrypoint") && len(args) > 0 && !strings.HasPrefix(args[0], "-")
	}
	if w.verb != "" {
		if len(args) == 0 || args[0] != w.verb {
			return nil, false
		}
		args = args[1:]
	}
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(w.valued, args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) <= w.operands {
		return nil, false
	}
	return args[w.operands:], true
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && syntax.ValidName(name)
}

// isShell includes "shell", which some images' entrypoints take to mean sh.
func isShell(name string) bool {
	return slices.Contains([]string{"sh", "bash", "ash", "dash", "zsh", "shell"}, name)
}

// Launches reports whether a program is a shell or a wrapper, whose work is to run another.
func Launches(name string) bool {
	_, wraps := wrapperNamed(name)
	return wraps || isShell(name)
}
