// Package explain says where the gap of one kernel comes from: by experiment,
// which measures causes, and by difference, which only shows what differs.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// A Question names a kernel of a run.
type Question struct {
	Dir, Kernel string
	Target      string // needed only where the run has several
	Compiler    string // empty means the first LLVM that is compared with the baseline
	// NoExperiments keeps a search from being run; one that is finished is still used.
	NoExperiments bool
	Progress      func(suite.Progress) // may be nil
}

// An Explanation is the answer. Its JSON form is described in docs/explain.md.
type Explanation struct {
	Schema   int            `json:"schema"`
	Kernel   string         `json:"kernel"`
	Params   map[string]any `json:"params"`
	Target   string         `json:"target,omitempty"`
	Device   result.Device  `json:"device"`
	Baseline Side           `json:"baseline"`
	Stock    Side           `json:"stock"`
	// Experiment is nil if there was none, and then Notes say why.
	Experiment *Experiment `json:"experiment,omitempty"`
	// Differences are between Baseline and Stock, the weightiest first.
	Differences []Difference `json:"differences"`
	Notes       []string     `json:"notes,omitempty"`

	dir string
	run *result.Run
}

// A Side is one variant of the kernel.
type Side struct {
	ID        string            `json:"id"`
	Compiler  string            `json:"compiler"`
	Flags     []string          `json:"flags"`
	Status    result.Status     `json:"status"`
	Detail    string            `json:"detail,omitempty"`
	SHA256    string            `json:"sha256,omitempty"`
	MedianNS  float64           `json:"median_ns,omitempty"`
	Ratio     float64           `json:"ratio,omitempty"`
	Low       float64           `json:"ratio_low,omitempty"`
	High      float64           `json:"ratio_high,omitempty"`
	Verdict   result.Verdict    `json:"verdict,omitempty"`
	Resources *result.Resources `json:"resources,omitempty"`
	Listing   string            `json:"listing,omitempty"` // a path

	record  *result.Record
	listing []byte
	kind    string // the listing's extension: .ptx, .s or .ll
}

func sideOf(rec *result.Record) Side {
	s := Side{ID: rec.ID, Compiler: rec.Compiler, Flags: append([]string{}, rec.Flags...), Status: rec.Status, Detail: rec.Detail,
		SHA256: rec.Build.SHA256, Resources: rec.Build.Resources, record: rec}
	if rec.Timing != nil {
		s.MedianNS = rec.Timing.MedianNS
	}
	if c := rec.Comparison; c != nil {
		s.Ratio, s.Low, s.High, s.Verdict = c.Ratio, c.Low, c.High, c.Verdict
	}
	return s
}

// Answer explains a kernel. What cannot be found out is a note, not an error.
func Answer(ctx context.Context, q Question) (*Explanation, error) {
	run, err := result.Read(q.Dir)
	if err != nil {
		return nil, err
	}
	records, err := q.records(run)
	if err != nil {
		return nil, err
	}
	stock, others, err := q.choose(run, records)
	if err != nil {
		return nil, err
	}
	base := find(run, func(r *result.Record) bool { return r.ID == stock.Baseline })
	if base == nil {
		return nil, fmt.Errorf("the run in %s is unfinished, and lacks the baseline of %q; finish it first", q.Dir, q.Kernel)
	}
	e := &Explanation{Schema: 1, Kernel: q.Kernel, Params: stock.Params, Target: stock.Target, Device: run.Device,
		Baseline: sideOf(base), Stock: sideOf(stock), Differences: []Difference{}, dir: q.Dir, run: run}
	if e.Params == nil {
		e.Params = map[string]any{}
	}
	if others > 0 {
		e.note("Of the kernel's %d combinations of params, this is the one with the widest gap.", others+1)
	}
	if err := e.experiment(ctx, q); err != nil {
		e.note("There is no experiment, so this goes by difference alone: %v", err)
	}
	e.list(ctx, &e.Baseline, "baseline")
	e.list(ctx, &e.Stock, "stock")
	e.compare()
	return e, ctx.Err()
}

func (e *Explanation) note(format string, args ...any) {
	e.Notes = append(e.Notes, strings.TrimSuffix(fmt.Sprintf(format, args...), ".")+".")
}

func find(run *result.Run, match func(*result.Record) bool) *result.Record {
	for i := range run.Records {
		if match(&run.Records[i]) {
			return &run.Records[i]
		}
	}
	return nil
}

