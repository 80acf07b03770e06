package lists

import "slices"

// All reports whether something holds for every item.
func All[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Filter returns a new list of the items to keep.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Without returns a new list of the items that the other list lacks.
func Without[T comparable](items, other []T) []T {
	return Filter(items, func(item T) bool { return !slices.Contains(other, item) })
}

// Common returns the items that all of the lists have, in the order of the first.
func Common[T comparable](all [][]T) []T {
	if len(all) == 0 {
		return nil
	}
	return Filter(all[0], func(item T) bool {
		return All(all[1:], func(other []T) bool { return slices.Contains(other, item) })
	})
}
