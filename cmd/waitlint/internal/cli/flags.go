package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/analyzer/workspace"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
)

// The headings under which --help groups the flags. It sorts them, and the flags under each, by the alphabet.
const (
	aboutValues   = "Values, as in Helm"
	aboutRelease  = "Release"
	aboutCharts   = "Charts"
	aboutRemote   = "Servers, with --fetch"
	aboutFindings = "Findings"
	aboutOutput   = "Output"
	aboutLimits   = "Resource limits"
)

const (
	defaultBudget  = 200
	defaultTimeout = 30 * time.Second
)

func lintFlags() []cli.Flag {
	return slices.Concat(analysisFlags(), selectionFlags(), reportFlags(), remoteFlags(), []cli.Flag{
		text(aboutFindings, "write-baseline", "accept the current findings, and list them in `FILE`"),
	})
}

// analysisFlags say how to analyse a chart.
func analysisFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{
		list(aboutValues, "values", "read values from `FILE`, or from standard input with -", "f"),
		list(aboutValues, "set", "set `KEY=VALUE`"),
		list(aboutValues, "set-string", "set `KEY=VALUE` as a string"),
		list(aboutValues, "set-file", "set `KEY=FILE` to the file's content"),
		list(aboutValues, "set-json", "set `KEY=JSON`"),
		list(aboutValues, "set-literal", "set `KEY=VALUE`, with the value taken as it is"),
		toggle(aboutValues, "skip-schema-validation", "do not check the values against values.schema.json"),

		text(aboutRelease, "release-name", "the release's `NAME` (default: release-name)"),
		text(aboutRelease, "namespace", "the release's `NAMESPACE` (default: default)", "n"),
		text(aboutRelease, "kube-version", "the cluster's `VERSION` (default: the newest that the chart allows)"),
		list(aboutRelease, "api-versions", "add a `LIST` to Capabilities.APIVersions", "a"),
		list(aboutRelease, "deployer",
			"simulate a `LIST` of "+joined(workspace.Deployers())+" (default: helm3,helm4)"),
		list(aboutRelease, "action", "simulate a `LIST` of "+joined(model.Actions())+" (default: all)"),
		waitFlag(),
		toggle(aboutRelease, "wait-for-jobs", "simulate Helm's --wait-for-jobs"),
		toggle(aboutRelease, "server-side", "simulate Helm 4's server-side apply, unless --server-side=false"),
		text(aboutRelease, "from", "upgrade from `CHART`: a folder, a .tgz, an address, git:REF, or rendered manifests"),
		list(aboutRelease, "from-values", "upgrade from the values in `FILE`"),

		releasesFlag(),
		text(aboutCharts, "config", "read settings from `FILE` (default: .waitlint.yaml)"),
		list(aboutCharts, "knowledge", "read what your own images and tools wait for from `FILE`"),
		toggle(aboutCharts, "allow-missing-deps", "check a chart without the dependencies that are missing"),
	}, fetchFlags(), limitFlags())
}

// fetchFlags allow downloads, and say how to reach a server. All but --fetch and --trust-repo are Helm's.
func fetchFlags() []cli.Flag {
	return []cli.Flag{
		toggle(aboutCharts, "fetch", "download missing dependencies, and the charts that are named by an address"),
		list(aboutRemote, "trust-repo", "trust the repository at `URL`, though a pull request's base does not name it"),
		toggle(aboutRemote, "plain-http", "speak to OCI registries without TLS"),
		text(aboutRemote, "username", "log in as `USER` to the first repository that the command line names"),
		text(aboutRemote, "password", "the `PASSWORD` for --username"),
		toggle(aboutRemote, "pass-credentials", "send the login also to the servers that the repository's index names"),
		text(aboutRemote, "ca-file", "verify the server's certificate with the authorities in `FILE`"),
		text(aboutRemote, "cert-file", "identify with the client certificate in `FILE`"),
		text(aboutRemote, "key-file", "read the key for --cert-file from `FILE`"),
		toggle(aboutRemote, "insecure-skip-tls-verify", "do not verify the server's certificate"),
	}
}

func limitFlags() []cli.Flag {
	return []cli.Flag{
		&cli.DurationFlag{
			Category: aboutLimits, Name: "timeout", Value: defaultTimeout, Usage: "give up on a chart after `DURATION`",
		},
		&cli.StringFlag{
			Category: aboutLimits, Name: "max-memory", Value: "1GiB", DefaultText: "1GiB",
			Usage: "give up on a chart that needs over `SIZE`",
		},
	}
}

