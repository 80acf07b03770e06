package cli

import (
	"cmp"
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
)

// optionsOf reads the flags, and the files that they name as values.
func optionsOf(flags *cli.Context) (workspace.Options, error) {
	limits, err := limitsOf(flags)
	options := workspace.Options{
		Paths:            flags.Args().Slice(),
		Releases:         wantsReleases(flags),
		Commands:         commandNames(flags.App),
		Config:           flags.String("config"),
		ChartTesting:     flags.String("ct-config"),
		Baseline:         flags.String("baseline"),
		WriteBaseline:    flags.String("write-baseline"),
		Knowledge:        flags.StringSlice("knowledge"),
		Release:          releaseOf(flags),
		From:             flags.String("from"),
		AllowMissingDeps: switchOf(flags, "allow-missing-deps"),
		ChangedSince:     flags.String("changed-since"),
		NewSince:         flags.String("new-since"),
		FailOn:           workspace.Threshold(flags.String("fail-on")),
		Limits:           limits,
		StartWorker:      startWorker,
		Exclude:          flags.StringSlice("exclude"),
		NewMeter:         newScreen(isQuiet(flags)).newMeter,
	}
	err = cmp.Or(err, options.Release.Validate(), options.FailOn.Validate(), workspace.ValidatePatterns(options.Exclude),
		readRules(flags, &options), readRemote(flags, &options))
	if err != nil {
		return options, err
	}
	in := inputs{flags: flags}
	err = in.read(&options)
	return options, err
}

func readRules(flags *cli.Context, options *workspace.Options) error {
	options.Rules.Only = commaList[string](flags, "rule")
	options.Rules.Skipped = commaList[string](flags, "skip-rule")
	if flags.IsSet("rule") && len(options.Rules.Only) == 0 {
		return errors.New("--rule needs the name of a rule; waitlint rules lists them")
	}
	return options.Rules.Validate()
}

// isQuiet reports whether to print only what fails the run. A hook does so unless a flag asks for more.
func isQuiet(flags *cli.Context) bool {
	if flags.IsSet("quiet") {
		return flags.Bool("quiet")
	}
	return flags.Command.Name == preCommitName && !flags.Bool("verbose") && !flags.Bool("notes")
}

// inform is say for what a quiet run leaves out.
func inform(flags *cli.Context, format string, args ...any) {
	if !isQuiet(flags) {
		say(format, args...)
	}
}

func releaseOf(flags *cli.Context) workspace.Release {
	return workspace.Release{
		Name:        flags.String("release-name"),
		Namespace:   cmp.Or(flags.String("namespace"), pluginNamespace()),
		KubeVersion: flags.String("kube-version"),
		APIVersions: commaList[string](flags, "api-versions"),
		Deployers:   commaList[string](flags, "deployer"),
		Actions:     commaList[model.Action](flags, "action"),
		Wait:        waitOf(flags).wait,
		WaitForJobs: switchOf(flags, "wait-for-jobs"),

		LegacyWait:           waitOf(flags).legacy,
		ServerSide:           switchOf(flags, "server-side"),
		SkipSchemaValidation: switchOf(flags, "skip-schema-validation"),
	}
}

func switchOf(flags *cli.Context, name string) workspace.Switch {
	if !flags.IsSet(name) {
		return 0
	}
	return workspace.SwitchOf(flags.Bool(name))
}

// pluginNamespace recovers the -n that Helm takes off a plugin's command line. Without one
// Helm says "default", which must not override the configuration.
func pluginNamespace() string {
	if namespace := os.Getenv("HELM_NAMESPACE"); os.Getenv("HELM_PLUGIN_NAME") != "" && namespace != "default" {
		return namespace
	}
	return ""
}
