package worker

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// limitMemory ends this process once it holds more than limit bytes.
func limitMemory(limit int64) {
	// The collector works harder near the limit, so that garbage alone never reaches it.
	debug.SetMemoryLimit(limit / 4 * 3)
	// A stack doubles as it grows. This lets endless recursion be named as such, and early.
	const largestStack = 256 << 20
	debug.SetMaxStack(int(min(limit/4, largestStack)))
	limitData(limit)
	go watchMemory(uint64(limit))
}

func watchMemory(limit uint64) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	for range time.Tick(20 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > limit {
			die(ErrMemory.Error())
		}
	}
}
