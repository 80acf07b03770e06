package explore

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/explore/gates"
	"github.com/waitlint/waitlint/analyzer/internal/pipeline"
)

// input is what a trial changes, on top of the search's base.
type input struct {
	changes gates.Changes
	// release is empty for the user's release name.
	release string
	// upgrades says that the change may show only in an upgrade, so that an install with familiar waits proves nothing.
	upgrades bool
}

func (in input) String() string { return in.release + " " + in.changes.String() }

func (in input) with(changes gates.Changes) input {
	in.changes = changes
	return in
}

// extends reports whether an input holds all of another, and more.
func (in input) extends(other input) bool {
	return in.release == other.release && len(in.changes) > len(other.changes) &&
		!slices.ContainsFunc(other.changes, func(c gates.Change) bool { return !slices.Contains(in.changes, c) })
}

// args and configure must agree: the printed arguments follow the user's own.
func (s *search) args(in input) []string {
	var args []string
	for _, change := range s.base.Overlay(in.changes) {
		if assignment, asString := change.Assignment(); asString {
			args = append(args, "--set-string", assignment)
		} else {
			args = append(args, "--set", assignment)
		}
	}
	if in.release != "" {
		args = append(args, "--release-name", in.release)
	}
	return args
}

func (s *search) configure(in input) (pipeline.Config, pipeline.Values) {
	config, values := s.config, s.values
	for pair := range slices.Chunk(s.args(in), 2) {
		switch pair[0] {
		case "--set":
			values.Set = append(slices.Clip(values.Set), pair[1])
		case "--set-string":
			values.SetString = append(slices.Clip(values.SetString), pair[1])
		default:
			config.Render.ReleaseName = pair[1]
		}
	}
	return config, values
}
