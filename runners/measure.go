package runners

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

// batchSize is the most variants that share rounds with the baseline. It keeps
// a variant's turn close to the baseline's, and bounds what an interruption loses.
const batchSize = 8

// CaptureReference runs a built variant and returns data with its output as the right
// answer wherever data has none. If the variant fails, it returns nil, and the
// variant's record says why.
func (d *Device) CaptureReference(ctx context.Context, v *Variant, data []spec.Data) ([]spec.Data, error) {
	if !v.ok() {
		return nil, nil
	}
	d.session.use(data)
	if err := d.settle(ctx, v); err != nil || !v.ok() {
		return nil, err
	}
	defer d.session.release(ctx, v)
	reply, err := d.session.check(ctx, v, true)
	if err != nil {
		return nil, v.blame(err)
	}
	data = slices.Clone(data)
	for i, answer := range reply.Answers {
		if len(answer) > 0 {
			data[i].Want = answer
		}
	}
	return data, nil
}

// Measure checks built variants on data, and times those that pass
// in shuffled rounds with group[0], their baseline. It calls finished for each
// as soon as its record is complete, the baseline's before any that is compared
// with it, and a second time for a baseline that fails later on.
func (d *Device) Measure(ctx context.Context, group []*Variant, data []spec.Data, method *result.Method, finished func(*Variant) error) error {
	return d.Measurement(data, method, finished).Measure(ctx, group)
}

// Measurement is Measure for a group that comes in parts.
func (d *Device) Measurement(data []spec.Data, method *result.Method, finished func(*Variant) error) *Measurement {
	return &Measurement{
		dev: d, session: &d.session, data: data, method: method,
		finished: func(v *Variant) error {
			if v.Note != "" {
				v.Record.Warnings = slices.Concat(v.Record.Warnings, []string{v.Note})
			}
			return finished(v)
		},
		timed:   !method.CheckOnly && d.info.Kind != spec.Emulator,
		rng:     rand.New(rand.NewPCG(method.Seed, 0)),
		retried: map[*Variant]bool{},
	}
}

// A Measurement checks and times the variants of one case.
type Measurement struct {
	dev      *Device
	session  *session
	data     []spec.Data
	method   *result.Method
	timed    bool
	rng      *rand.Rand
	finished func(*Variant) error

	baseline *Variant
	twins    twins
	retried  map[*Variant]bool
}

// Measure takes the next part of the group. The first part starts with the
// baseline; nothing else of a part is needed once the call returns.
func (m *Measurement) Measure(ctx context.Context, part []*Variant) error {
	m.session.use(m.data)
	for _, v := range part {
		if err := m.dev.settle(ctx, v); err != nil {
			return err
		}
	}
	first := m.baseline == nil
	if first {
		m.baseline = part[0]
	}
	defer m.session.release(ctx, m.baseline)
	defer m.twins.endPart()
	others, err := m.sort(part)
	if err != nil {
		return err
	}
	for ; first || len(others) > 0; first = false {
		n := min(batchSize, len(others))
		if err := m.batch(ctx, others[:n], first); err != nil {
			return err
		}
		others = others[n:]
	}
	return nil
}

// sort finishes the variants that did not build, sets aside those that repeat
// an earlier binary, and returns the rest but for the baseline.
func (m *Measurement) sort(part []*Variant) (distinct []*Variant, err error) {
	for _, v := range part {
		if !v.ok() {
			err = m.finished(v)
		} else if isTwin, isDone := m.twins.add(v); isDone {
			err = m.finished(v)
		} else if !isTwin && v != m.baseline {
			distinct = append(distinct, v)
		}
		if err != nil {
			return nil, err
		}
	}
	return distinct, nil
}

