package edit

import (
	"regexp"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

var (
	// oneLine is a line, or a quoted string, that holds one kubectl command or one loop around it.
	oneLine   = regexp.MustCompile(`^(?:\s*(?:- )?((?:until|while !) kubectl .*; *done|kubectl [^;&|#\\]*?);?\s*|.*[\s\[]["']((?:until|while !) kubectl .*; *done|kubectl [^;&|#\\]*?);?["']\s*\]?\s*)$`)
	loopStart = regexp.MustCompile(`^\s*(?:until|while !) kubectl .*; *do\s*$`)
	// namespaceFlag matches a masked line, so its value may be an action with spaces in it.
	namespaceFlag = regexp.MustCompile(` (?:-n|--namespace)[ =](?:"[^"]*"|[^ ;"']+)`)
)

// Guard has a script's kubectl command, or the loop that retries it, run only if a Job exists.
func (d *Draft) Guard(command model.Site, job string) {
	at, ok := d.claim(command)
	if !ok {
		return
	}
	words := at.words(job)
	if len(words) == 0 || at.index > 0 && strings.HasSuffix(at.previous().text(), `\`) {
		d.Refuse("%s does not spell the wait for %s out", at, job)
		return
	}
	text := at.text()
	test := "if kubectl get job " + text[words[0].from:words[0].to]
	if flag := namespaceFlag.FindStringIndex(at.masked()); flag != nil {
		test += text[flag[0]:flag[1]]
	}
	if loopStart.MatchString(at.masked()) {
		d.guardLoop(at, test)
	} else if span := oneLine.FindStringSubmatchIndex(at.masked()); span != nil {
		from, to := max(span[2], span[4]), max(span[3], span[5])
		d.replace(at, text[:from]+test+"; then "+text[from:to]+"; fi"+text[to:])
	} else {
		d.Refuse("%s is not one plain kubectl command", at)
	}
}

func (d *Draft) guardLoop(start line, test string) {
	done := start.last().next()
	if !done.exists() || strings.TrimSpace(done.text()) != "done" || !start.reaches(done) {
		d.Refuse("the loop at %s has no plain end", start)
		return
	}
	d.insertBefore(start, Indented(start.indent(), test+"; then")...)
	for at := start; at.index <= done.index; at = at.next() {
		if !at.isBlank() {
			d.replace(at, Indented(step, at.text())...)
		}
	}
	d.insertAfter(done, Indented(start.indent(), "fi")...)
}
