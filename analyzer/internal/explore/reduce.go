package explore

import (
	"context"
	"slices"
)

// reduce drops changes, by halves and then one by one, as long as a fault stays.
func (s *search) reduce(ctx context.Context, in input, at place) input {
	for size := (len(in.changes) + 1) / 2; size > 0 && len(in.changes) > 1; {
		before := len(in.changes)
		in = s.dropRuns(ctx, in, at, size)
		// Without one change, another may have become needless, so single ones are tried until none goes.
		if size > 1 || len(in.changes) == before {
			size = min(size/2, (len(in.changes)+1)/2)
		}
	}
	return in
}

func (s *search) dropRuns(ctx context.Context, in input, at place, size int) input {
	for i := 0; i < len(in.changes) && size < len(in.changes); {
		fewer := in.with(slices.Delete(slices.Clone(in.changes), i, min(i+size, len(in.changes))))
		if !s.gates.Refuses(s.base.Overlay(fewer.changes)) && s.shows(s.try(ctx, fewer), at) {
			in = fewer
		} else {
			i += size
		}
	}
	return in
}