// batch measures some variants with the baseline, whose own record comes from the first batch.
func (m *Measurement) batch(ctx context.Context, others []*Variant, first bool) error {
	members := append([]*Variant{m.baseline}, others...)
	if err := m.screen(ctx, members); err != nil {
		return err
	}
	var outcomes []sampling.Outcome
	for again := true; again; {
		var err error
		if members, err = m.admit(ctx, members); err != nil {
			return err
		}
		if !m.timed || len(members) == 0 {
			break
		}
		if outcomes, again, err = m.rounds(ctx, members); err != nil {
			return err
		}
	}
	for i, v := range members {
		if v == m.baseline && !first {
			continue
		}
		if m.timed {
			v.Record.Timing, v.Record.Comparison = &outcomes[i].Timing, outcomes[i].Comparison
			v.Record.Warnings = append(v.Record.Warnings, outcomes[i].Warnings...)
		}
		if err := m.finish(v); err != nil {
			return err
		}
	}
	for _, v := range others {
		m.session.release(ctx, v)
	}
	return nil
}

// admit checks the members and returns those that pass. A failure can cost the
// worker, and then those before it are loaded and checked again in the next.
func (m *Measurement) admit(ctx context.Context, members []*Variant) ([]*Variant, error) {
	for {
		for _, v := range members {
			if !v.ok() || m.session.holds(v) || !m.timed && v.Record.Check != nil {
				continue
			}
			reply, err := m.session.check(ctx, v, false)
			if err := m.note(v, reply, err); err != nil {
				return nil, err
			}
		}
		members = slices.DeleteFunc(members, func(v *Variant) bool { return !v.ok() })
		if !m.timed || !slices.ContainsFunc(members, func(v *Variant) bool { return !m.session.holds(v) }) {
			return members, nil
		}
	}
}

// note puts the outcome of a check into v's record, and finishes v if it failed.
func (m *Measurement) note(v *Variant, reply worker.Reply, err error) error {
	if f := device.AsFault(err); err == nil || f != nil && f.Status == result.Wrong {
		v.Record.Check = &reply.Check
	}
	return m.fail(v, err)
}

// rounds times the members. After a fault the samples so far are dropped, and
// again asks for a new start.
func (m *Measurement) rounds(ctx context.Context, members []*Variant) (outcomes []sampling.Outcome, again bool, err error) {
	leave, warnings, err := m.session.occupy(ctx, true)
	if err != nil {
		return nil, false, err
	}
	defer leave()
	m.session.sense(ctx) // a first reading is slow, and the card would be idle by its end
	var last *Variant
	var giveUp []time.Duration
	for _, v := range members {
		giveUp = append(giveUp, v.GiveUp)
	}
	outcomes, err = sampling.Measure(sampling.Group{
		Size: len(members), Paired: members[0] == m.baseline, Resolution: m.session.dev.TimerResolution, GiveUp: giveUp,
		Warm: time.Since(m.session.lastTimed) <= m.method.Warmup,
		Launch: func(member, count int) ([]bench.Sample, error) {
			last = members[member]
			return m.session.time(ctx, last, count, m.method.ColdCache)
		},
	}, m.method, m.rng)
	if err == nil {
		m.session.annotate(ctx, outcomes, warnings)
	}
	f := device.AsFault(err)
	if f == nil {
		return outcomes, false, err
	}
	if f.Status != result.Timeout && !m.retried[last] {
		m.retried[last] = true
		last.warnOfRetry(f)
		return nil, true, nil
	}
	last.Record.Warnings = nil
	return nil, true, m.fail(last, f)
}

// fail finishes v with the fault in err, if there is one, and returns any other error.
func (m *Measurement) fail(v *Variant, err error) error {
	if device.AsFault(err) == nil {
		return err
	}
	_ = v.blame(err) // it is a fault
	return m.finish(v)
}

// finish reports v, and its twins with the same outcome.
func (m *Measurement) finish(v *Variant) error {
	for _, done := range append([]*Variant{v}, m.twins.share(v, v == m.baseline)...) {
		if err := m.finished(done); err != nil {
			return err
		}
	}
	return nil
}
