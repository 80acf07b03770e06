package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	serveArgument = "serve"
	// ample is a timeout that no healthy request reaches.
	ample = 5 * time.Minute
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == serveArgument {
		if err := Serve(context.Background(), obey); err != nil {
			die(err.Error())
		}
		return
	}
	os.Exit(m.Run())
}

type answer struct {
	PID  int
	Echo string
}

func obey(_ context.Context, order string, progress Progress) answer {
	progress(1, 2)
	if gate, waits := strings.CutPrefix(order, "wait for "); waits {
		for _, err := os.Stat(gate); err != nil; _, err = os.Stat(gate) {
			runtime.Gosched()
		}
	}
	switch order {
	case "hang":
		time.Sleep(time.Hour)
	case "hoard":
		for hoard := []string{}; len(hoard) < 1024; {
			hoard = append(hoard, strings.Repeat("x", 1<<20))
		}
	case "gulp":
		order = strings.Repeat("x", 1<<30)[:1]
	case "recurse":
		order = fmt.Sprint(recurse(0))
	case "no thread":
		fmt.Fprintln(os.Stderr, "runtime/cgo: pthread_create failed: Resource temporarily unavailable\nSIGABRT: abort")
		os.Exit(2)
	case "panic":
		panic(strings.Repeat("long ", 10_000))
	case "chatter":
		fmt.Fprint(os.Stderr, strings.Repeat("a warning that quotes a value\n", 10_000))
	}
	return answer{os.Getpid(), order}
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

func start() (Process, error) {
	command := exec.Command(os.Args[0], serveArgument)
	stdin, input, inErr := os.Pipe()
	output, stdout, outErr := os.Pipe()
	complaints, stderr, errErr := os.Pipe()
	command.Stdin = stdin
	command.Stdout = stdout
	command.Stderr = stderr
	err := errors.Join(inErr, outErr, errErr, command.Start(), stdin.Close(), stdout.Close(), stderr.Close())
	return Process{command.Process, input, output, complaints}, err
}

const testMemory = 128 << 20

func newTestPool(t *testing.T) *Pool[string, answer] {
	pool := NewPool[string, answer](Config{Start: start, Size: 3, MaxMemory: testMemory})
	t.Cleanup(pool.Close)
	return pool
}

func ask(t *testing.T, pool *Pool[string, answer], order string) answer {
	t.Helper()
	reported := false
	got, err := pool.Do(t.Context(), order, ample, func(done, total int) { reported = done == 1 && total == 2 })
	if err != nil || got.Echo != order || !reported {
		t.Fatalf("%q: got %+v, error %v, progress reported: %t", order, got, err, reported)
	}
	return got
}

func TestWorkersAreReused(t *testing.T) {
	pool := newTestPool(t)
	first := ask(t, pool, "chatter")
	second := ask(t, pool, "not UTF-8: \xff")
	if first.PID != second.PID || first.PID == os.Getpid() {
		t.Errorf("process %d was answered by %d and %d", os.Getpid(), first.PID, second.PID)
	}
}

func TestLimitsEndOneRequest(t *testing.T) {
	for _, test := range []struct {
		order   string
		timeout time.Duration
		want    error
	}{
		{"hang", 50 * time.Millisecond, ErrTimeout},
		{"hoard", ample, ErrMemory},
		{"gulp", ample, ErrMemory},
		{"no thread", ample, ErrMemory},
		{"recurse", ample, ErrStack},
	} {
		t.Run(test.order, func(t *testing.T) {
			pool := newTestPool(t)
			if _, err := pool.Do(t.Context(), test.order, test.timeout, func(int, int) {}); !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}
			ask(t, pool, "next")
		})
	}
}

func TestCrashIsOneShortLine(t *testing.T) {
	_, err := newTestPool(t).Do(t.Context(), "panic", ample, func(int, int) {})
	if text := fmt.Sprint(err); !strings.Contains(text, "panic: long") || len(text) > 300 || strings.Contains(text, "\n") {
		t.Errorf("got %q", text)
	}
}

// beside runs a request that lasts until the end of another, and returns its answer.
func beside(t *testing.T, pool *Pool[string, answer], other func()) answer {
	t.Helper()
	gate := filepath.Join(t.TempDir(), "gate")
	once := sync.OnceFunc(func() {
		other()
		if err := os.WriteFile(gate, nil, 0o600); err != nil {
			t.Error(err)
		}
	})
	got, err := pool.Do(t.Context(), "wait for "+gate, ample, func(int, int) { once() })
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestRequestsRunAtOnceInOneWorker(t *testing.T) {
	pool := newTestPool(t)
	var second answer
	first := beside(t, pool, func() { second = ask(t, pool, "second") })
	if first.PID != second.PID {
		t.Errorf("they were answered by %d and %d", first.PID, second.PID)
	}
}

func TestOnlyTheRequestAtFaultFailsWithItsWorker(t *testing.T) {
	pool := newTestPool(t)
	shared := ask(t, pool, "first")
	innocent := beside(t, pool, func() {
		if _, err := pool.Do(t.Context(), "hoard", ample, func(int, int) {}); !errors.Is(err, ErrMemory) {
			t.Errorf("got %v", err)
		}
	})
	if innocent.PID == shared.PID {
		t.Error("the worker has outlived its limit")
	}
}

func TestAbandonedRequestEndsItsWorkerAfterTheOthers(t *testing.T) {
	pool := newTestPool(t)
	shared := ask(t, pool, "first")
	worker := pool.shared
	var later answer
	innocent := beside(t, pool, func() {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if _, err := pool.Do(ctx, "hang", ample, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		later = ask(t, pool, "later")
	})
	if innocent.PID != shared.PID || later.PID == shared.PID {
		t.Errorf("worker %d was followed by %d for the running request, and by %d for a later one", shared.PID, innocent.PID, later.PID)
	}
	select {
	case <-worker.gone:
	default:
		t.Error("the worker is still there")
	}
}

// A parent's death closes its end of the pipe.
func TestBusyWorkerEndsWithItsInput(t *testing.T) {
	process, err := start()
	if err != nil {
		t.Fatal(err)
	}
	worker := connect[string, answer](process, testMemory)
	_, err = worker.ask(t.Context(), "hang", ample, func(int, int) { _ = process.Stdin.Close() })
	if !strings.Contains(fmt.Sprint(err), "exit status 0") {
		t.Errorf("the worker did not end by itself: %v", err)
	}
}
