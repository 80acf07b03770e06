package report

import "strings"

// section is a list of entries between a head and a foot. Without entries, it is not shown.
type section struct {
	head, foot string
	entries    []entry
}

// entry has a brief form, and may have a full one that is shown where there is room.
type entry struct{ brief, full string }

// fit writes sections in so many bytes. First it gives as many entries as it can their brief form, taking the sections
// in turns so that none crowds out another. Then it spends the rest on full forms.
func fit(sections []section, room int) (text string, omitted int) {
	kept := make([][]entry, len(sections))
	longest := 0
	for _, s := range sections {
		longest = max(longest, len(s.entries))
	}
	for turn := range longest {
		for i, s := range sections {
			if turn >= len(s.entries) {
				continue
			}
			cost := len(s.entries[turn].brief)
			if len(kept[i]) == 0 {
				cost += len(s.head) + len(s.foot)
			}
			if cost > room {
				omitted++
				continue
			}
			room -= cost
			kept[i] = append(kept[i], s.entries[turn])
		}
	}
	var out strings.Builder
	for i, s := range sections {
		if len(kept[i]) == 0 {
			continue
		}
		out.WriteString(s.head)
		for _, e := range kept[i] {
			extra := len(e.full) - len(e.brief)
			if e.full != "" && extra <= room {
				out.WriteString(e.full)
				room -= extra
				continue
			}
			out.WriteString(e.brief)
			// A full form may refer to an earlier one, so none follows one that is left out.
			if e.full != "" {
				room = 0
			}
		}
		out.WriteString(s.foot)
	}
	return out.String(), omitted
}
