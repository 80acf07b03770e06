package cli

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/waitlint/waitlint/analyzer"
	"github.com/waitlint/waitlint/analyzer/model"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/check"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/config"
)

// commandLine is a shell command under construction.
type commandLine []string

// add appends a flag once for each of its values that is not empty.
func (c *commandLine) add(flag string, values ...string) {
	for _, value := range values {
		if value != "" {
			*c = append(*c, "--"+flag, value)
		}
	}
}

func (c *commandLine) addSwitch(flag string, state config.Switch) {
	if state != 0 {
		*c = append(*c, "--"+flag+"="+strconv.FormatBool(state == config.On))
	}
}

func (c *commandLine) String() string {
	words := slices.Clone(*c)
	for i, word := range words {
		// The quoter takes any word with "=" for an assignment, which an argument cannot be.
		plain := strings.ReplaceAll(word, "=", "_")
		if quoted, err := syntax.Quote(plain, syntax.LangBash); err != nil || quoted != plain {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// reproduce returns a command that shows a finding again: one chart, one set of values, and
// every setting that is not waitlint's default.
func (s *session) reproduce(a *analysis, finding model.Finding, spell spelling) string {
	command := commandLine{"waitlint", s.operand(a, spell)}
	command.add("config", spell(s.flags.String("config")))
	command.addRelease(a.request.Release)
	if from := s.flags.String("from"); strings.HasPrefix(from, gitPrefix) {
		command.add("from", from)
	} else {
		command.add("from", spell(from))
	}
	if earlier := a.request.FromValues; earlier != nil {
		command.addFiles("from-values", earlier.Files, spell)
	}
	if i := slices.IndexFunc(a.request.Values, func(set analyzer.Values) bool { return shows(finding, set) }); i >= 0 {
		command.addValues(a.request.Values[i], spell)
	}
	if finding.Explored != nil {
		command = append(command, finding.Explored.Args...)
	}
	if a.result.Status == analyzer.Partial && a.request.Chart.Options.AllowMissingDeps {
		command = append(command, "--allow-missing-deps")
	}
	if finding.Severity == model.Note {
		command = append(command, "--notes")
	}
	return command.String()
}

func (s *session) operand(a *analysis, spell spelling) string {
	if a.Path == check.Stdin {
		return check.Stdin
	}
	path := spell(a.name())
	if strings.HasPrefix(path, "-") || s.flags.App.Command(path) != nil {
		return "./" + path
	}
	return path
}

func shows(finding model.Finding, set analyzer.Values) bool {
	return len(finding.Scenarios) > 0 && finding.Scenarios[0].Values == set.Name
}

func (c *commandLine) addRelease(release config.Release) {
	c.add("release-name", release.Name)
	c.add("namespace", release.Namespace)
	c.add("kube-version", release.KubeVersion)
	c.add("api-versions", strings.Join(release.APIVersions, ","))
	c.add("deployer", strings.Join(release.Deployers, ","))
	c.add("action", strings.Join(config.Names(release.Actions), ","))
	c.addSwitch("wait", release.Wait)
	c.addSwitch("wait-for-jobs", release.WaitForJobs)
}

func (c *commandLine) addFiles(flag string, files []analyzer.ValuesFile, spell spelling) {
	for _, file := range files {
		if file.Name == check.Stdin {
			c.add(flag, file.Name)
		} else {
			c.add(flag, spell(file.Name))
		}
	}
}

func (c *commandLine) addValues(values analyzer.Values, spell spelling) {
	c.addFiles("values", values.Files, spell)
	c.add("set", redactEach(values.Set, redactAssignments)...)
	c.add("set-string", redactEach(values.SetString, redactAssignments)...)
	c.add("set-file", values.SetFile...)
	c.add("set-json", redactEach(values.SetJSON, redactJSON)...)
	c.add("set-literal", redactEach(values.SetLiteral, redactAssignment)...)
}
