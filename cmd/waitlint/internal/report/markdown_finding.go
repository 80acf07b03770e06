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
	return p.links.place(d.Location)
}

// findings tells of each what breaks, where, how to mend it, and why, in that order.
func (p page) findings(all []diagnostic) []entry {
	entries := make([]entry, len(all))
	for i, d := range all {
		head := "\n#### " + d.MarkdownTitle() + "\n\n" +
			p.where(d) + " · " + briefText(string(d.Severity)) + " " + briefCode(d.Rule) + "\n"
		fix, patch := p.bestFix(d)
		why := p.explanation(d)
		options := p.options(d)
		var open string
		if len(all) <= maxUnfolded {
			open = why
			why = ""
		}
		// A fold that holds nothing else has that heading for its title.
		if options != "" && why+patch != "" {
			options = "\n**Other options:**\n" + options
		}
		title := foldTitle(when(why != "", "explanation"), when(patch != "", "patch"), when(options != "", "other options"))
		details := when(title != "", foldStart(title)+why+patch+options+foldEnd)
		entries[i] = entry{brief: head, full: head + p.occasion(d) + fix + open + details}
	}
	return entries
}

// foldTitle names the parts that a finding has folded away.
func foldTitle(parts ...string) string {
	return capitalized(joinAnd(slices.DeleteFunc(parts, func(part string) bool { return part == "" })))
}

func capitalized(label string) string {
	if label == "" {
		return ""
	}
	return strings.ToUpper(label[:1]) + label[1:]
}

// occasion names the release, umbrella and values of a finding, where those are not the chart as it stands.
func (p page) occasion(d diagnostic) string {
	var text string
	if release := d.chart.releaseFact().text; release != "" {
		text += labelled("Release", MarkdownText(release))
	}
	if d.chartFact().text != "" {
		text += labelled("Chart", p.name(d.chart))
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
		fmt.Fprintf(&out, "%s%d. %s", when(i == 0, "\n**Why:**\n\n"), i+1, MarkdownText(step.Message))
		if step.Location.File != "" && step.Location != before {
			out.WriteString(" (" + p.links.step(step.Location, d.Location, d.chart.stepsDir()) + ")")
		}
		before = step.Location
		out.WriteString(when(d.Cycle && i == len(d.Steps)-1, ", which leads back to step 1") + "\n")
	}
	scenarios := describeScenarios(d.Scenarios, d.chart.valuesSets())
	out.WriteString(labelled(capitalized(d.scenarioVerb())+" under", MarkdownText(scenarios)))
	out.WriteString(labelled("Symptom", MarkdownText(d.Symptom)))
	out.WriteString(labelled("Same cause", MarkdownText(d.otherVictims())))
	// The place of a packed dependency says so already.
	out.WriteString(when(d.ThirdParty && d.Location.Packaged == "", "\n"+capitalized(thirdPartyAdvice)+".\n"))
	return out.String()
}

// bestFix returns the best fix with its main caveat, and its patch with the other caveats.
func (p page) bestFix(d diagnostic) (summary, patch string) {
	fixes := d.rankedFixes()
	if len(fixes) == 0 {
		return "", ""
	}
	fix := fixes[0]
	if earlier, shown := p.patched[fix.Diff]; shown {
		return labelled("Fix", "the one for "+earlier+" above fixes this too"), ""
	}
	summary = "\n" + MarkdownFix(fix) + p.applyLink(d) + "\n"
	if !fix.Verified || fix.Diff == "" {
		return summary + MarkdownCaveats(fix.Costs), ""
	}
	p.patched[fix.Diff] = p.where(d)
	patch = "\n" + MarkdownBlock("diff", fix.Diff)
	// One patch must not take the room of all findings.
	if len(patch) > p.Limit/3 {
		patch = "\nThe patch is too long to show here. `waitlint fix` prints it.\n"
	}
	main := min(len(fix.Costs), 1)
	return summary + MarkdownCaveats(fix.Costs[:main]), patch + MarkdownCaveats(fix.Costs[main:])
}

// applyLink leads to the suggestion that has the finding's best fix, if there is one.
func (p page) applyLink(d diagnostic) string {
	fix, _ := d.VerifiedFix()
	suggested, ok := p.Suggested[fix.Diff]
	if !ok || d.Existing {
		return ""
	}
	label := "Apply the suggestion"
	if suggested.Parts > 1 {
		label = fmt.Sprintf("Apply the %d suggestions as one batch", suggested.Parts)
	}
	return " → **" + markdownLink(label, suggested.Address) + "**"
}

// options lists the fixes after the best, and the remedies that were tried in vain.
func (p page) options(d diagnostic) string {
	var items []string
	for i, fix := range d.rankedFixes() {
		if i > 0 {
			items = append(items, MarkdownFix(fix))
		}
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
	return when(len(items) > 0, "\n- "+strings.Join(items, "\n- ")+"\n")
}

// MarkdownFix words a fix in one line of bounded length, with the condition of one that is not safe.
func MarkdownFix(fix model.Fix) string {
	label := "**Advice, not verified:** "
	if fix.Verified {
		label = "**Verified fix:** "
	}
	return label + briefText(fix.Title) + when(fix.Question != "", ", but "+briefText(fix.Question))
}

// MarkdownCaveats lists what a fix makes worse, in bounded length.
func MarkdownCaveats(costs []string) string {
	const most = 20
	var out strings.Builder
	for _, cost := range costs[:min(len(costs), most)] {
		out.WriteString("- Caveat: " + briefText(cost) + "\n")
	}
	return out.String()
}

// labelled makes a paragraph, unless there is nothing to say.
func labelled(label, markdown string) string {
	return when(markdown != "", "\n**"+label+":** "+markdown+"\n")
}
