package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// RemeasureOptions say what Remeasure times.
type RemeasureOptions struct {
	// IDs name variants that are OK in both runs.
	IDs []string
	// Suite is the path of the suite that gives the inputs; empty means that of the later run.
	Suite string
	// AllowChangedOutput lets a later binary give another output than the earlier one.
	AllowChangedOutput bool
}

// Remeasure times the binaries that the folders of two runs hold, each of after's in the same rounds as its
// counterpart in before, whose output it must also give. Nothing is compiled, and o.Out is not used.
//
// It returns a record for each of the IDs, whose baseline is the earlier binary. A variant
// that cannot be timed so is Unsupported, with the reason. It is Wrong if its output differs.
func Remeasure(
	ctx context.Context, before, after *result.Run, o Options, r RemeasureOptions,
) (_ map[string]*result.Record, err error) {
	m := &remeasurement{RemeasureOptions: r, before: before, after: after, records: map[string]*result.Record{}}
	if len(r.IDs) == 0 {
		return m.records, nil
	}
	model, err := m.suite()
	if err != nil || len(model.Kernels) == 0 {
		return m.records, err
	}
	o.Device, o.NoCache = cmp.Or(o.Device, pin.Device(after.Device, after.Records[0].Language)), true
	if o.Out, err = os.MkdirTemp("", "clgap-remeasure-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(o.Out)
	makePlan := func(kernels []*spec.Kernel, sizes spec.DeviceKind, targets []string) ([]plan.Group, error) {
		return plan.Make(kernels, []*spec.CompilerTable{storedTable()}, sizes, targets)
	}
	run, err := execute(ctx, model, o, makePlan, func(j *job) error { return m.measure(ctx, j) })
	if err != nil {
		return nil, err
	}
	byID := recordsByID(run)
	for _, id := range r.IDs {
		if rec := byID[id]; rec != nil {
			m.conclude(byID[rec.Baseline], rec)
		}
	}
	return m.records, nil
}

type remeasurement struct {
	RemeasureOptions
	before, after *result.Run
	// byCase has the later records that are to be timed, by the digest of their kernel and params.
	byCase  map[string][]*result.Record
	records map[string]*result.Record
}

func recordsByID(run *result.Run) map[string]*result.Record {
	byID := map[string]*result.Record{}
	for i := range run.Records {
		byID[run.Records[i].ID] = &run.Records[i]
	}
	return byID
}

func (m *remeasurement) skip(id string, why error) {
	reason, _, _ := strings.Cut(why.Error(), "\n")
	m.records[id] = &result.Record{ID: id, Status: result.Unsupported, Detail: strings.TrimSuffix(reason, ".")}
}

// staleSuite refuses a suite that is not the later run's, since a changed output would pass unseen.
func (m *remeasurement) staleSuite(rec *result.Record, why error) error {
	remedy := fmt.Sprintf("Name the suite that %s ran with --suite, or make that run again", m.after.Dir)
	if m.after.Started.Before(m.before.Started) {
		remedy += ". It is the older run: if it is the baseline, name it first"
	}
	return fmt.Errorf("the suite has changed for the kernel %q: %w\n  %s", rec.Kernel, why, remedy)
}

// suite returns the later run's suite with no compiler, and with a kernel for each case that is needed.
func (m *remeasurement) suite() (*spec.Suite, error) {
	choice := configs.Choice{Language: m.after.Records[0].Language}
	if path := cmp.Or(m.Suite, pin.Suite(m.after)); path != "" {
		choice.Paths = []string{path}
	}
	loaded, err := choice.Load()
	if err != nil {
		return nil, fmt.Errorf("%w\n  The inputs come from the suite of %s; if that has moved, name it with --suite",
			err, m.after.Dir)
	}
	whole, later := loaded.Spec, recordsByID(m.after)
	model := &spec.Suite{Path: whole.Path, Dir: whole.Dir}
	m.byCase = map[string][]*result.Record{}
	for _, id := range m.IDs {
		rec := later[id]
		i := slices.IndexFunc(whole.Kernels, func(k *spec.Kernel) bool { return k.Name == rec.Kernel })
		if i < 0 {
			return nil, m.staleSuite(rec, errors.New("it no longer has the kernel"))
		}
		k, err := pin.AtParams(whole.Kernels[i], rec.Params)
		if err != nil {
			return nil, m.staleSuite(rec, err)
		}
		key := digest.Of(rec.Kernel, rec.Params)
		if m.byCase[key] = append(m.byCase[key], rec); len(m.byCase[key]) == 1 {
			model.Kernels = append(model.Kernels, k)
		}
		m.skip(id, errors.New("the suite's params have changed")) // unless a group of the plan takes it
	}
	return model, nil
}

func (m *remeasurement) measure(ctx context.Context, j *job) error {
	if d := j.run.Device; !d.Alike(m.after.Device) {
		return fmt.Errorf("%s ran on %s, and this device is %s; choose the first with --device",
			m.after.Dir, m.after.Device.Model(), d.Model())
	}
	var groups []*evaluate.Group
	earlier, names := recordsByID(m.before), evaluate.WorkloadNames{}
	for _, c := range casesOf(j.groups) {
		workload := names.Of(c)
		for _, rec := range m.byCase[digest.Of(c.Kernel.Name, c.Params)] {
			old, oldErr := j.stored(ctx, m.before, earlier[rec.ID], c, workload)
			now, err := j.stored(ctx, m.after, rec, c, workload)
			if errors.Is(err, errOtherLaunch) || errors.Is(err, errOtherBuffers) {
				return m.staleSuite(rec, err)
			} else if err == nil && rec.Search == nil && digest.Of(c.Steps, workload) != rec.Launch &&
				digest.Of(now.Source.Case().Steps, workload) != rec.Launch { // a winner's steps may be rewritten
				return m.staleSuite(rec, fmt.Errorf("%s %w", m.after.Dir, errOtherData))
			} else if err = cmp.Or(err, oldErr); err != nil {
				m.skip(rec.ID, err)
				continue
			}
			old.Planned.ID, old.Planned.Key = "old "+rec.ID, "old "+rec.ID
			old.Planned.Baseline, now.Planned.Baseline = old.Planned.ID, old.Planned.ID
			j.run.Plan = append(j.run.Plan, old.Planned.Key, now.Planned.Key)
			groups = append(groups, &evaluate.Group{
				Variants: []*evaluate.Variant{old, now}, Method: j.Method, Done: j.recorder.Record,
				Workload: &evaluate.Workload{
					Case: c, Seed: j.Method.Seed, Baselines: []*evaluate.Variant{old}, Unchecked: m.AllowChangedOutput,
				},
			})
		}
	}
	if err := cmp.Or(ctx.Err(), j.recorder.Begin(j.run)); err != nil {
		return err
	}
	return j.evaluator.Evaluate(ctx, groups...)
}

func (m *remeasurement) conclude(old, now *result.Record) {
	switch {
	case old.Status != result.OK:
		m.skip(now.ID, fmt.Errorf("the old binary's status is now %s: %s", old.Status, old.Detail))
	case now.Status != result.OK && now.Status != result.Wrong:
		m.skip(now.ID, fmt.Errorf("the new binary's status is now %s: %s", now.Status, now.Detail))
	default:
		m.records[now.ID] = now
	}
}
