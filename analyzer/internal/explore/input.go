package explore

import (
	"cmp"
	"slices"

	"github.com/waitlint/waitlint/analyzer/internal/gates"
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
	args := argsOf(s.base.Overlay(in.changes))
	if made := s.values.Placeholders; made != nil {
		args = slices.Concat(made.Args, args)
	}
	if in.release != "" {
		args = append(args, "--release-name", in.release)
	}
	return args
}

func argsOf(changes gates.Changes) []string {
	var args []string
	for _, change := range changes {
		if assignment, asString := change.Assignment(); asString {
			args = append(args, "--set-string", assignment)
		} else {
			args = append(args, "--set", assignment)
		}
	}
	return args
}

func (s *search) configure(in input) (pipeline.Config, pipeline.Values) {
	config := s.config
	// A trial shares its renders only with its anticipation.
	config.Shared = true
	values := s.values
	values.Values = s.base.Overlay(in.changes).Over(values.Values)
	config.Render.ReleaseName = cmp.Or(in.release, config.Render.ReleaseName)
	return config, values
}
