package edit

import (
	"regexp"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

var (
	// waitLine is a line, or a quoted string, that holds one kubectl command or one loop around it.
	waitLine = regexp.MustCompile(`^(\s*(?:- )?|.*[\s\[]["'])((?:until kubectl .*; *done|kubectl [^;&|#\\]*?));?(\s*|["']\s*\]?\s*)$`)
	// namespaceFlag matches a masked line, so its value may be an action with spaces in it.
	namespaceFlag = regexp.MustCompile(` (?:-n|--namespace)[ =][^ ;]+`)
)

// Guard has a script's kubectl command run only if a Job exists.
func (d *Draft) Guard(command model.Site, job string) {
	at, ok := d.claim(command)
	if !ok {
		return
	}
	span := waitLine.FindStringSubmatchIndex(at.masked())
	words := at.words(job)
	if span == nil || len(words) == 0 || at.index > 0 && strings.HasSuffix(at.previous().text(), `\`) {
		d.Refuse("%s is not one plain kubectl command", at)
		return
	}
	text, from, to := at.text(), span[4], span[5]
	if quoted := strings.ContainsAny(text[max(from-1, 0):from], `"'`); !quoted && strings.TrimSpace(text[span[6]:]) != "" {
		to = len(strings.TrimRight(text, " "))
		span[6] = to
	}
	test := "kubectl get job " + text[words[0].from:words[0].to]
	if flag := namespaceFlag.FindStringIndex(at.masked()[from:to]); flag != nil {
		test += text[from:to][flag[0]:flag[1]]
	}
	d.replace(at, text[:from]+"if "+test+"; then "+text[from:to]+"; fi"+text[span[6]:])
}
