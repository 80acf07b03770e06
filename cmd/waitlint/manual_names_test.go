package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/waitlint/waitlint/cmd/waitlint/internal/report"
	"github.com/waitlint/waitlint/docs"
)

// These tests hold the manual's lists to the program: it names all that exists, and nothing else.

var (
	flagName       = regexp.MustCompile("(?m)(?:^|[ `\\[])(--[a-z][a-z-]*|-[a-z]\\b)")
	quotedWord     = regexp.MustCompile("`([a-zA-Z-]+)`")
	firstColumn    = regexp.MustCompile(`(?m)^\| ([^|]*) \|`)
	helpedCommand  = regexp.MustCompile(`(?m)^   ([a-z][a-z-]*)  `)
	helpedFlags    = regexp.MustCompile(`(?m)^   (--.*?)  `)
	exampleCommand = regexp.MustCompile("(?m)(?:^|\\$ |\\| |`)waitlint ([^`|#\n]*)")
)

func TestTheManualListsEveryFlagAndCommand(t *testing.T) {
	page := readProjectFile(t, "docs/command-line.md")
	listed := captures(flagName, page+readProjectFile(t, "docs/pr-bot.md"))
	var flags []string
	for command, taken := range flagsByCommand(t) {
		flags = append(flags, taken...)
		if command != "" && !strings.Contains(page, "`"+command) {
			t.Errorf("command-line.md lacks the command %s", command)
		}
	}
	// The short form of --help needs no mention.
	sameNames(t, "flag", append(listed, "-h"), flags)
}

func TestTheManualsCommandsTakeTheirFlags(t *testing.T) {
	flags := flagsByCommand(t)
	for _, page := range manualPages(t) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, arguments := range captures(exampleCommand, string(text)) {
			command, _, _ := strings.Cut(arguments, " ")
			taken, isCommand := flags[command]
			if !isCommand {
				taken = flags[""]
			}
			for _, flag := range captures(flagName, arguments) {
				if !slices.Contains(taken, flag) {
					t.Errorf("%s shows \"waitlint %s\", which does not take %s", page, arguments, flag)
				}
			}
		}
	}
}

func TestTheManualListsEveryConfigurationKey(t *testing.T) {
	var schema configSchema
	if err := json.Unmarshal(docs.ConfigSchema(), &schema); err != nil {
		t.Fatal(err)
	}
	describedNames(t, "configuration key", readProjectFile(t, "docs/configuration.md"), schema.keys())
}

func TestTheManualListsEveryJSONField(t *testing.T) {
	page := section(t, "docs/output.md", "JSON")
	describedNames(t, "JSON field", page, jsonFields(reflect.TypeFor[report.Report]()))
}

func TestTheManualListsEveryKindOfFix(t *testing.T) {
	kinds := captures(regexp.MustCompile(`FixKind = "(.*)"`), readProjectFile(t, "analyzer/model/remedy.go"))
	sameNames(t, "kind of fix", tabulated(section(t, "docs/fixes.md", "Kinds of fix")), kinds)
}

func TestTheManualListsEveryCauseOfAGap(t *testing.T) {
	causes := captures(regexp.MustCompile(`GapCause = "(.*)"`), readProjectFile(t, "analyzer/model/gap.go"))
	secondColumn := captures(regexp.MustCompile(`(?m)^\|[^|]*\|([^|]*)\|`), section(t, "docs/output.md", "Statuses"))
	sameNames(t, "cause of a gap", captures(quotedWord, strings.Join(secondColumn, " ")), causes)
}

func TestTheManualListsEveryInputOfTheAction(t *testing.T) {
	inputs, _, _ := strings.Cut(readProjectFile(t, "action.yml"), "\noutputs:")
	names := captures(regexp.MustCompile(`(?m)^  ([a-z-]+):$`), inputs)
	sameNames(t, "input", tabulated(section(t, "docs/ci.md", "GitHub Actions")), names)
}

// flagsByCommand reads each command's flags from its help. A plain run has the empty name.
func flagsByCommand(t *testing.T) map[string][]string {
	flags := map[string][]string{}
	for _, command := range append(captures(helpedCommand, replay(t, "$ waitlint --help\n")), "") {
		help := replay(t, "$ waitlint "+command+" --help\n")
		flags[command] = captures(flagName, strings.Join(captures(helpedFlags, help), " "))
	}
	return flags
}

// configSchema is the part of a JSON Schema that names keys.
type configSchema struct {
	Properties map[string]configSchema `json:"properties"`
	Items      *configSchema           `json:"items"`
}

func (s configSchema) keys() []string {
	keys := slices.Collect(maps.Keys(s.Properties))
	for _, property := range s.Properties {
		keys = append(keys, property.keys()...)
	}
	if s.Items != nil {
		keys = append(keys, s.Items.keys()...)
	}
	return keys
}

// jsonFields returns the names in a type's JSON encoding, at every depth.
func jsonFields(target reflect.Type) []string {
	if target.Kind() == reflect.Pointer || target.Kind() == reflect.Slice {
		return jsonFields(target.Elem())
	}
	if target.Kind() != reflect.Struct {
		return nil
	}
	var names []string
	for field := range target.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" {
			continue
		}
		if name != "" {
			names = append(names, name)
		}
		names = append(names, jsonFields(field.Type)...)
	}
	return names
}

// describedNames demands that the text quotes each name somewhere, and that its tables have rows for no others.
func describedNames(t *testing.T, what, text string, names []string) {
	t.Helper()
	quoted := slices.DeleteFunc(captures(quotedWord, text), func(word string) bool {
		return !slices.Contains(names, word)
	})
	sameNames(t, what, append(quoted, tabulated(text)...), names)
}

func sameNames(t *testing.T, what string, listed, actual []string) {
	t.Helper()
	if len(actual) == 0 {
		t.Fatalf("found no %s in the program", what)
	}
	for _, name := range without(actual, listed) {
		t.Errorf("the manual lacks the %s %s", what, name)
	}
	for _, name := range without(listed, actual) {
		t.Errorf("the manual has the %s %s, which does not exist", what, name)
	}
}

func without(names, others []string) []string {
	rest := slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool {
		return slices.Contains(others, name)
	})
	return slices.Compact(rest)
}

// tabulated returns the quoted words in the first column of the text's tables.
func tabulated(text string) []string {
	return captures(quotedWord, strings.Join(captures(firstColumn, text), " "))
}

// section returns the text below a second-level heading.
func section(t *testing.T, page, heading string) string {
	t.Helper()
	_, text, found := strings.Cut(readProjectFile(t, page), "\n## "+heading+"\n")
	if !found {
		t.Fatalf("%s has no section %q", page, heading)
	}
	text, _, _ = strings.Cut(text, "\n## ")
	return text
}

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text string) []string {
	var groups []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func readProjectFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(projectRoot, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
