package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

const releasesName = "releases"

func releasesCommand() *cli.Command {
	forCharts := []string{
		releasesName, "release-name", "namespace", "wait", "wait-for-jobs", "server-side",
		"from", "from-values", "repo", "version", "from-version", "ct-config",
	}
	return &cli.Command{
		Name:      releasesName,
		Usage:     "check the releases that a GitOps repository declares, and the order between them",
		ArgsUsage: "[PATH...]",
		Description: "Reads Flux, Argo CD, helmfile and kustomize's helmCharts. PATH is a folder or a file from which\n" +
			"releases are declared, or - for the output of `helmfile build --embed-values`. Values flags are for\n" +
			"a chart that renders Applications, when that is the PATH.",
		Flags:  slices.DeleteFunc(lintFlags(), func(flag cli.Flag) bool { return slices.Contains(forCharts, flag.Names()[0]) }),
		Action: inWorkspace(lint),
	}
}

func releasesFlag() cli.Flag {
	return toggle(aboutCharts, releasesName, "check the releases that a GitOps repository declares, in place of charts")
}

func wantsReleases(flags *cli.Context) bool {
	return flags.Command.Name == releasesName || flags.Bool(releasesName)
}
