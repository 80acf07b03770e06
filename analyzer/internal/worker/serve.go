package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// Handler answers one request. It is called concurrently.
type Handler[Request, Response any] func(context.Context, Request, Progress) Response

// Serve answers a Pool's requests on standard input and output. It returns as soon as its
// input closes, even in the middle of a request, so that a worker never outlives its parent.
func Serve[Request, Response any](ctx context.Context, handle Handler[Request, Response]) error {
	// A blocking read would keep one of Go's processors from the requests, for up to 20 ms.
	if err := syscall.SetNonblock(syscall.Stdin, true); err != nil {
		return err
	}
	questions := gob.NewDecoder(os.NewFile(uintptr(syscall.Stdin), "stdin"))
	var limit memoryLimit
	if err := questions.Decode(&limit); err != nil {
		return errors.New("only waitlint itself starts a worker")
	}
	limit.enforce()
	// Ctrl-C reaches the whole process group. The parent acts on it, and would take a worker
	// that died first for a broken chart.
	signal.Ignore(os.Interrupt)

	var sending sync.Mutex
	messages := gob.NewEncoder(os.Stdout)
	send := func(next message[Response]) {
		sending.Lock()
		defer sending.Unlock()
		if err := messages.Encode(next); err != nil {
			die(err.Error())
		}
	}
	// Both ends take some milliseconds to prepare for the type of a message, and can do so before any is awaited.
	go send(message[Response]{Number: noQuestion})

	for {
		var next question[Request]
		if err := questions.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		go func() {
			response := handle(ctx, next.Request, func(done, total int) {
				send(message[Response]{Number: next.Number, Done: done, Total: total})
			})
			// Otherwise a request that ended between two checks would pass or fail by chance.
			limit.check()
			send(message[Response]{Number: next.Number, Final: true, Response: response})
		}()
	}
}

// fatalPrefix starts the line that the Go runtime prints as it aborts.
const fatalPrefix = "fatal error: "

// die ends the worker in the runtime's manner, so that the parent has one form to read.
func die(cause string) {
	fmt.Fprintln(os.Stderr, "\n"+fatalPrefix+cause)
	os.Exit(2)
}
