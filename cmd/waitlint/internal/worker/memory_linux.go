package worker

import "syscall"

// limitData has the kernel refuse an allocation that is too sudden for the watchdog.
func limitData(limit int64) {
	// The kernel also counts thread stacks, and pages that the runtime has given back.
	const slack = 512 << 20
	bytes := uint64(limit) + slack
	// This fails where a lower hard limit is in force, which serves as well.
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: bytes, Max: bytes})
}
