package cli

import (
	"embed"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// Each script passes the words so far to complete, and leaves file names to its shell.
//
//go:embed completion
var completionScripts embed.FS

func shells() []string { return []string{"bash", "zsh", "fish"} }

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for a shell: " + joined(shells()),
		ArgsUsage: "SHELL",
		Action: func(flags *cli.Context) error {
			script, err := completionScripts.ReadFile("completion/waitlint." + flags.Args().First())
			if err != nil {
				return fmt.Errorf("completion takes one of %s", joined(shells()))
			}
			_, err = os.Stdout.Write(script)
			return err
		},
	}
}

// complete prints what the last of the words could become.
func complete(app *cli.App, words []string) error {
	if len(words) == 0 {
		return nil
	}
	typed := words[len(words)-1]
	before := words[:len(words)-1]
	for _, candidate := range candidates(app, before, typed) {
		if strings.HasPrefix(candidate, typed) {
			if _, err := fmt.Fprintln(os.Stdout, candidate); err != nil {
				return err
			}
		}
	}
	return nil
}

func candidates(app *cli.App, before []string, typed string) []string {
	command, _ := splitCommand(app, before)
	known := flagsOf(app, command)
	name := ""
	if command != nil {
		name = command.Name
	}
	if len(before) > 0 && strings.HasPrefix(before[len(before)-1], "-") {
		if flag := known[strings.TrimLeft(before[len(before)-1], "-")]; flag != nil && takesValue(flag) {
			return flagChoices(name, flag.Names()[0])
		}
	}
	switch {
	case strings.HasPrefix(typed, "-"):
		return longFlags(known)
	case name == "explain":
		return ruleNames()
	case name == "completion":
		return shells()
	case len(before) == 0:
		return commandNames(app)
	}
	return nil
}

func flagChoices(command, flag string) []string {
	if command == "graph" && flag == "format" {
		return report.GraphFormats()
	}
	return map[string][]string{
		"format":   report.Formats(),
		"deployer": workspace.Deployers(),
		"action":   names(model.Actions()),
		"fail-on":  names(workspace.Thresholds()),
		"color":    colorChoices(),

		"rule":      ruleNames(),
		"skip-rule": ruleNames(),
	}[flag]
}

func longFlags(known map[string]cli.Flag) []string {
	var flags []string
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if name == known[name].Names()[0] {
			flags = append(flags, "--"+name)
		}
	}
	return flags
}

func commandNames(app *cli.App) []string {
	var names []string
	for _, command := range app.Commands {
		names = append(names, command.Name)
	}
	return names
}
