package workspace

import (
	"fmt"
	"path/filepath"

	"github.com/waitlint/waitlint/analyzer/internal/lists"
	"github.com/waitlint/waitlint/analyzer/model"
)

// noticeIdleChanges tells of each changed template that no set of values switches on. The chart passes whatever
// such a template holds.
func (w *Workspace) noticeIdleChanges(analyses []*job) {
	const mostNamed = 3
	for _, a := range analyses {
		// A release is deployed with its own values only, and exploring tries others by itself.
		if a.Result.Inventory == nil || a.Declared != nil || a.Result.Coverage != nil {
			continue
		}
		// Values that do not render may be the ones that switch it on.
		if len(a.Result.Unrendered) > 0 {
			continue
		}
		changed := lists.Filter(a.Result.Inventory.IdleTemplates, func(name string) bool {
			return w.changed[filepath.Join(a.Real, name)]
		})
		if len(changed) == 0 {
			continue
		}
		place := "ci/"
		if len(w.stored.of(a.Chart).Values) > 0 {
			place = "its `values` in .waitlint.yaml, which replace those in ci/"
		}
		a.Notices = append(a.Notices, fmt.Sprintf(
			"the change is to %s, which these values switch off; "+
				"to have that checked, add values that switch it on to %s", model.InWords(changed, mostNamed), place))
	}
}

// noteChanges remembers files, by their real paths, as changed.
func (w *Workspace) noteChanges(files []string) {
	for _, file := range files {
		w.changed[file] = true
	}
}
