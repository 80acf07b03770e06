package check

import (
	"context"
	"sync"
	"time"

	"github.com/waitlint/waitlint/analyzer/internal/analysis"
	"github.com/waitlint/waitlint/analyzer/internal/gitops"
	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/worker"
)

// maxCacheSize bounds what a group keeps, in bytes of text. A cache that is full gives way to an empty one.
const maxCacheSize = 24 << 20

// Server answers the requests of one run. The zero value is ready, and safe for concurrent use.
type Server struct {
	mutex sync.Mutex
	// caches holds one for each group of requests.
	caches map[string]*load.Cache
}

// Answer answers a request in this process.
func (s *Server) Answer(ctx context.Context, request Request, progress worker.Progress) Response {
	// The parent words the timeout, so its own comes first.
	ctx, cancel := context.WithTimeout(ctx, request.Timeout+time.Second)
	defer cancel()
	request.cache = s.cacheOf(request.Group)
	switch {
	case request.EndsGroup:
		s.forget(request.Group)
		return Response{}
	case request.Anticipate:
		go request.anticipate(context.WithoutCancel(ctx))
		return Response{}
	case request.ListDependencies:
		return Response{Dependencies: request.dependencies()}
	case request.Read != nil:
		return Response{Reading: gitops.NewReader(*request.Read).Read(ctx)}
	case request.Order != nil:
		request.Order.cache = func() *load.Cache { return s.cacheOf(request.Group) }
		return request.Order.answer(ctx, progress)
	}
	return request.answer(ctx, progress)
}

// anticipate leaves any failure to the request that follows.
func (r Request) anticipate(ctx context.Context) {
	chart, loadErr := r.load(ctx, r.Chart)
	options, err := r.options()
	if loadErr == nil && err == nil {
		analysis.Anticipate(ctx, chart, options)
	}
}

func (s *Server) cacheOf(group string) *load.Cache {
	if group == "" {
		return new(load.Cache)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.caches == nil {
		s.caches = map[string]*load.Cache{}
	}
	if cache := s.caches[group]; cache == nil || cache.Size() > maxCacheSize {
		s.caches[group] = new(load.Cache)
	}
	return s.caches[group]
}

func (s *Server) forget(group string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.caches, group)
}
