package edit

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/model"
)

// dictEntry is a key and its value as two string literals in an action, from where the template prints them as YAML.
type dictEntry struct {
	at line
	// from, value and to are the offsets of the key, the value and its end.
	from, value, to int
}

// inDict finds the one place in an object's own template that puts an annotation into a dict.
func (d *Draft) inDict(site model.Site) (dictEntry, bool) {
	origin := d.origin(site)
	value, isAnnotation := site.Object.Annotations[keyOf(site)]
	if !isAnnotation || origin.Literal || !origin.Present {
		return dictEntry{}, false
	}
	pair := regexp.MustCompile(` *` + regexp.QuoteMeta(strconv.Quote(keyOf(site))) + `\s+(` +
		regexp.QuoteMeta(strconv.Quote(value)) + `)`)
	var found []dictEntry
	kinds := 0
	for at := (line{d.open(origin.Template), 0}); at.exists(); at = at.next() {
		for _, span := range pair.FindAllStringSubmatchIndex(at.text(), -1) {
			found = append(found, dictEntry{at, span[0], span[2], span[3]})
		}
		if strings.HasPrefix(at.text(), "kind:") {
			kinds++
		}
	}
	// With a second object in the file, there is no telling which of them print the dict.
	if len(found) != 1 || kinds != 1 || !found[0].at.isActionOnly() {
		return dictEntry{}, false
	}
	_, ok := d.reserve(site.Object.At("kind"))
	return found[0], ok
}

func (d *Draft) setInDict(e dictEntry, value string) {
	_, bare := unquote(value)
	d.splice(e.at, e.value, e.to, strconv.Quote(bare))
}

func (d *Draft) removeFromDict(e dictEntry) {
	if before := e.at.text()[:e.from]; strings.Contains(before, " set ") && !strings.Contains(before, "dict") {
		d.replace(e.at)
		d.tidyBlock(e.at)
	} else {
		d.splice(e.at, e.from, e.to, "")
	}
}

var emptyDict = regexp.MustCompile(`^\s*\{\{-?\s*(\$\w+) := \(?dict\s*\)?\s*-?\}\}\s*$`)

// tidyDict removes the variable on a line if the edits leave it an empty dict, which is only merged into others.
func (d *Draft) tidyDict(at line) {
	match := emptyDict.FindStringSubmatch(strings.Join(at.file.edited(at.index, at.index), "\n"))
	if match == nil {
		return
	}
	use := regexp.MustCompile(regexp.QuoteMeta(match[1]) + `\b`)
	merged := regexp.MustCompile(`\b(?:list|merge\w*)(?: +[$.][\w.]+)+( +` + use.String() + `)`)
	spans := map[line][]int{}
	for below := at.next(); below.exists(); below = below.next() {
		uses := len(use.FindAllString(below.text(), -1))
		if span := merged.FindStringSubmatchIndex(below.text()); span != nil && uses == 1 {
			spans[below] = span[2:]
		} else if uses > 0 {
			return
		}
	}
	d.change(at).splices = nil
	d.replace(at)
	for below, span := range spans {
		d.splice(below, span[0], span[1], "")
	}
}
