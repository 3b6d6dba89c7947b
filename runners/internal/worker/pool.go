package worker

import (
	"context"
	"sync"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/suite/result"
)

// A Pool serves requests that leave no state behind, on several workers at once.
//
// It grows by one worker at a time, and only while requests wait. A driver
// creates one context at a time anyway, and that takes as long as many requests.
type Pool struct {
	start func(context.Context) (*Client, error)
	size  int

	mu       sync.Mutex
	changed  *sync.Cond
	idle     []*Client
	workers  int // idle, busy or starting
	starting bool
}

// NewPool returns a pool of up to size workers.
func NewPool(size int, start func(context.Context) (*Client, error)) *Pool {
	p := &Pool{start: start, size: size}
	p.changed = sync.NewCond(&p.mu)
	return p
}

// Call is Client.Call on any worker. A worker that gave an error is replaced,
// and a request that crashed one gets a second try in a fresh worker.
func (p *Pool) Call(ctx context.Context, stage Stage, q Request) (reply Reply, err error) {
	c, err := p.take(ctx)
	for retry := new(proc.Retry); err == nil; c, err = p.start(ctx) {
		if reply, err = c.Call(ctx, stage, q); err != nil {
			c.Close()
		}
		if !retry.Allow(device.Ended(err, result.Crashed)) {
			break
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil {
		p.idle = append(p.idle, c)
	} else {
		p.workers--
	}
	p.changed.Broadcast()
	return reply, err
}

// take returns an idle worker, or starts one when its turn comes. It
// counts a worker in p.workers even if it returns an error.
func (p *Pool) take(ctx context.Context) (*Client, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) == 0 && (p.starting || p.workers == p.size) {
		p.changed.Wait()
	}
	if len(p.idle) > 0 {
		c := p.idle[0]
		p.idle = p.idle[1:]
		return c, nil
	}
	p.workers++
	if err := ctx.Err(); err != nil { // start no worker for a run that is stopping
		return nil, err
	}
	p.starting = true
	p.mu.Unlock()
	c, err := p.start(ctx)
	p.mu.Lock()
	p.starting = false
	p.changed.Broadcast()
	return c, err
}

// Close ends the idle workers. The pool stays usable.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, c := range p.idle {
		closing.Go(c.Close)
	}
	closing.Wait()
	p.workers, p.idle = p.workers-len(p.idle), nil
}
