package report

import (
	"fmt"
	"io"
	"strings"
)

// Options adjusts what Write prints.
type Options struct {
	// Color turns on the colours of the text format.
	Color bool
	// Notes shows notes, which are otherwise only counted. JSON always has them.
	Notes bool
	// Verbose shows every fix, patch and cost in the text format, and the coverage in full.
	Verbose bool
	// Quiet leaves out of the text format the coverage, and the charts that were skipped or checked in part.
	Quiet bool
	// Width is the number of the terminal's columns, or 0 where that is not known.
	Width int
	// FixFlags holds the arguments with which `waitlint fix` sees what this run saw, without the paths of charts.
	FixFlags []string
	// SetsValues says that the run had values on its command line, which FixFlags leaves out.
	SetsValues bool
	// ToolVersion is waitlint's version, for the formats that record it.
	ToolVersion string
}

type format struct {
	name  string
	write func(io.Writer, Report, Options) error
}

func formats() []format {
	return []format{
		{"text", writeText},
		{"json", writeJSON},
		{"sarif", writeSARIF},
		{"github", writeGitHub},
		{"gitlab", writeGitLab},
		{"junit", writeJUnit},
		{"rdjson", writeRDJSON},
		{"markdown", writeMarkdown},
	}
}

// Formats lists the names that Write takes, the default first.
func Formats() []string {
	var names []string
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

// Write prints a report in one of Formats.
func Write(w io.Writer, format string, report Report, options Options) error {
	// A person who has named only libraries has to learn why nothing was checked.
	installable := report.withoutLibraries()
	showsLibraries := options.Verbose || format == "json" || format == "text" && len(installable.Charts) == 0
	if !showsLibraries {
		report = installable
	}
	for _, f := range formats() {
		if f.name == format {
			return f.write(w, report.merged(), options)
		}
	}
	return unknownFormat(format, Formats())
}

func unknownFormat(name string, known []string) error {
	return fmt.Errorf("unknown format %q: use one of %s", name, strings.Join(known, ", "))
}
