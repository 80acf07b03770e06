package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/workspace"
)

// These flags are never spelt out again, since their values may be credentials.
var (
	assignmentFlags = []string{"set", "set-string", "set-json", "set-literal"}
	loginFlags      = []string{"username", "password"}
)

// fixFlagsOf returns the flags of a check that `waitlint fix` takes too, so that a report can print a command which
// sees the same findings. Of the values on the command line it only reports whether there are any.
func fixFlagsOf(flags *cli.Context) (words []string, setsValues bool) {
	if wantsReleases(flags) {
		words = []string{"--releases"}
		// A hook's operands are the changed files, and not the places from which releases are declared.
		if flags.Command.Name != preCommitName {
			words = append(words, spellOperands(flags, flags.Args().Slice())...)
		}
	}
	// These change no finding.
	idle := []string{releasesName, "jobs", "changed-since", "exclude", "quiet"}
	words = append(words, spellFlags(flags, fixCommand().Flags, idle)...)
	return words, slices.ContainsFunc(assignmentFlags, flags.IsSet)
}

// programWords returns the words with which the user starts waitlint.
func programWords() []string {
	if plugin := os.Getenv("HELM_PLUGIN_NAME"); plugin != "" {
		return []string{"helm", plugin}
	}
	return []string{"waitlint"}
}

// spellFlags returns the words for those of the known flags that are set, but for the ones to leave out.
func spellFlags(flags *cli.Context, known []cli.Flag, leftOut []string) []string {
	leftOut = slices.Concat(leftOut, assignmentFlags, loginFlags)
	var words []string
	for _, flag := range known {
		if name := flag.Names()[0]; flags.IsSet(name) && !slices.Contains(leftOut, name) {
			words = append(words, spellFlag(flags, flag)...)
		}
	}
	return words
}

func spellFlag(flags *cli.Context, flag cli.Flag) []string {
	name := flag.Names()[0]
	switch flag.(type) {
	case *cli.BoolFlag:
		if flags.Bool(name) {
			return []string{"--" + name}
		}
		return []string{"--" + name + "=false"}
	case *optionalValueFlag:
		return []string{fmt.Sprintf("--%s=%s", name, flags.Value(name))}
	case *repeatedFlag:
		var words []string
		for _, value := range flags.StringSlice(name) {
			words = append(words, "--"+name, public(value))
		}
		return words
	}
	return []string{"--" + name, public(fmt.Sprint(flags.Value(name)))}
}

// spellOperands keeps a path from being read as a flag or as a command.
func spellOperands(flags *cli.Context, operands []string) []string {
	var words []string
	for _, operand := range operands {
		looksLikeFlag := operand != workspace.Stdin && strings.HasPrefix(operand, "-")
		if looksLikeFlag || flags.App.Command(operand) != nil {
			operand = "./" + operand
		}
		words = append(words, public(operand))
	}
	return words
}

// public takes the credentials out of a word that is an address.
func public(word string) string {
	if strings.Contains(word, "://") {
		return workspace.PublicAddress(word)
	}
	return word
}

// withheld names what a command needs beside the words that are spelt out again.
func withheld(flags *cli.Context) []string {
	var needed []string
	for _, name := range slices.Concat(assignmentFlags, loginFlags) {
		if flags.IsSet(name) {
			needed = append(needed, "--"+name)
		}
	}
	inputs := slices.Concat(flags.Args().Slice(), flags.StringSlice("trust-repo"),
		commaList[string](flags, "values"), commaList[string](flags, "from-values"),
		[]string{flags.String("from"), flags.String("repo")})
	if slices.ContainsFunc(inputs, func(word string) bool { return public(word) != word }) {
		needed = append(needed, "credentials in the address")
	}
	if slices.Contains(inputs, workspace.Stdin) {
		needed = append(needed, "standard input")
	}
	return needed
}
