package load

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// Cache holds what has been worked out for some charts, so that it is worked out once. The zero value is ready,
// and safe for concurrent use.
type Cache struct {
	results sync.Map
	size    atomic.Int64
	// outer, if set, is read but never added to.
	outer *Cache
}

// Remember returns what compute gave for the same key in this cache. The key must therefore hold all that the
// result depends on, and have a type of its own. A caller waits for a result that another is working on.
func Remember[K comparable, V any](c *Cache, key K, compute func() V) V {
	stored, known := c.results.Load(key)
	if !known && c.outer != nil {
		stored, known = c.outer.results.Load(key)
	}
	if !known {
		stored, _ = c.results.LoadOrStore(key, sync.OnceValue(compute))
	}
	value, _ := stored.(func() V)
	return value()
}

// Memo is Remember in a chart's cache, which its edited copies share.
func Memo[K comparable, V any](c *Chart, key K, compute func() V) V {
	return Remember(c.cache, key, compute)
}

// RememberOrFail is Remember for work that may fail. It remembers the failure too.
func RememberOrFail[K comparable, V any](c *Cache, key K, compute func() (V, error)) (V, error) {
	return Remember(c, key, func() func() (V, error) { return sync.OnceValues(compute) })()
}

// MemoOrFail is RememberOrFail in a chart's cache.
func MemoOrFail[K comparable, V any](c *Chart, key K, compute func() (V, error)) (V, error) {
	return RememberOrFail(c.cache, key, compute)
}

// Apart returns a copy of the chart that profits from its cache, and adds nothing to that.
func (c *Chart) Apart() *Chart {
	apart := *c
	apart.cache = &Cache{outer: c.cache}
	return &apart
}

// Size counts the bytes of text that the cache's results were made from. They take a few times as much memory.
func (c *Cache) Size() int64 { return c.size.Load() }

// Keeps adds to the Size of the chart's cache.
func (c *Chart) Keeps(bytes int) { c.cache.size.Add(int64(bytes)) }

// Digest is the same for two charts that render alike and spell their files alike, wherever they were read.
type Digest [sha256.Size]byte

// Digest must not be asked of rendered manifests.
func (c *Chart) Digest() Digest {
	type tree *unit
	return Memo(c, tree(c.root), func() Digest {
		hash := sha256.New()
		for u := range c.root.all() {
			fmt.Fprintf(hash, "%q %q %#v %t %t %d %d\n", u.dir, u.standIn, u.entry, u.required, u.downloaded, len(u.files), len(u.children))
			for _, name := range slices.Sorted(maps.Keys(u.unresolved)) {
				fmt.Fprintf(hash, "%q %T %[2]q\n", name, u.unresolved[name])
			}
			for _, file := range u.files {
				fmt.Fprintf(hash, "%q %q %q %#v ", file.Path, file.name, file.packaged, file.anchor)
				fmt.Fprintln(hash, file.Editable, file.ThirdParty, len(file.Data))
				hash.Write(file.Data)
			}
		}
		return Digest(hash.Sum(nil))
	})
}
