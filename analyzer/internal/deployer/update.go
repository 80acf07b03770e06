package deployer

import (
	"slices"

	"github.com/waitlint/waitlint/analyzer/model"
)

// SparesUpdate reports whether the deployer gets past an update that the API would refuse, because it then
// makes the object anew or does not send the change. Helm's --force only replaces, which the API refuses as well.
func (d *Deployer) SparesUpdate(before, after *model.Object) bool {
	isForced := func(object *model.Object) bool {
		return d.readRole(d.readerOf(object)).forced
	}
	return isForced(after) || isForced(before) || d.Ignores(after)
}

// Ignores reports whether the release has the deployer leave some fields of an object as the cluster has them.
func (d *Deployer) Ignores(object *model.Object) bool {
	return slices.ContainsFunc(d.tunings[Upgrade].IgnoredDifferences, func(ignored string) bool {
		return ignored == "*" || ignored == object.Kind || ignored == object.String()
	})
}

// Repeats returns the regular objects that a manifest has for the second time, if the operation fails on them.
// Helm 3's install creates each one, while every other apply patches what is there.
func (d *Deployer) Repeats(operation Operation, m *Manifest) []model.Repeat {
	if operation != Install || d.AppliesOver(operation) {
		return nil
	}
	return m.repeats
}

// IsHook reports whether the deployer takes an object for a hook.
func (d *Deployer) IsHook(object *model.Object) bool {
	return d.readRole(d.readerOf(object)).hook
}
