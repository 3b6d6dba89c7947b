package measure

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

// maxLaunchers bounds the workers of a session, each of which has a copy of the buffers.
const maxLaunchers = 4

// maxHeld bounds the programs that stay loaded between their first check and their timing.
const maxHeld = 32

// UseCores lets the session check several members at once, where they run on the host's cores.
func (s *Session) UseCores(n int) {
	for s.executor.dev.Kind != spec.GPU && len(s.launchers) < min(n, maxLaunchers) {
		s.launchers = append(s.launchers, &launcher{executor: s.executor})
	}
}

// A precheck is the result of a member's first check.
type precheck struct {
	reply      worker.Reply
	err        error
	start, end time.Time
}

// Precheck checks members side by side, where the session has several workers, and keeps
// the results for Measure. A first launch is slow where the driver generates code then,
// and the driver caches that code for the worker that times.
func (s *Session) Precheck(ctx context.Context, members []*Member, data []spec.Data) error {
	seen := map[string]bool{}
	members = slices.DeleteFunc(slices.Clone(members), func(m *Member) bool {
		identity := m.artifact().Identity()
		isDuplicate := seen[identity]
		seen[identity] = true
		return isDuplicate || !m.ok() || m.outcome.Check != nil || m.precheck != nil || m.mustPick()
	})
	if len(members) < 2 || len(s.launchers) < 2 {
		return nil
	}
	queue := make(chan *Member, len(members))
	for _, m := range members {
		queue <- m
	}
	close(queue)
	var group errgroup.Group
	for i, l := range s.launchers[:min(len(s.launchers), len(members))] {
		l.use(data)
		group.Go(func() error {
			for m := range queue {
				start := time.Now()
				reply, err := l.check(ctx, m, false)
				if m.precheck = (&precheck{reply, err, start, time.Now()}); i > 0 || len(l.slots) > maxHeld {
					l.release(ctx, m)
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// A member that timed out while others were running is checked again by itself.
	for _, m := range slices.DeleteFunc(slices.Clone(members), func(m *Member) bool {
		return !device.Ended(m.precheck.err, result.Timeout) || !m.precheck.wasCrowded(members)
	}) {
		m.precheck = nil
	}
	return nil
}

// wasCrowded reports whether other checks ran beside this one for over half of its time.
func (p *precheck) wasCrowded(all []*Member) bool {
	var shared time.Duration
	for _, m := range all {
		if other := m.precheck; other != p {
			shared += max(0, min(other.end.Sub(p.start), p.end.Sub(p.start))-max(0, other.start.Sub(p.start)))
		}
	}
	return shared > p.end.Sub(p.start)/2
}
