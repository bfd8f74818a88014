package cluster

import (
	"context"
	"io"
	"sync"
)

// CutWatches breaks off every watch that is open now, as a restart of the API server would.
func (p *Proxy) CutWatches() {
	p.watches.mu.Lock()
	defer p.watches.mu.Unlock()
	for stream := range p.watches.open {
		closeQuietly(stream.ReadCloser)
	}
}

// HoldWatches keeps back the events of every watch on a resource, such as "nodes", so that the client's cache
// goes stale while its other requests work. Nothing is lost: release delivers what was held.
func (p *Proxy) HoldWatches(resource string) (release func()) {
	w := &p.watches
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held == nil {
		w.held = map[string]hold{}
	}
	if h, ok := w.held[resource]; !ok || h.Err() != nil {
		ctx, cancel := context.WithCancel(context.Background())
		w.held[resource] = hold{ctx, cancel}
		context.AfterFunc(ctx, w.blind.begin(resource))
	}
	return w.held[resource].release
}

// watches are the streams that pass through a proxy.
type watches struct {
	mu   sync.Mutex
	open map[*watchStream]struct{}
	held map[string]hold
	// broken has, by resource, the function that ends the blind spot which a broken stream began.
	broken map[string]func()
	blind  blindSpots
}

// hold is done once it has been released.
type hold struct {
	context.Context
	release func()
}

func (w *watches) releaseAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, h := range w.held {
		h.release()
	}
}

func (w *watches) track(ctx context.Context, resource string, body io.ReadCloser) io.ReadCloser {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open == nil {
		w.open, w.broken = map[*watchStream]struct{}{}, map[string]func(){}
	}
	if mended := w.broken[resource]; mended != nil {
		mended()
		delete(w.broken, resource)
	}
	stream := &watchStream{ReadCloser: body, watches: w, resource: resource, clientGone: ctx.Done()}
	w.open[stream] = struct{}{}
	return stream
}

type watchStream struct {
	io.ReadCloser
	watches    *watches
	resource   string
	clientGone <-chan struct{}
}

func (s *watchStream) Read(buffer []byte) (int, error) {
	n, err := s.ReadCloser.Read(buffer)
	s.watches.mu.Lock()
	h, held := s.watches.held[s.resource]
	s.watches.mu.Unlock()
	if held {
		select {
		case <-h.Done():
		case <-s.clientGone:
		}
	}
	return n, err
}

func (s *watchStream) Close() error {
	s.watches.mu.Lock()
	defer s.watches.mu.Unlock()
	delete(s.watches.open, s)
	select {
	case <-s.clientGone:
	default:
		if s.watches.broken[s.resource] == nil {
			s.watches.broken[s.resource] = s.watches.blind.begin(s.resource)
		}
	}
	return s.ReadCloser.Close()
}
