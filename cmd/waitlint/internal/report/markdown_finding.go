package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

var severityMarks = map[model.Severity]string{model.Error: "❌", model.Warning: "⚠️", model.Note: "ℹ️"}

// MarkdownTitle is the finding's severity and message, as one line of bounded length.
func (f Finding) MarkdownTitle() string {
	return severityMarks[f.Severity] + " " + briefText(f.Message)
}

// shortMarkdown is for tools that wrap it in a comment of their own.
func (d diagnostic) shortMarkdown() string {
	text := MarkdownText(d.headline())
	if explanation := d.explanation(); explanation != "" {
		text += "\n\n" + MarkdownBlock("text", explanation)
	}
	return text
}

// line tells of a finding in a list.
func (p page) line(d diagnostic) string {
	return d.MarkdownTitle() + " (" + briefCode(d.Rule) + " at " + p.where(d) + ")"
}

func (p page) where(d diagnostic) string {
	if d.Location.File == "" {
		return p.name(d.chart)
	}
	return p.links.place(d.Location, "")
}

// findings tells of each what breaks, where, why, and how to mend it, in that order.
func (p page) findings(all []diagnostic) []entry {
	entries := make([]entry, len(all))
	for i, d := range all {
		head := when(i > 0, "\n---\n") + "\n#### " + d.MarkdownTitle() + "\n\n" +
			p.where(d) + " · " + briefText(string(d.Severity)) + " " + briefCode(d.Rule) + "\n"
		fix, folds := p.remedies(d)
		why := p.explanation(d)
		if len(all) > maxUnfolded {
			folds = foldAway("Why", why) + folds
			why = ""
		}
		entries[i] = entry{brief: head, full: head + p.occasion(d) + why + fix + folds}
	}
	return entries
}

// occasion names the release and the values that a finding is about, where those are not the chart as it stands.
func (p page) occasion(d diagnostic) string {
	var text string
	if release := d.chart.releaseFact().text; release != "" {
		text += labelled("Release", MarkdownText(release))
	}
	if d.Explored != nil {
		text += labelled("Only with", exploredInput(d.Explored.Args))
	}
	return text
}

// exploredInput words pairs of a flag and its value without the flags.
func exploredInput(args []string) string {
	var inputs []string
	for pair := range slices.Chunk(args, 2) {
		inputs = append(inputs, when(pair[0] == "--release-name", "the release name ")+codeSpan(pair[len(pair)-1]))
	}
	return joinAnd(inputs)
}

func (p page) explanation(d diagnostic) string {
	var out strings.Builder
	var before model.Location
	for i, step := range d.Steps {
		fmt.Fprintf(&out, "%s%d. %s", when(i == 0, "\n"), i+1, MarkdownText(step.Message))
		if step.Location.File != "" && step.Location != before {
			out.WriteString(" (" + p.links.place(step.Location, d.chart.stepsDir()) + ")")
		}
		before = step.Location
		out.WriteString(when(d.Cycle && i == len(d.Steps)-1, ", which leads back to step 1") + "\n")
	}
	out.WriteString(labelled("Fails under", MarkdownText(describeScenarios(d.Scenarios, d.chart.valuesSets()))))
	out.WriteString(labelled("Symptom", MarkdownText(d.Symptom)))
	out.WriteString(labelled("Same cause", MarkdownText(d.otherVictims())))
	out.WriteString(when(d.ThirdParty, "\nThe fault lies wholly in a dependency.\n"))
	return out.String()
}

// remedies returns the best fix, and the folded parts that have its patch and the other options.
func (p page) remedies(d diagnostic) (best, folds string) {
	fixes := d.rankedFixes()
	if len(fixes) == 0 {
		return "", p.options(d, nil)
	}
	fix := fixes[0]
	if earlier, shown := p.patched[fix.Diff]; shown {
		return labelled("Fix", "the one for "+earlier+" above mends this too"), ""
	}
	best = "\n" + MarkdownFix(fix, true)
	if suggested, ok := p.Suggested[fix.Diff]; ok {
		label := "Apply the suggestion"
		if suggested.Parts > 1 {
			label = fmt.Sprintf("Apply the %d suggestions as one batch", suggested.Parts)
		}
		best += "\n**" + markdownLink(label, suggested.Address) + "**\n"
	}
	if fix.Verified && fix.Diff != "" {
		p.patched[fix.Diff] = p.where(d)
		patch := "\n" + MarkdownBlock("diff", fix.Diff)
		// One patch must not take the room of all findings.
		if len(patch) > p.Limit/3 {
			patch = "\nIt is too long to show here. `waitlint fix` prints it.\n"
		}
		folds = foldAway("Patch", patch)
	}
	return best, folds + p.options(d, fixes[1:])
}

// options folds the other fixes, and the remedies that were tried in vain.
func (p page) options(d diagnostic, others []model.Fix) string {
	var items []string
	for _, fix := range others {
		items = append(items, strings.TrimSpace(MarkdownFix(fix, false)))
	}
	for _, rejected := range d.Rejected {
		items = append(items, "**Would not work:** "+MarkdownText(rejected.Title+", because "+rejected.Reason))
	}
	if !p.forReviewer && d.Workaround != "" {
		items = append(items, "**Workaround:** "+MarkdownText(d.Workaround))
	}
	if !p.forReviewer && d.Reproduce != "" {
		items = append(items, "**Reproduce:** "+codeSpan(d.Reproduce))
	}
	return foldAway("Other options", when(len(items) > 0, "\n- "+strings.Join(items, "\n- ")+"\n"))
}

// MarkdownFix words a fix in lines of bounded length. The condition of one that is not safe is in the same sentence.
func MarkdownFix(fix model.Fix, withCosts bool) string {
	const mostCosts = 10
	text := "**Advice, not verified:** "
	if fix.Verified {
		text = "**Verified fix:** "
	}
	text += briefText(fix.Title) + when(fix.Question != "", ", but "+briefText(fix.Question)) + "\n"
	if withCosts {
		for _, cost := range fix.Costs[:min(len(fix.Costs), mostCosts)] {
			text += "- Caveat: " + briefText(cost) + "\n"
		}
	}
	return text
}

// labelled makes a paragraph, unless there is nothing to say.
func labelled(label, markdown string) string {
	return when(markdown != "", "\n**"+label+":** "+markdown+"\n")
}

func foldAway(title, markdown string) string {
	return when(markdown != "", foldStart(title)+markdown+foldEnd)
}
