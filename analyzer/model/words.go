package model

import (
	"fmt"
	"slices"
	"strings"
)

// InWords joins names as a sentence does. Where there are more than most, the last item counts the rest.
func InWords(names []string, most int) string {
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
