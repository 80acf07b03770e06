package needs

import (
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/internal/shell"
	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// readCall returns what an entry says of a container's call, and notes that the entry was of use.
func (r *Release) readCall(call *shell.Call, c *container) (tools.Reading, bool) {
	reading, known := r.table.Read(call, c.Spec.Image)
	if known {
		r.applied[reading.Entry] = true
	}
	return reading, known
}

// UnmatchedEntries returns the user's own knowledge entries that apply to none of the objects.
func (r *Release) UnmatchedEntries() []model.KnowledgeEntry {
	var unmatched []model.KnowledgeEntry
	for number, file := range r.origin.Knowledge {
		note := func(list string, index int, keys string, matched bool) {
			if !matched {
				unmatched = append(unmatched, model.KnowledgeEntry{File: number, List: list, Index: index, Keys: keys})
			}
		}
		entries := catalog.Of(file)
		for i, tool := range entries.Tools {
			note("tools", i, keysOf(tool.Entry), r.applied[&entries.Tools[i].Entry] || r.runsDefault(tool))
		}
		for i, server := range entries.Servers {
			note("servers", i, keysOf(server.Entry), r.applied[&entries.Servers[i].Entry])
		}
		for i, controller := range entries.Controllers {
			note("controllers", i, strings.Join(controller.Kind, ", "), r.hasControlled(&entries.Controllers[i]))
		}
		for i, database := range entries.Databases {
			note("databases", i, strings.Join(database.Images, ", "), r.runsDatabase(&entries.Databases[i]))
		}
	}
	return unmatched
}

func keysOf(entry catalog.Entry) string {
	return strings.Join(slices.Concat(entry.Commands, entry.Images), ", ")
}

func (r *Release) hasControlled(entry *catalog.Controller) bool {
	return slices.ContainsFunc(r.Objects, func(object *model.Object) bool {
		controller := r.plans[object].controller
		return controller != nil && controller.Controller == entry
	})
}

// runsDefault reports whether an entry may have given a container its command, which other entries then read.
func (r *Release) runsDefault(entry catalog.Tool) bool {
	hasImage := func(c *container) bool { return tools.NamesImage(entry.Images, c.Spec.Image) }
	return len(entry.Default) > 0 && r.hasContainer(hasImage)
}

func (r *Release) runsDatabase(entry *catalog.Database) bool {
	return r.hasContainer(func(c *container) bool { return r.databaseEntry(c) == entry })
}

func (r *Release) hasContainer(fits func(*container) bool) bool {
	return slices.ContainsFunc(r.pods, func(plan *Plan) bool { return slices.ContainsFunc(plan.containers, fits) })
}
