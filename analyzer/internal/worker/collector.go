package worker

import (
	"runtime/debug"
	"runtime/metrics"
)

// leastGarbage is how many bytes a worker may allocate between two collections, however few it keeps.
// Most charts are then checked without any. One percentage for all would waste memory on the large ones.
const leastGarbage = 80 << 20

// collector sets the pace of Go's garbage collector.
type collector struct{ percent uint64 }

// adjust follows what the last collection has found alive.
func (c *collector) adjust() {
	// Go takes the heap to be this large at least.
	const smallestHeap = 4 << 20
	const leastPercent = 100
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := max(leastPercent, 100*leastGarbage/max(live[0].Value.Uint64(), smallestHeap))
	if percent != c.percent {
		c.percent = percent
		debug.SetGCPercent(int(percent))
	}
}
