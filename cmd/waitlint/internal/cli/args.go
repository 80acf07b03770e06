package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/workspace"
)

// arrange puts a command line in the one order that urfave/cli reads: the command, the flags,
// and then the operands. It also spells each flag in full, as the library refuses a mix of -f
// and --values.
func arrange(app *cli.App, args []string) ([]string, error) {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	command, args := splitCommand(app, args)
	ordered := []string{app.Name}
	known := flagsOf(app, command)
	if command != nil {
		ordered = append(ordered, command.Name)
	}
	var operands []string
	for len(args) > 0 {
		switch arg := args[0]; {
		case arg == "--":
			operands = append(operands, args[1:]...)
			args = nil
		case !isFlag(arg, known):
			operands = append(operands, arg)
			args = args[1:]
		default:
			flag, rest, err := takeFlag(args, known)
			if err != nil {
				return nil, err
			}
			ordered = append(ordered, flag)
			args = rest
		}
	}
	if slices.Contains(ordered, "--help") {
		// The library would take an operand for a help topic.
		return ordered, nil
	}
	if command == nil && len(operands) > 0 && app.Command(operands[0]) != nil {
		operands[0] = "./" + operands[0]
	}
	return slices.Concat(ordered, []string{"--"}, operands), nil
}

// splitCommand takes out the first operand, if that names a command.
func splitCommand(app *cli.App, args []string) (*cli.Command, []string) {
	known := flagsOf(app, nil)
	for _, command := range app.Commands {
		maps.Copy(known, flagsOf(app, command))
	}
	for rest := args; len(rest) > 0 && rest[0] != "--"; {
		if !isFlag(rest[0], known) {
			if command := app.Command(rest[0]); command != nil {
				return command, slices.Concat(args[:len(args)-len(rest)], rest[1:])
			}
			break
		}
		_, rest, _ = takeFlag(rest, known)
	}
	return nil, args
}

// flagsOf returns the flags of a command, or of the program, under each of their names.
func flagsOf(app *cli.App, command *cli.Command) map[string]cli.Flag {
	flags := slices.Concat(app.Flags, []cli.Flag{cli.HelpFlag})
	if command != nil {
		flags = slices.Concat(command.Flags, []cli.Flag{cli.HelpFlag})
	}
	byName := map[string]cli.Flag{}
	for _, flag := range flags {
		for _, name := range flag.Names() {
			byName[name] = flag
		}
	}
	return byName
}

// isFlag allows for a file whose name starts with a dash, as pre-commit passes it unmarked.
func isFlag(arg string, known map[string]cli.Flag) bool {
	if len(arg) < 2 || arg[0] != '-' {
		return false
	}
	// Otherwise a pull request could switch off --new-since=REF by adding a file of that name.
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	if known[name] != nil {
		return true
	}
	_, err := os.Lstat(arg)
	return err != nil
}

// takeFlag returns the flag at the head of args as --name or --name=value, and what follows it.
func takeFlag(args []string, known map[string]cli.Flag) (string, []string, error) {
	name, value, joined := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
	flag := known[name]
	// A letter may have its value right behind it, as in -j1.
	if letter := known[args[0][1:2]]; flag == nil && letter != nil && takesValue(letter) && !isSlip(name, known) {
		flag = letter
		value = args[0][2:]
		joined = true
	}
	if flag == nil {
		return "", nil, unknownFlag(name, known)
	}
	long := "--" + flag.Names()[0]
	switch {
	case joined:
		return long + "=" + value, args[1:], nil
	case !takesValue(flag):
		return long, args[1:], nil
	case len(args) == 1:
		return "", nil, fmt.Errorf("%s needs a value", long)
	}
	return long + "=" + args[1], args[2:], nil
}

// isSlip reports whether a word is nearly a flag's long name, as in -namespce.
func isSlip(word string, known map[string]cli.Flag) bool {
	near, found := workspace.Nearest(word, slices.Sorted(maps.Keys(known)))
	return found && len(near) > 1 && near[0] == word[0] && !strings.ContainsAny(word, "./")
}

func takesValue(flag cli.Flag) bool {
	documented, isDocumented := flag.(cli.DocGenerationFlag)
	return isDocumented && documented.TakesValue()
}

func unknownFlag(name string, known map[string]cli.Flag) error {
	if name == "v" {
		return errors.New("-v prints waitlint's version, and goes with nothing else; did you mean --verbose?")
	}
	near := foreignFlags[name]
	if known[near] == nil {
		near, _ = workspace.Nearest(name, slices.Sorted(maps.Keys(known)))
	}
	if near != "" {
		return fmt.Errorf("unknown flag --%s; did you mean --%s?", name, known[near].Names()[0])
	}
	return fmt.Errorf("unknown flag --%s; --help lists the flags", name)
}