// records returns those of the question's kernel and target.
func (q Question) records(run *result.Run) (records []*result.Record, err error) {
	var kernels, targets []string
	for i := range run.Records {
		rec := &run.Records[i]
		if kernels = append(kernels, rec.Kernel); rec.Kernel != q.Kernel {
			continue
		}
		target := cmp.Or(rec.Target, run.Device.Target)
		if targets = append(targets, target); q.Target == "" || strings.EqualFold(q.Target, target) {
			records = append(records, rec)
		}
	}
	switch targets = distinct(targets); {
	case len(targets) == 0:
		return nil, fmt.Errorf("the run in %s has no kernel %q; it has [%s]", q.Dir, q.Kernel, strings.Join(distinct(kernels), ", "))
	case len(records) == 0:
		return nil, fmt.Errorf("the run in %s has no target %q; it has [%s]", q.Dir, q.Target, strings.Join(targets, ", "))
	case len(targets) > 1 && q.Target == "":
		return nil, fmt.Errorf("the run in %s has several targets; choose one of %s with --target", q.Dir, strings.Join(targets, ", "))
	}
	return records, nil
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// choose returns the variant to explain: a compiler at its first flags, where its
// gap is widest. It also counts the other params that it has.
func (q Question) choose(run *result.Run, records []*result.Record) (stock *result.Record, others int, err error) {
	compared := slices.DeleteFunc(slices.Clone(records), func(r *result.Record) bool {
		return r.Search != nil || r.ID == r.Baseline || q.Compiler != "" && r.Compiler != q.Compiler
	})
	if len(compared) == 0 {
		// A search of the baseline's own compiler has no other stock.
		if i := slices.IndexFunc(records, func(r *result.Record) bool {
			return r.ID == r.Baseline && (q.Compiler == "" || r.Compiler == q.Compiler)
		}); i >= 0 {
			return records[i], 0, nil
		}
		var names []string
		for _, r := range records {
			names = append(names, r.Compiler)
		}
		return nil, 0, fmt.Errorf("the run in %s has no variant of %q to explain; give --compiler one of [%s]", q.Dir, q.Kernel, strings.Join(distinct(names), ", "))
	}
	first := compared[max(0, slices.IndexFunc(compared, func(r *result.Record) bool { return pin.Tools(run, r).Kind == string(spec.LLVM) }))]
	compared = slices.DeleteFunc(compared, func(r *result.Record) bool {
		return r.Compiler != first.Compiler || !slices.Equal(r.Flags, first.Flags)
	})
	return slices.MaxFunc(compared, func(a, b *result.Record) int { return cmp.Compare(gap(run, a), gap(run, b)) }), len(compared) - 1, nil
}

// gap is the ratio of the times, or with none of the registers; a failed variant has the least.
func gap(run *result.Run, rec *result.Record) float64 {
	base := find(run, func(r *result.Record) bool { return r.ID == rec.Baseline })
	switch {
	case rec.Status != result.OK:
		return -1
	case rec.Comparison != nil:
		return rec.Comparison.Ratio
	case rec.Timing == nil && base != nil:
		own, hasOwn := figure(rec.Build.Resources, result.Registers)
		if other, ok := figure(base.Build.Resources, result.Registers); ok && hasOwn && other > 0 {
			return float64(own) / float64(other)
		}
	}
	return 0
}

var notPortable = regexp.MustCompile(`^\.|[^\w.-]`)

// folder is where the experiments and listings of this kernel go. Its name has
// the target and the compiler only where the run has more than one.
func (e *Explanation) folder() string {
	name := e.Kernel
	if slices.ContainsFunc(e.run.Compilers, func(c result.Compiler) bool { return c.Target != e.Target }) {
		name += "-" + e.Target
	}
	if slices.ContainsFunc(e.run.Compilers, func(c result.Compiler) bool { return c.Name != e.Stock.Compiler && c.Name != e.Baseline.Compiler }) {
		name += "-" + e.Stock.Compiler
	}
	if portable := notPortable.ReplaceAllString(name, "_"); portable != name || len(name) > 100 {
		name = portable[:min(len(portable), 100)] + "-" + digest.Of(name)[:8]
	}
	return filepath.Join(e.dir, "explain", name)
}
