package runners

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

// maxCheckers bounds the sessions of a device, each of which has a copy of the buffers.
const maxCheckers = 4

// UseCores lets the device check several variants at once, where they run on the host's cores.
func (d *Device) UseCores(n int) {
	for d.info.Kind != spec.GPU && len(d.checkers) < min(n, maxCheckers)-1 {
		d.checkers = append(d.checkers, &session{machine: d.machine, dev: d.info})
	}
}

// A screening is the outcome of one variant's first check.
type screening struct {
	reply worker.Reply
	err   error
	took  time.Duration
}

// screen checks members side by side, in the timing session and the device's
// other ones. A first launch is slow where the driver generates code then, and
// that code is cached for the session that times.
func (m *measurement) screen(ctx context.Context, members []*Variant) error {
	members = slices.DeleteFunc(slices.Clone(members), func(v *Variant) bool { return !v.ok() || v.Record.Check != nil })
	if len(members) < 2 || len(m.checkers) == 0 {
		return nil
	}
	queue := make(chan int, len(members))
	for i := range members {
		queue <- i
	}
	close(queue)
	outcomes := make([]screening, len(members))
	data := m.session.data
	var group errgroup.Group
	for _, s := range append([]*session{m.session}, m.checkers[:min(len(m.checkers), len(members)-1)]...) {
		s.use(data)
		group.Go(func() error {
			for i := range queue {
				start := time.Now()
				reply, err := s.check(ctx, members[i], false)
				if outcomes[i] = (screening{reply, err, time.Since(start)}); s != m.session {
					s.release(ctx, members[i])
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var total time.Duration
	for _, o := range outcomes {
		total += o.took
	}
	for i, o := range outcomes {
		// One that ran out of time in company gets another try alone.
		if f := device.AsFault(o.err); f != nil && f.Status == result.Timeout && total-o.took > o.took/2 {
			continue
		}
		if err := m.note(members[i], o.reply, o.err); err != nil {
			return err
		}
	}
	return nil
}
