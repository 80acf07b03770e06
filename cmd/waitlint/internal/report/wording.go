package report

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/waitlint/waitlint/analyzer/model"
)

// This file holds the phrases that formats share. None of them is escaped yet.

// backToStart closes a cycle where no bracket is drawn.
const backToStart = "That leads back to step 1."

// ShellCommand quotes a command's words, so that it can be pasted into a shell.
func ShellCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// Quote takes "=" for an assignment, which it is only in a command's first word.
		plain := strings.ReplaceAll(word, "=", "_")
		if q, err := syntax.Quote(plain, syntax.LangBash); err == nil && q == plain {
			quoted[i] = word
		} else if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			quoted[i] = strconv.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// headline is the message, marked where the finding is not an ordinary new one.
func (f Finding) headline() string {
	headline := f.Message
	if f.Explored != nil {
		headline += " (explored)"
	}
	if f.Existing {
		headline += " (not new)"
	}
	return headline
}

// place spells a location as path:line, relative to dir if it lies inside.
func place(location model.Location, dir string) string {
	spelt := location.File
	if dir != "" {
		spelt = strings.TrimPrefix(spelt, strings.TrimSuffix(dir, "/")+"/")
	}
	if spelt != "" && location.Line > 0 {
		spelt += ":" + strconv.Itoa(location.Line)
	}
	switch {
	case location.Packaged != "":
		spelt += " (in the archive: " + location.Packaged + ")"
	case location.Source != "" && dir != "" && path.Ext(location.File) != "":
		spelt = location.Source + " (" + path.Base(spelt) + ")"
	case location.Source != "":
		spelt = location.Source + " (" + spelt + ")"
	}
	return spelt
}

// shortfall says why a chart's status is not Checked.
func (c Chart) shortfall() string {
	var what string
	switch c.Status {
	case model.Partial:
		what = "was only partly checked"
	case model.Skipped:
		what = "was not checked"
	default:
		what = "could not be checked"
	}
	if c.Error != "" {
		what += ": " + c.Error
	}
	return c.label() + " " + what
}

// remarks lists what a reader should know about a chart, besides findings and shortfall.
func (c Chart) remarks() []string {
	return slices.Concat(c.Notices, c.coverageRemarks())
}

// someOf lists at most so many names, and counts the rest.
func someOf(names []string, most int) string {
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}

// Count words a number of things.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// remarks lists those of every chart, and then the run's notices. One that
// several charts share stands once.
func (r Report) remarks() []string {
	var remarks []string
	charts := map[string][]string{}
	for _, chart := range r.Charts {
		for _, remark := range chart.remarks() {
			if charts[remark] == nil {
				remarks = append(remarks, remark)
			}
			charts[remark] = append(charts[remark], chart.label())
		}
	}
	for i, remark := range remarks {
		who := charts[remark][0]
		if others := len(charts[remark]) - 1; others > 0 {
			who += " (and " + Count(others, "more "+r.noun()) + ")"
		}
		remarks[i] = who + ": " + remark
	}
	return slices.Concat(remarks, r.Notices, r.settingsRemarks())
}
