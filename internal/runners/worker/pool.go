package worker

import (
	"context"

	"github.com/clgap/clgap/internal/runners/device"
	"github.com/clgap/clgap/suite/result"
)

// A Pool serves requests that leave no state behind, on several workers at once.
type Pool struct {
	start func(context.Context) (*Client, error)
	slots chan struct{}
	idle  chan *Client
}

// NewPool returns a pool that starts up to size workers as they are needed.
func NewPool(size int, start func(context.Context) (*Client, error)) *Pool {
	return &Pool{start: start, slots: make(chan struct{}, size), idle: make(chan *Client, size)}
}

// Call is Client.Call on any worker. A worker that gave an error is replaced,
// and a request that crashed one gets a second try in a fresh worker.
func (p *Pool) Call(ctx context.Context, stage Stage, q Request) (Reply, error) {
	p.slots <- struct{}{}
	defer func() { <-p.slots }()
	var c *Client
	select {
	case c = <-p.idle:
	default:
	}
	reply, err := p.call(ctx, c, stage, q)
	if f := device.AsFault(err); f != nil && f.Status == result.Crashed {
		return p.call(ctx, nil, stage, q)
	}
	return reply, err
}

// call uses c, or a new worker if c is nil.
func (p *Pool) call(ctx context.Context, c *Client, stage Stage, q Request) (reply Reply, err error) {
	if c == nil {
		if c, err = p.start(ctx); err != nil {
			return Reply{}, err
		}
	}
	if reply, err = c.Call(ctx, stage, q); err != nil {
		c.Close()
		return reply, err
	}
	select {
	case p.idle <- c:
	default:
		c.Close()
	}
	return reply, nil
}

// Close ends the idle workers. The pool stays usable.
func (p *Pool) Close() {
	for {
		select {
		case c := <-p.idle:
			c.Close()
		default:
			return
		}
	}
}
