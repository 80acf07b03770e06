// Package child starts waitlint again, as its own worker.
//
// The packages of Helm and Kubernetes take about 25 ms to initialise, in each of the two processes. So that both
// can do that at the same time, the first worker is started while this package is initialised. Go comes to it before
// the slow ones only as long as it imports nothing but os and runtime; a test holds it to that.
package child

import (
	"os"
	"runtime"
)

// workerFlag is spelt as a flag, so that a test binary which is started by mistake refuses it and runs no tests.
const workerFlag = "--as-worker"

// Process is a worker, with the parent's ends of its pipes.
type Process struct {
	*os.Process
	Stdin, Stdout, Stderr *os.File
}

// early holds the first worker until somebody takes it.
var early = startEarly()

func startEarly() chan Process {
	started := make(chan Process, 1)
	defer postponeCollection()
	if IsWorker() {
		return started
	}
	// If this fails, Start tries again and reports why.
	if first, err := start(); err == nil {
		started <- first
	}
	return started
}

// postponeCollection spares the other packages the garbage collections that they would cause as they are initialised.
// Go next collects when the heap has doubled, and a block that is never touched takes no memory.
// The usual way, runtime/debug, would be initialised too late.
func postponeCollection() {
	block := make([]byte, 16<<20)
	runtime.GC()
	runtime.KeepAlive(block)
}

// IsWorker reports whether this process is a worker.
func IsWorker() bool { return len(os.Args) == 2 && os.Args[1] == workerFlag }

// Start returns a worker that has had no request yet.
func Start() (Process, error) {
	select {
	case first := <-early:
		return first, nil
	default:
		return start()
	}
}

// EndUnused ends the first worker, if the command has had no use for it.
func EndUnused() {
	select {
	case first := <-early:
		_ = first.Kill()
		_, _ = first.Wait()
	default:
	}
}

func start() (Process, error) {
	self, err := os.Executable()
	if err != nil {
		return Process{}, err
	}
	var readers, writers [3]*os.File
	for i := range readers {
		readers[i], writers[i], err = os.Pipe()
		if err != nil {
			closeAll(readers[:i]...)
			closeAll(writers[:i]...)
			return Process{}, err
		}
	}
	own := Process{Stdin: writers[0], Stdout: readers[1], Stderr: readers[2]}
	theirs := []*os.File{readers[0], writers[1], writers[2]}
	defer closeAll(theirs...)
	own.Process, err = os.StartProcess(self, []string{self, workerFlag}, &os.ProcAttr{Files: theirs})
	if err != nil {
		closeAll(own.Stdin, own.Stdout, own.Stderr)
	}
	return own, err
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
