package worker

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// memoryLimit is the most bytes that this process may hold.
//
// The kernel's RLIMIT_DATA cannot enforce it. Go maps its heap over addresses that it has reserved,
// which Linux allows past the limit. What fails is some small mapping afterwards, and where the
// collector asked for that one, the runtime crashes without a word about memory.
type memoryLimit int64

// enforce ends this process soon after it has passed the limit.
func (limit memoryLimit) enforce() {
	// The collector works harder near the limit, so that garbage alone never reaches it.
	debug.SetMemoryLimit(int64(limit / 4 * 3))
	// A stack doubles as it grows. This lets endless recursion be named as such, and early.
	const largestStack = 256 << 20
	debug.SetMaxStack(int(min(limit/4, largestStack)))
	var pace collector
	pace.adjust()
	go func() {
		for range time.Tick(20 * time.Millisecond) {
			pace.adjust()
			limit.check()
		}
	}()
}

// check ends this process if it is past the limit. A block counts once it is allocated, before it is filled.
func (limit memoryLimit) check() {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	if samples[0].Value.Uint64()-samples[1].Value.Uint64() > uint64(limit) {
		die(ErrMemory.Error())
	}
}
