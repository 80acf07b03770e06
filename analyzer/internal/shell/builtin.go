package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// builtin runs what the shell does itself, and the small tools that scripts steer by.
// It reports false for any other program.
func (r *run) builtin(f frame, s state, argv []string) (state, bool) {
	name, args := path.Base(argv[0]), argv[1:]
	switch name {
	case "true", ":", "trap", "cd", "umask", "wait", "ulimit", "shopt", "alias":
	case "false":
		return s.with(failed), true
	case "sleep", "tail":
		if !idlesForEver(args) {
			return r.textTool(f, s, name, args)
		}
		s.flow = parked
	case "echo":
		s = f.print(s, echo(args))
	case "printf":
		s = f.print(s, printf(args))
	case "seq":
		s = f.print(s, sequence(args))
	case "expr":
		s = f.print(s, sum(args))
	case "cat":
		s = f.print(s, r.concatenate(f, s, args))
	case "test", "[":
		return s.with(classicTest(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "]" }))), true
	case "exit":
		return finish(s, exited, args), true
	case "return":
		return finish(s, returning, args), true
	case "break":
		s.flow, s.loops = breaking, count(args)
	case "continue":
		s.flow, s.loops = continuing, count(args)
	case "shift":
		s.args = s.args[min(count(args), len(s.args)):]
	case "set":
		var operands []string
		if s, operands = setOptions(s, args); len(operands) > 0 {
			s.args = operands
		}
	case "unset":
		for _, variable := range args {
			s = s.set(variable, expand.Variable{})
		}
	case "read":
		return r.read(f, s, args), true
	default:
		return r.textTool(f, s, name, args)
	}
	return s.with(succeeded), true
}

func (r *run) textTool(f frame, s state, name string, args []string) (state, bool) {
	if name == "sleep" {
		return s.with(succeeded), true
	}
	input := f.stdin
	if input == "" && !s.tripped {
		input = Unknown // it reads a file
	}
	output, result, ok := filter(name, args, input)
	if ok && input == "" && namesFile(args) {
		output, result = Unknown, unsure
	}
	return f.print(s, output).with(result), ok
}

func namesFile(args []string) bool {
	return len(args) > 1 && strings.HasPrefix(args[len(args)-1], "/")
}

// idlesForEver takes an hour for ever, as no deployer waits that long by default.
func idlesForEver(args []string) bool {
	const hour = 3600
	return len(args) == 1 && count(args) >= hour || slices.Equal(args, []string{"infinity"}) || slices.Equal(args, []string{"-f", "/dev/null"})
}

func count(args []string) int {
	if len(args) > 0 {
		if n, err := strconv.Atoi(args[0]); err == nil && n > 0 {
			return n
		}
	}
	return 1
}

func finish(s state, how flow, args []string) state {
	s.flow = how
	switch {
	case len(args) == 0:
		return s
	case notNumber(args[0]):
		return s.with(unsure)
	}
	return s.with(statusOf(args[0] == "0"))
}

// setOptions reads the options of set, or of a shell's command line, and returns what follows them.
func setOptions(s state, args []string) (state, []string) {
	for len(args) > 0 && len(args[0]) > 1 && strings.ContainsAny(args[0][:1], "-+") {
		option, on := args[0], args[0][0] == '-'
		args = args[1:]
		if option == "--" {
			break
		}
		if option[1] == '-' {
			continue
		}
		long := ""
		if strings.Contains(option, "o") && len(args) > 0 {
			long, args = args[0], args[1:]
		}
		if strings.Contains(option, "e") || long == "errexit" {
			s.errexit = on
		}
		if long == "pipefail" {
			s.pipefail = on
		}
	}
	return s, args
}

func echo(args []string) string {
	end := "\n"
	for len(args) > 0 && slices.Contains([]string{"-n", "-e", "-ne", "-en"}, args[0]) {
		if args[0] != "-e" {
			end = ""
		}
		args = args[1:]
	}
	return strings.Join(args, " ") + end
}

func printf(args []string) string {
	if len(args) == 2 && (args[0] == "%s" || args[0] == `%s\n`) {
		return args[1] + strings.ReplaceAll(args[0][2:], `\n`, "\n")
	}
	return Unknown
}

func sequence(args []string) string {
	if len(args) == 1 {
		args = []string{"1", args[0]}
	}
	if len(args) != 2 {
		return Unknown
	}
	first, errFirst := strconv.ParseInt(args[0], 10, 32)
	last, errLast := strconv.ParseInt(args[1], 10, 32)
	if errFirst != nil || errLast != nil {
		return Unknown
	}
	var out strings.Builder
	for n := first; n <= last; n++ {
		if n-first > judgingRounds {
			n = last
		}
		out.WriteString(strconv.FormatInt(n, 10) + "\n")
	}
	return out.String()
}

// sum covers expr as a counter.
func sum(args []string) string {
	if len(args) != 3 || args[1] != "+" && args[1] != "-" {
		return Unknown
	}
	a, errA := strconv.Atoi(args[0])
	b, errB := strconv.Atoi(args[1] + args[2])
	if errA != nil || errB != nil {
		return Unknown
	}
	return strconv.Itoa(a + b)
}

func (r *run) concatenate(f frame, s state, paths []string) string {
	switch {
	case len(paths) == 0 || paths[0] == "-":
		return f.stdin
	case len(paths) == 1:
		return r.contentOf(s, paths[0])
	}
	return Unknown
}

func (r *run) read(f frame, s state, args []string) state {
	var names []string
	array := false
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			array = array || strings.Contains(arg, "a")
		} else {
			names = append(names, arg)
		}
	}
	line, oneLine := strings.CutSuffix(f.stdin, "\n")
	fields := slices.Repeat([]string{Unknown}, len(names))
	if len(names) > 0 && oneLine && !strings.Contains(line, "\n") {
		n := len(names)
		if array {
			n = -1
		}
		fields = expand.ReadFields(r.expander(f, s).config, line, n, true)
	}
	for i, name := range names {
		switch {
		case array:
			s = s.set(name, list(append([]string{}, fields...)))
		case i < len(fields):
			s = s.set(name, text(fields[i]))
		default:
			s = s.set(name, text(""))
		}
	}
	// Input is never used up here, so a "while read" loop has to be free to end.
	return s.with(unsure)
}
