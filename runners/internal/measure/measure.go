// Package measure turns artifacts into outcomes: it checks their output on a
// device, and times those that pass in shuffled rounds with their baseline.
package measure

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/runners/internal/measure/sampling"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

// batchSize is the most members that share rounds with the baseline. It keeps
// a member's turn close to the baseline's, and bounds what an interruption loses.
const batchSize = 8

// staysWarm is for how many times the warm-up a device counts as warm. It covers the checks of the next batch.
const staysWarm = 5

// A Measurement checks and times one group, which may come in parts.
type Measurement struct {
	session  *Session
	launcher *launcher
	data     []spec.Data
	method   *result.Method
	timed    bool
	rng      *rand.Rand
	done     func(*Member, Outcome) error

	baseline   *Member
	duplicates duplicates
}

// Measurement starts the measurement of a group on data. It calls done for each member as soon
// as its outcome is known, for the baseline before any member that is compared with it, and
// a second time for a baseline that fails later on.
func (s *Session) Measurement(data []spec.Data, method *result.Method, done func(*Member, Outcome) error) *Measurement {
	return &Measurement{
		session: s, launcher: s.launchers[0], data: data, method: method, done: done,
		timed: !method.CheckOnly && s.executor.dev.Kind != spec.Emulator,
		rng:   rand.New(rand.NewPCG(method.Seed, 0)),
	}
}

// Measure takes the next part of the group. The first part starts with the
// baseline; nothing else of a part is needed once the call returns.
func (g *Measurement) Measure(ctx context.Context, part []*Member) error {
	g.launcher.use(g.data)
	for _, m := range part {
		if err := g.session.pickBinary(ctx, m, g.data); err != nil {
			return err
		}
	}
	first := g.baseline == nil
	if first {
		g.baseline = part[0]
	}
	defer g.launcher.release(ctx, g.baseline)
	defer g.duplicates.endPart()
	others, err := g.distinct(part)
	for ; err == nil && (first || len(others) > 0); first = false {
		n := min(batchSize, len(others))
		err, others = g.batch(ctx, others[:n], first), others[n:]
	}
	return err
}

// distinct finishes the members that have failed already, sets aside those
// that repeat an earlier binary, and returns the rest, without the baseline.
func (g *Measurement) distinct(part []*Member) (rest []*Member, err error) {
	for _, m := range part {
		if !m.ok() {
			err = g.done(m, m.outcome)
		} else if isDuplicate, isDone := g.duplicates.add(m, m.artifact().Identity()); isDone {
			err = g.done(m, m.outcome)
		} else if !isDuplicate && m != g.baseline {
			rest = append(rest, m)
		}
		if err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// batch measures some members with the baseline, whose own outcome comes from the first batch.
func (g *Measurement) batch(ctx context.Context, others []*Member, first bool) error {
	members := append([]*Member{g.baseline}, others...)
	if err := g.precheck(ctx, members); err != nil {
		return err
	}
	var samples []sampling.Outcome
	for samples == nil {
		var err error
		if members, err = g.check(ctx, members); err != nil {
			return err
		}
		if !g.timed || len(members) == 0 {
			break
		}
		if samples, err = g.rounds(ctx, members); err != nil {
			return err
		}
	}
	for i, m := range members {
		if m == g.baseline && !first {
			continue
		}
		if g.timed {
			m.outcome.Timing, m.outcome.Comparison = &samples[i].Timing, samples[i].Comparison
			m.outcome.Warnings = append(m.outcome.Warnings, samples[i].Warnings...)
		}
		if err := g.finish(m); err != nil {
			return err
		}
	}
	for _, m := range others {
		g.launcher.release(ctx, m)
	}
	return nil
}

// precheck checks the members side by side if it can, and takes over the results of all prechecks.
func (g *Measurement) precheck(ctx context.Context, members []*Member) error {
	err := g.session.Precheck(ctx, members, g.data)
	for _, m := range members {
		if p := m.precheck; p != nil && err == nil {
			m.precheck, err = nil, g.noteCheck(m, p.reply, p.err)
		}
	}
	return err
}

// check returns the members that pass, loaded for timing. A failure can end the worker. The
// members that were checked before it are then loaded and checked again in a new worker.
func (g *Measurement) check(ctx context.Context, members []*Member) ([]*Member, error) {
	for {
		for _, m := range members {
			if !m.ok() || g.launcher.holds(m) || !g.timed && m.outcome.Check != nil {
				continue
			}
			reply, err := g.launcher.check(ctx, m, false)
			if err := g.noteCheck(m, reply, err); err != nil {
				return nil, err
			}
		}
		members = slices.DeleteFunc(members, func(m *Member) bool { return !m.ok() })
		if !g.timed || !slices.ContainsFunc(members, func(m *Member) bool { return !g.launcher.holds(m) }) {
			return members, nil
		}
	}
}

// noteCheck puts the result of a check into m's outcome, and finishes m if it failed.
func (g *Measurement) noteCheck(m *Member, reply worker.Reply, err error) error {
	if err == nil || device.Ended(err, result.Wrong) {
		m.outcome.Check = &reply.Check
	}
	return g.fail(m, err)
}

// rounds times the members. After a fault it returns no samples, so that the batch starts again.
func (g *Measurement) rounds(ctx context.Context, members []*Member) ([]sampling.Outcome, error) {
	e := g.session.executor
	leave, warnings, err := e.occupy(ctx, true)
	if err != nil {
		return nil, err
	}
	defer leave()
	e.sense(ctx) // a first reading is slow, and the card would be idle by its end
	var last *Member
	var giveUp []time.Duration
	var swept []bool
	for _, m := range members {
		giveUp, swept = append(giveUp, m.GiveUp), append(swept, m.Swept)
	}
	samples, err := sampling.Measure(sampling.Group{
		Size: len(members), Paired: members[0] == g.baseline, Resolution: e.dev.TimerResolution, GiveUp: giveUp,
		Swept: swept, Fastest: &g.launcher.fastest,
		Warm: time.Since(g.launcher.lastTimed) <= staysWarm*g.method.Warmup,
		Launch: func(i, count int) ([]bench.Sample, error) {
			last = members[i]
			return g.launcher.time(ctx, last, count, g.method.ColdCache)
		},
	}, g.method, g.rng)
	switch f := device.AsFault(err); {
	case err == nil:
		e.annotate(ctx, samples, warnings)
		return samples, nil
	case f == nil:
		return nil, err
	case last.retry.Allow(f.Status != result.Timeout):
		last.warnOfRetry(f)
		return nil, nil
	}
	last.outcome.Warnings = nil
	return nil, g.fail(last, err)
}

// fail finishes m with the fault in err, if there is one, and returns any other error.
func (g *Measurement) fail(m *Member, err error) error {
	if other := m.recordFault(err); err == nil || other != nil {
		return other
	}
	return g.finish(m)
}

// finish reports m, and its duplicates with the same outcome.
func (g *Measurement) finish(m *Member) error {
	for _, m := range append([]*Member{m}, g.duplicates.share(m, m == g.baseline)...) {
		if err := g.done(m, m.outcome); err != nil {
			return err
		}
	}
	return nil
}
