package worker

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/clgap/clgap/runners/internal/proc"
)

// poolOf returns a pool of real workers, and the count of its starts. Each first calls before, which may refuse it.
func poolOf(t *testing.T, size int, before func(start int32) error) (*Pool, *atomic.Int32) {
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	starts := new(atomic.Int32)
	p := NewPool(size, func(context.Context) (*Client, error) {
		if err := before(starts.Add(1)); err != nil {
			return nil, err
		}
		return Start(supervisor)
	})
	t.Cleanup(func() {
		p.Close()
		if err := supervisor.Close(); err != nil || p.workers != 0 {
			t.Errorf("%d places are still taken; %v", p.workers, err)
		}
	})
	return p, starts
}

// callAtOnce makes n calls and returns how many failed.
func callAtOnce(ctx context.Context, p *Pool, n int) int32 {
	var calls sync.WaitGroup
	var failed atomic.Int32
	for range n {
		calls.Go(func() {
			if _, err := p.Call(ctx, Sensing, Sense{}); err != nil {
				failed.Add(1)
			}
		})
	}
	calls.Wait()
	return failed.Load()
}

func TestAFailedStartCostsOneRequest(t *testing.T) {
	p, starts := poolOf(t, 2, func(start int32) error {
		if start == 1 {
			return errors.New("no room")
		}
		return nil
	})
	if failed := callAtOnce(t.Context(), p, 20); failed != 1 || starts.Load() > 3 {
		t.Errorf("%d requests failed, after %d starts", failed, starts.Load())
	}
}

func TestAWorkerThatDiedIdleCostsNoRequest(t *testing.T) {
	p, starts := poolOf(t, 1, func(int32) error { return nil })
	callAtOnce(t.Context(), p, 1)
	p.idle[0].process.Kill()
	if failed := callAtOnce(t.Context(), p, 3); failed != 0 || starts.Load() != 2 {
		t.Errorf("%d requests failed, after %d starts", failed, starts.Load())
	}
}

func TestRequestsThatWaitStartNoWorkerOnceTheRunStops(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	synctest.Test(t, func(t *testing.T) {
		starts := 0
		p := NewPool(4, func(context.Context) (*Client, error) {
			starts++
			synctest.Wait() // until all others wait
			stop()
			return nil, ctx.Err()
		})
		if failed := callAtOnce(ctx, p, 8); failed != 8 || starts != 1 || p.workers != 0 {
			t.Errorf("%d requests failed, after %d starts, and %d places are still taken", failed, starts, p.workers)
		}
	})
}

func init() { Serve() }
