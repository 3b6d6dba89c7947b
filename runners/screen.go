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

// maxHeld bounds the programs that stay loaded between their first check and their timing.
const maxHeld = 32

// UseCores lets the device check several variants at once, where they run on the host's cores.
func (d *Device) UseCores(n int) {
	for d.info.Kind != spec.GPU && len(d.checkers) < min(n, maxCheckers)-1 {
		d.checkers = append(d.checkers, &session{machine: d.machine, dev: d.info})
	}
}

// A screening is the outcome of one variant's first check.
type screening struct {
	reply      worker.Reply
	err        error
	start, end time.Time
}

// Screen checks built variants side by side, where the device has several
// sessions, and keeps the outcomes for Measure. A first launch is slow where the
// driver generates code then, and that code is cached for the session that times.
func (d *Device) Screen(ctx context.Context, variants []*Variant, data []spec.Data) error {
	sessions := append([]*session{&d.session}, d.checkers...)
	seen := map[string]bool{}
	variants = slices.DeleteFunc(slices.Clone(variants), func(v *Variant) bool {
		identity := v.Identity()
		twin := seen[identity]
		seen[identity] = true
		return twin || !v.ok() || v.Record.Check != nil || v.screened != nil || len(v.built.Alternatives) > 0
	})
	if len(variants) < 2 || len(sessions) < 2 {
		return nil
	}
	queue := make(chan *Variant, len(variants))
	for _, v := range variants {
		queue <- v
	}
	close(queue)
	var group errgroup.Group
	for i, s := range sessions[:min(len(sessions), len(variants))] {
		s.use(data)
		group.Go(func() error {
			for v := range queue {
				start := time.Now()
				reply, err := s.check(ctx, v, false)
				if v.screened = (&screening{reply, err, start, time.Now()}); i > 0 || len(s.slots) > maxHeld {
					s.release(ctx, v)
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// One that ran out of time in company gets another try alone.
	var crowded []*Variant
	for _, v := range variants {
		if f := device.AsFault(v.screened.err); f != nil && f.Status == result.Timeout && v.screened.wasCrowded(variants) {
			crowded = append(crowded, v)
		}
	}
	for _, v := range crowded {
		v.screened = nil
	}
	return nil
}

// wasCrowded reports whether other checks ran beside this one for over half of its time.
func (s *screening) wasCrowded(all []*Variant) bool {
	var shared time.Duration
	for _, v := range all {
		if other := v.screened; other != s {
			shared += max(0, min(other.end.Sub(s.start), s.end.Sub(s.start))-max(0, other.start.Sub(s.start)))
		}
	}
	return shared > s.end.Sub(s.start)/2
}

// screen checks the members that Screen has not, and puts all outcomes into their records.
func (m *Measurement) screen(ctx context.Context, members []*Variant) error {
	if err := m.dev.Screen(ctx, members, m.data); err != nil {
		return err
	}
	for _, v := range members {
		if o := v.screened; o != nil {
			v.screened = nil
			if err := m.note(v, o.reply, o.err); err != nil {
				return err
			}
		}
	}
	return nil
}
