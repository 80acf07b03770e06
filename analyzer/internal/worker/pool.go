// Package worker runs requests in a child process, under limits on time and memory.
//
// A template can exhaust memory, overflow the stack or loop for ever, and Go cannot recover
// from any of these in-process. A child can simply be killed.
//
// All requests go to the same child, several at once, so that they can share their work. Only if that child
// dies does each of its requests get one of its own, which tells the request at fault from the others.
package worker

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Config says how to start workers.
type Config struct {
	// Start starts a program that calls Serve.
	Start func() (Process, error)
	// Size is the most requests that run at once.
	Size int
	// MaxMemory is each worker's limit, in bytes.
	MaxMemory int64
}

// The limits that end a request.
var (
	ErrTimeout = errors.New("out of time")
	ErrMemory  = errors.New("out of memory")
	ErrStack   = errors.New("out of stack")
)

// Progress is told how much of a request's work is done.
type Progress func(done, total int)

// Pool hands requests to workers, which it starts as they are needed. It is safe for concurrent use.
type Pool[Request, Response any] struct {
	config Config
	// slots holds one token for each request that is running.
	slots chan struct{}

	mutex sync.Mutex
	// shared takes the next request. It may be nil.
	shared *sharedWorker[Request, Response]
}

// sharedWorker counts the requests that a worker has been given, and those of them that are still running.
type sharedWorker[Request, Response any] struct {
	*connection[Request, Response]
	given, running int
}

// NewPool returns a pool that has no worker yet.
func NewPool[Request, Response any](config Config) *Pool[Request, Response] {
	return &Pool[Request, Response]{config: config, slots: make(chan struct{}, config.Size)}
}

// Do runs one request. One that breaks a limit harms no other.
func (p *Pool[Request, Response]) Do(
	ctx context.Context, request Request, timeout time.Duration, progress Progress,
) (Response, error) {
	var none Response
	p.slots <- struct{}{}
	defer func() { <-p.slots }()
	if err := ctx.Err(); err != nil {
		return none, err
	}
	worker, err := p.join()
	if err != nil {
		return none, err
	}
	response, err := worker.ask(ctx, request, timeout, progress)
	wasAlone := p.leave(worker, err != nil)
	if _, died := errors.AsType[death](err); !died || wasAlone {
		return response, err
	}
	own, err := p.connect()
	if err != nil {
		return none, err
	}
	defer own.end()
	return own.ask(ctx, request, timeout, progress)
}

// Close ends the worker. No call of Do may be under way.
func (p *Pool[Request, Response]) Close() {
	if p.shared != nil {
		p.shared.end()
	}
}

func (p *Pool[Request, Response]) connect() (*connection[Request, Response], error) {
	process, err := p.config.Start()
	if err != nil {
		return nil, fmt.Errorf("cannot start a worker process: %w", err)
	}
	return connect[Request, Response](process, p.config.MaxMemory), nil
}

func (p *Pool[Request, Response]) join() (*sharedWorker[Request, Response], error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.shared == nil {
		connection, err := p.connect()
		if err != nil {
			return nil, err
		}
		p.shared = &sharedWorker[Request, Response]{connection: connection}
	}
	p.shared.given++
	p.shared.running++
	return p.shared, nil
}

// leave retires a worker that has left a request unanswered, since that may run on. The worker takes no
// further request, and ends with the last of those that it has.
func (p *Pool[Request, Response]) leave(worker *sharedWorker[Request, Response], unanswered bool) (wasAlone bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if unanswered && p.shared == worker {
		p.shared = nil
	}
	worker.running--
	if p.shared != worker && worker.running == 0 {
		worker.end()
	}
	return worker.given == 1
}
