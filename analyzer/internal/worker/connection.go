package worker

import (
	"context"
	"encoding/gob"
	"os"
	"sync"
	"time"
)

// Process is a worker, with the parent's ends of its pipes.
type Process struct {
	*os.Process
	Stdin, Stdout, Stderr *os.File
}

// question is what a worker is sent for each request. Before the first, it is sent its limit on memory.
type question[Request any] struct {
	Number  int
	Request Request
}

// message is what a worker sends for each question: any number of progress reports, and then the response.
type message[Response any] struct {
	Number      int
	Done, Total int
	Final       bool
	Response    Response
}

// noQuestion is the number of a message that nobody waits for.
const noQuestion = -1

// connection is the parent's end of one worker. The two speak gob, which unlike JSON keeps
// text that is not valid UTF-8.
type connection[Request, Response any] struct {
	process Process

	sending   sync.Mutex
	questions *gob.Encoder

	mutex sync.Mutex
	// listeners holds one for each question so far, by its number.
	listeners []listener[Response]

	// gone is closed once the process has ended, and death then says why.
	gone  chan struct{}
	death death
}

// listener takes the messages for one question, until it stops.
type listener[Response any] struct {
	messages chan message[Response]
	stopped  <-chan struct{}
}

func connect[Request, Response any](process Process, maxMemory int64) *connection[Request, Response] {
	c := &connection[Request, Response]{process: process, questions: gob.NewEncoder(process.Stdin), gone: make(chan struct{})}
	c.send(func() error { return c.questions.Encode(maxMemory) })
	go c.receive()
	return c
}

// send ends a worker that cannot be written to, so that those who wait for it learn why.
func (c *connection[Request, Response]) send(encode func() error) {
	c.sending.Lock()
	defer c.sending.Unlock()
	if encode() != nil {
		_ = c.process.Kill()
	}
}

// receive hands the worker's messages to their listeners, and then waits for the process to end.
func (c *connection[Request, Response]) receive() {
	lastWords := make(chan string)
	go func() { lastWords <- crashLine(c.process.Stderr) }()
	for messages := gob.NewDecoder(c.process.Stdout); ; {
		var next message[Response]
		if messages.Decode(&next) != nil {
			break
		}
		if next.Number == noQuestion {
			continue
		}
		c.mutex.Lock()
		to := c.listeners[next.Number]
		c.mutex.Unlock()
		select {
		case to.messages <- next:
		case <-to.stopped:
		}
	}
	// A worker that has closed its output has exited already, and keeps its own status.
	_ = c.process.Kill()
	line := <-lastWords
	state, _ := c.process.Wait()
	for _, pipe := range []*os.File{c.process.Stdin, c.process.Stdout, c.process.Stderr} {
		_ = pipe.Close()
	}
	c.death = deathOf(line, state)
	close(c.gone)
}

// ask returns a death if the worker ends before it answers.
func (c *connection[Request, Response]) ask(
	ctx context.Context, request Request, timeout time.Duration, progress Progress,
) (Response, error) {
	var none Response
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, ErrTimeout)
	defer cancel()
	messages := make(chan message[Response])
	c.mutex.Lock()
	number := len(c.listeners)
	c.listeners = append(c.listeners, listener[Response]{messages, ctx.Done()})
	c.mutex.Unlock()
	c.send(func() error { return c.questions.Encode(question[Request]{number, request}) })
	for {
		select {
		case next := <-messages:
			if next.Final {
				return next.Response, nil
			}
			progress(next.Done, next.Total)
		case <-c.gone:
			return none, c.death
		case <-ctx.Done():
			return none, context.Cause(ctx)
		}
	}
}

// end stops the worker, and waits for it to be gone.
func (c *connection[Request, Response]) end() {
	_ = c.process.Kill()
	<-c.gone
}