// remoteFlags name a chart on a server, as Helm's do.
func remoteFlags() []cli.Flag {
	return []cli.Flag{
		text(aboutRemote, "repo", "take a bare NAME, as the chart or as --from, from the repository at `URL`"),
		text(aboutRemote, "version", "the `VERSION` of a chart on a server; by itself, print waitlint's version"),
		toggle(aboutRemote, "devel", "without a version, take the newest even if it is a prerelease"),
		text(aboutRemote, "from-version", "upgrade from this `VERSION` of --from, or of the chart itself"),
	}
}

// selectionFlags say which of many charts to analyse, and which of their findings count.
func selectionFlags() []cli.Flag {
	return []cli.Flag{
		text(aboutCharts, "changed-since", "check only the charts touched since this branch left `REF`"),
		text(aboutCharts, "ct-config", "read chart-testing's settings from `FILE` (default: ct.yaml)"),
		list(aboutCharts, "exclude", "leave out the charts that match `PATTERN`, such as 'examples/*'"),
		text(aboutFindings, "baseline", "accept the findings that `FILE` lists; --baseline=none shows them all"),
		list(aboutFindings, "rule", "apply only the rules in `LIST`, which waitlint rules names"),
		list(aboutFindings, "skip-rule", "apply all rules but those in `LIST`"),
		jobsFlag(),
	}
}

func jobsFlag() cli.Flag {
	return &cli.IntFlag{
		Category: aboutLimits, Name: "jobs", Aliases: []string{"j"}, DefaultText: "one per core, up to 8",
		Usage: "check `N` charts at once",
	}
}

// reportFlags say what a report holds, where it goes, and when it fails the run.
func reportFlags() []cli.Flag {
	return []cli.Flag{
		text(aboutFindings, "fail-on",
			"exit 1 from this `SEVERITY` up: "+joined(workspace.Thresholds())+" (default: error)"),
		text(aboutFindings, "new-since",
			"also simulate the upgrade from `REF`, and fail only on findings that are not there"),
		toggle(aboutFindings, "explore", "search for other values under which a chart hangs"),
		&cli.IntFlag{
			Category: aboutFindings, Name: "explore-budget", Value: defaultBudget,
			Usage: "explore, and render each chart at most `N` times",
		},
		toggle(aboutOutput, "notes", "show notes, which are otherwise only counted"),
		toggle(aboutOutput, "verbose", "show every fix, and what each chart waits for and provides"),
		quietFlag("print only what fails the run"),
		list(aboutOutput, "format", "write the report as `NAME[=FILE]`: "+joined(report.Formats())),
		colorFlag(),
	}
}

func quietFlag(usage string) cli.Flag {
	return &cli.BoolFlag{
		Category: aboutOutput, Name: "quiet", Aliases: []string{"q"}, Usage: usage, DisableDefaultText: true,
	}
}

func colorFlag() cli.Flag {
	return text(aboutOutput, "color", "`WHEN` to colour text: "+joined(colorChoices())+" (default: auto)")
}

func text(category, name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Category: category, Name: name, Aliases: aliases, Usage: usage}
}

func list(category, name, usage string, aliases ...string) cli.Flag {
	flag := cli.StringSliceFlag{Category: category, Name: name, Aliases: aliases, Usage: usage, KeepSpace: true}
	return &repeatedFlag{flag}
}

func toggle(category, name, usage string) cli.Flag {
	return &cli.BoolFlag{Category: category, Name: name, Usage: usage, DisableDefaultText: true}
}

// repeatedFlag is a list flag whose help line names it once, where the library's does so twice.
type repeatedFlag struct {
	cli.StringSliceFlag
}

func (f *repeatedFlag) String() string {
	return (&cli.StringFlag{Name: f.Name, Aliases: f.Aliases, Usage: f.Usage}).String()
}

// commaList reads a list flag whose items may also be joined with commas.
func commaList[T ~string](flags *cli.Context, name string) []T {
	var items []T
	for _, joined := range flags.StringSlice(name) {
		for item := range strings.SplitSeq(joined, ",") {
			item = strings.TrimSpace(item)
			if item != "" {
				items = append(items, T(item))
			}
		}
	}
	return items
}

// joined lists choices for a help text.
func joined[T ~string](choices []T) string { return strings.Join(names(choices), ", ") }

func names[T ~string](choices []T) []string {
	all := make([]string, len(choices))
	for i, choice := range choices {
		all[i] = string(choice)
	}
	return all
}
