package gitops

import (
	"path"
	"slices"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/gitops/cluster"
	"github.com/waitlint/waitlint/analyzer/internal/gitops/files"
	"github.com/waitlint/waitlint/analyzer/model"
)

// group holds the entries of one cluster.
type group struct {
	entries []*entry
	// isWhole says that they are all that the tool is pointed at, so that a name which none of them leads
	// to is missing.
	isWhole bool
}

// groupsOf sorts entries into clusters. Few files say which cluster they are for, so entries share
// one unless something parts them: their root folder, or a name that they declare differently.
func groupsOf(entries []*entry) []group {
	var groups []group
	for _, together := range partition(entries, (*entry).clusterKey) {
		first := together[0]
		parts := [][]*entry{together}
		if !first.rootIsNamed {
			parts = partWhileClashing(together)
		}
		for _, part := range parts {
			isWhole := first.alone.selfManaged || first.root != "" && len(parts) == 1 && appliesFolders(part)
			groups = append(groups, group{entries: part, isWhole: isWhole})
		}
	}
	return groups
}

// straysOf returns the names that are declared outside the whole clusters. Somebody may apply those to
// any cluster by hand.
func straysOf(groups []group) map[model.Ref]bool {
	strays := map[model.Ref]bool{}
	for _, g := range groups {
		for _, e := range g.entries {
			for name := range e.alone.Declared {
				strays[name.Ref] = strays[name.Ref] || !g.isWhole
			}
		}
	}
	return strays
}

func appliesFolders(entries []*entry) bool {
	return slices.ContainsFunc(entries, func(e *entry) bool { return len(e.alone.Built) > 0 })
}

// clusterKey is the same for entries that may share a cluster.
func (e *entry) clusterKey() string {
	switch {
	case e.kind == helmfileEntry && path.Base(path.Dir(e.name)) == "helmfile.d":
		return path.Dir(e.name) + " " + e.values.Name
	case !e.holdsObjects() || e.alone.selfManaged:
		return e.name + " " + e.values.Name
	}
	return e.root
}

// findRoot gives an entry the folder that Flux is pointed at: one that a file names, or else one below clusters/.
func (r *Reader) findRoot(e *entry) {
	for _, root := range r.flux.Roots {
		if files.Below(root, e.name) && r.IsDir(root) {
			e.root = root
			e.rootIsNamed = true
			return
		}
	}
	dir := e.name
	if e.kind != overlayEntry {
		dir = path.Dir(e.name)
	}
	e.root = files.ClusterFolder(dir)
}

// partWhileClashing parts entries by their folders, from the outside in, and at last by file.
func partWhileClashing(entries []*entry) [][]*entry {
	if len(entries) == 1 || !clash(entries) {
		return [][]*entry{entries}
	}
	top := commonFolder(entries)
	parts := partition(entries, func(e *entry) string {
		child, _, isDeeper := strings.Cut(files.Rebase(e.name, top, "."), "/")
		if !isDeeper && e.kind != overlayEntry {
			return "" // the files of one folder stay together for now
		}
		return child
	})
	if len(parts) == 1 {
		return partition(entries, func(e *entry) string { return e.name + " " + e.values.Name })
	}
	var groups [][]*entry
	for _, part := range parts {
		groups = append(groups, partWhileClashing(part)...)
	}
	return groups
}

// clash reports whether two entries cannot be in one cluster, as they lead to the same name. Within
// a root folder, two Kustomizations may well apply the same file, so there the files have to differ.
func clash(entries []*entry) bool {
	declaredAt := map[cluster.Identity]model.Location{}
	for _, e := range entries {
		for name, u := range e.alone.Declared {
			at, isTaken := declaredAt[name]
			isShared := e.root != "" && at == u.At && u.HasParent()
			if isTaken && !isShared {
				return true
			}
			declaredAt[name] = u.At
		}
	}
	return false
}

func partition(entries []*entry, key func(*entry) string) [][]*entry {
	var parts [][]*entry
	indexes := map[string]int{}
	for _, e := range entries {
		index, seen := indexes[key(e)]
		if !seen {
			index = len(parts)
			indexes[key(e)] = index
			parts = append(parts, nil)
		}
		parts[index] = append(parts[index], e)
	}
	return parts
}
