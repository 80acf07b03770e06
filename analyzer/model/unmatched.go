package model

import "fmt"

// Unmatched holds what the user has said of a chart's surroundings, and nothing in the chart refers to.
type Unmatched struct {
	// Existing holds the patterns of objects that nothing needs.
	Existing  []string
	Knowledge []KnowledgeEntry
}

// KnowledgeEntry names an entry in one of the user's knowledge files.
type KnowledgeEntry struct {
	// File is an index into those files, and Index one into the List, such as "tools".
	File, Index int
	List        string
	// Keys lists the commands, the images or the kinds by which the entry is found.
	Keys string
}

func (e KnowledgeEntry) String() string {
	return fmt.Sprintf("entry %d of %s (%.60s)", e.Index+1, e.List, e.Keys)
}
