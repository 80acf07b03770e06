package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/workspace"
)

// checkingVerbs are the commands with which other linters do what waitlint does without one.
var checkingVerbs = []string{
	"lint", "check", "run", "scan", "test", "validate", "verify", "analyze", "analyse", "audit", "inspect",
}

// refuseForeignCommand answers `waitlint lint PATH` before anything is checked, unless "lint" is a path.
func refuseForeignCommand(flags *cli.Context) error {
	word := flags.Args().First()
	isForeign := meansCheck(flags.App, word) || word == "version"
	if !isForeign || flags.IsSet("repo") || workspace.IsKnownPath(flags.Context, word) {
		return nil
	}
	if word == "version" {
		return fmt.Errorf("there is no command %q; run: waitlint --version", word)
	}
	meant := newRetry(flags)
	meant.operands = flags.Args().Tail()
	if len(meant.operands) == 0 {
		meant.operands = []string{"."}
	}
	meant.purposes = []string{"check the charts"}
	say("waitlint: there is no command %q, and no such path; a check is just `waitlint PATH`\n%s", word, meant)
	return exitTrouble
}

// meansCheck reports whether a word is one of the verbs, or a slip for one and for none of the commands.
func meansCheck(app *cli.App, word string) bool {
	near, found := workspace.Nearest(word, slices.Concat(commandNames(app), checkingVerbs))
	if !found || strings.ContainsAny(word, `./\`) {
		return false
	}
	return slices.Contains(checkingVerbs, near) && strings.EqualFold(near[:1], word[:1])
}

// foreignFlags holds what other linters call some of waitlint's flags.
var foreignFlags = map[string]string{
	"select": "rule", "only": "rule", "enable": "rule", "include": "rule", "check": "rule",
	"ignore": "skip-rule", "disable": "skip-rule", "skip": "skip-rule", "skip-check": "skip-rule",
	"silent": "quiet", "output": "format", "o": "format", "strict": "fail-on",
	"dependency-update": "fetch",
}
