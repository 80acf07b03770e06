package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/bot"
)

// readRemote reads the flags about charts on a server. It refuses those that would have no effect.
func readRemote(flags *cli.Context, options *workspace.Options) error {
	options.Fetch = fetchOptions(flags)
	// The --repo of comment is the pull request's.
	if hasFlag(flags.Command, "from-version") {
		if err := readVersions(flags, options); err != nil {
			return err
		}
	}
	return checkLogin(*options)
}

func hasFlag(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool { return flag.Names()[0] == name })
}

func fetchOptions(flags *cli.Context) workspace.FetchOptions {
	options := workspace.FetchOptions{
		Online:     flags.Bool("fetch"),
		PlainHTTP:  flags.Bool("plain-http"),
		Devel:      flags.Bool("devel"),
		Trusted:    flags.StringSlice("trust-repo"),
		ReviewBase: bot.Base(os.Getenv),
		Announce:   func(chart string) { inform(flags, "waitlint: fetching %s", chart) },
	}
	options.Login.Username = flags.String("username")
	options.Login.Password = flags.String("password")
	options.Login.PassCredentials = flags.Bool("pass-credentials")
	options.Login.CAFile = flags.String("ca-file")
	options.Login.CertFile = flags.String("cert-file")
	options.Login.KeyFile = flags.String("key-file")
	options.Login.Insecure = flags.Bool("insecure-skip-tls-verify")
	return options
}

// readVersions gives --version to the chart that is checked, or to --from if that chart is local.
func readVersions(flags *cli.Context, options *workspace.Options) error {
	options.Repository = flags.String("repo")
	options.Version = flags.String("version")
	options.FromVersion = flags.String("from-version")
	operand := firstRemote(*options, options.Paths...)
	switch {
	case operand != "" && options.From == "" && options.FromVersion != "":
		options.From = operand
	case operand == "" && options.FromVersion == "":
		options.FromVersion = options.Version
		options.Version = ""
	}

	from := firstRemote(*options, options.From)
	idleVersion := operand == "" && options.Version != ""
	idleFromVersion := from == "" && options.FromVersion != ""
	idleRepository := operand == "" && from == "" && options.Repository != ""
	if idleVersion || idleFromVersion || idleRepository {
		return errors.New("--repo, --version and --from-version need a chart on a server: " +
			"a bare NAME with --repo, REPOSITORY/NAME, or an address")
	}
	return nil
}

// firstRemote returns the first operand that names a chart on a server, or "".
func firstRemote(options workspace.Options, operands ...string) string {
	for _, operand := range operands {
		if options.IsRemote(operand) {
			return operand
		}
	}
	return ""
}

func checkLogin(options workspace.Options) error {
	login := options.Fetch.Login
	if (login.Username == "") != (login.Password == "") {
		return errors.New("--username and --password go together")
	}
	if (login.CertFile == "") != (login.KeyFile == "") {
		return errors.New("--cert-file and --key-file go together")
	}
	namesChart := firstRemote(options, options.Paths...) != "" || firstRemote(options, options.From) != ""
	var none workspace.FetchOptions
	if login != none.Login && !namesChart && len(options.Fetch.Trusted) == 0 {
		return errors.New("the flags for credentials and certificates need a chart on a server, " +
			"or --trust-repo URL for the repository of a dependency")
	}
	return nil
}

// asksVersion reports whether the command line asks for waitlint's version. With anything else on it, it asks for a
// check, which must not pass without having run.
func asksVersion(args []string) bool {
	return len(args) == 1 && slices.Contains([]string{"-v", "--version", "-version"}, args[0])
}
