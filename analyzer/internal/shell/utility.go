package shell

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"

	"github.com/waitlint/waitlint/analyzer/internal/argv"
)

// utility runs the small programs that scripts steer by. It reports false for any other.
func (r *run) utility(f frame, s state, name string, args []string) (states, bool) {
	switch name {
	case "true", "chmod", "chown", "mkdir":
	case "false":
		return states{s.with(1)}, true
	case "[":
		return states{s.with(r.classicTest(s, args[:max(0, len(args)-1)]))}, true
	case "test":
		return states{s.with(r.classicTest(s, args))}, true
	case "sleep":
		if isForEver(argv.At(args, 0)) {
			s.flow = runsForever
			s.last = nil
		}
	case "echo":
		return r.echo(s, args), true
	case "printf":
		if argv.At(args, 0) == "-v" && len(args) > 2 {
			s = r.assign(s, args[1], value{text: printf(args[2:])})
		} else {
			s = s.print(printf(args))
		}
	case "seq":
		s = s.print(sequence(args))
	case "expr":
		output, status := sum(args)
		return states{s.print(output).with(status)}, true
	case "dirname", "basename", "pwd", "readlink", "realpath":
		s = s.print(s.pathPart(name, argv.Parse(args).Operands) + "\n")
	case "mktemp":
		s = s.makingTemporary(f)
	case "touch":
		r.noteChange(s, argv.Parse(args).Operands...)
		for _, file := range argv.Parse(args).Operands {
			if old, ok := s.files.get(s.absolute(file)); Known(file) && (!ok || old.maybe) {
				s.files = s.files.with(s.absolute(file), value{text: Unknown})
			}
		}
	case "rm":
		s = s.forgetting(append([]string{name}, args...))
	case "cp", "mv", "ln", "install":
		return states{r.copyFiles(s, args).with(Unsure)}, true
	case "kill", "pkill", "killall":
		return states{r.kill(s, args)}, true
	case "env":
		return r.env(f, s, args), true
	case "printenv":
		return states{r.printenv(s, args)}, true
	case "timeout":
		return r.timeout(f, s, args), true
	case "xargs":
		return r.xargs(f, s, args), true
	default:
		return r.filter(s, name, args)
	}
	return states{s.with(succeeded)}, true
}

// isForEver takes an hour for ever, as no deployer waits that long by default.
func isForEver(duration string) bool {
	if !notNumber(duration) {
		duration += "s"
	}
	length, _ := time.ParseDuration(strings.Replace(duration, "d", "000h", 1))
	return length >= time.Hour || duration == "infinity" || duration == "inf"
}

// echo prints backslashes and -e in a different way in each shell.
func (r *run) echo(s state, args []string) states {
	words := args
	end := "\n"
	escapes := false
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		if strings.Contains(words[0], "n") {
			end = ""
		}
		escapes = escapes || strings.Contains(words[0], "e")
		words = words[1:]
	}
	if s.streams[1] == "" {
		return states{s.with(succeeded)}
	}
	text := strings.ReplaceAll(strings.Join(words, " "), unknownWords, Unknown)
	if escapes {
		text = printf([]string{"%b", text})
	}
	ends := states{s.print(text + end).with(succeeded)}
	if (escapes || strings.Contains(text, `\`)) && r.mayLack(s, busyBox) {
		ends = append(ends, s.print(printf([]string{"%b\n", strings.Join(args, " ")})).with(succeeded))
	}
	return ends
}

// hugeWidth matches a verb of printf that pads to a thousand characters or more.
var hugeWidth = regexp.MustCompile(`%\D?\d{4}`)

func printf(args []string) string {
	if argv.At(args, 0) == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return Unknown
	}
	format := args[0]
	rest := args[1:]
	// Only %s and %b keep the marks of unknown text. A huge width is not expanded, to bound the memory.
	verbs := strings.Count(format, "%") - 2*strings.Count(format, "%%")
	plain := verbs == strings.Count(format, "%s")+strings.Count(format, "%b")
	if !plain && (!Known(strings.Join(args, "")) || hugeWidth.MatchString(format)) || vague(args) {
		return Unknown
	}
	var out strings.Builder
	for out.Len() <= maxText {
		text, used, err := expand.Format(nil, format, append([]string{}, rest...))
		if err != nil {
			break
		}
		out.WriteString(text)
		if used == 0 || used >= len(rest) {
			return out.String()
		}
		rest = rest[used:]
	}
	return Unknown
}

func sequence(args []string) string {
	switch len(args) {
	case 1:
		args = []string{"1", "1", args[0]}
	case 2:
		args = []string{args[0], "1", args[1]}
	}
	if len(args) != 3 || slices.ContainsFunc(args, notNumber) {
		return Unknown
	}
	first, _ := strconv.Atoi(args[0])
	step, _ := strconv.Atoi(args[1])
	last, _ := strconv.Atoi(args[2])
	// maxNumbers keeps a huge range from filling memory. The output of a longer one is unknown.
	const maxNumbers = 20_000
	var out strings.Builder
	for n, count := first, 0; step > 0 && n <= last || step < 0 && n >= last; n, count = n+step, count+1 {
		if count > maxNumbers {
			return Unknown
		}
		out.WriteString(strconv.Itoa(n) + "\n")
	}
	return out.String()
}

// sum covers expr as a counter.
func sum(args []string) (string, Status) {
	if len(args) != 3 || args[1] != "+" && args[1] != "-" {
		return Unknown, Unsure
	}
	a, errA := strconv.Atoi(args[0])
	b, errB := strconv.Atoi(args[1] + args[2])
	if errA != nil || errB != nil {
		return Unknown, Unsure
	}
	return strconv.Itoa(a+b) + "\n", statusOf(a+b != 0)
}

func (s state) pathPart(program string, operands []string) string {
	name := argv.At(operands, 0)
	if program == "pwd" {
		name = s.vars.text(workingFolder)
	}
	switch {
	case name == "" || !Known(name):
	case program == "dirname":
		return path.Dir(path.Clean(name))
	case program == "basename":
		return strings.TrimSuffix(path.Base(name), argv.At(operands, 1))
	case path.IsAbs(name):
		return path.Clean(name)
	}
	return Unknown
}

// printenv covers the printing of one variable.
func (r *run) printenv(s state, args []string) state {
	if len(args) != 1 {
		return s.print(Unknown).with(Unsure)
	}
	v, ok := s.exports.get(args[0])
	if !ok {
		v.text, ok = r.script.container.Env(args[0])
	}
	if !ok || v.unset || !Known(v.text) {
		return s.print(Unknown).with(Unsure)
	}
	return s.print(v.text + "\n").with(succeeded)
}
