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
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// A Question names a kernel of a run.
type Question struct {
	Dir, Kernel string
	Target      string // needed only where the run has several
	Compiler    string // empty means the first LLVM that is compared with the baseline
	Variant     string // the id of the variant to explain, which then needs no Target or Compiler
	// NoExperiments keeps a search from being run; one that is finished is still used.
	NoExperiments bool
	// Clangs may run beside the installed ones. The first takes the place of any that may not.
	Clangs []string
	// Trust allows the options, commands and libraries that are not known to be harmless.
	Trust    bool
	Progress func(suite.Progress) // may be nil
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
	// Specialized is nil unless the run has a search whose winner rests on assumptions.
	Specialized *Specialized `json:"specialized,omitempty"`
	// Differences are between Baseline and Stock, the most important first.
	Differences []Difference `json:"differences"`
	Notes       []string     `json:"notes,omitempty"`

	dir    runFolder
	policy *policy
	run    *result.Run
	byID   bool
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
	kind    string // the listing's extension: .sass, .ptx, .s or .ll
}

func sideOf(rec *result.Record) Side {
	s := Side{ID: rec.ID, Compiler: rec.Compiler, Flags: append([]string{}, rec.Flags...), Status: rec.Status,
		Detail: rec.Detail, SHA256: rec.Build.SHA256, Resources: rec.Build.Resources, record: rec}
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
	allowed, err := newPolicy(q)
	if err != nil {
		return nil, err
	}
	run, err := runFolder(cmp.Or(q.Dir, ".")).readRun(".")
	if err != nil {
		return nil, err
	}
	stock, others, err := q.subject(run)
	if err != nil {
		return nil, err
	}
	e, err := q.about(run, stock, allowed)
	if err != nil {
		return nil, err
	}
	if others > 0 && len(run.Paths) > 0 {
		e.note("Of the %d kernels that match, this is the one with the widest gap, in %s.", others+1, stock.File)
	} else if others > 0 {
		e.note("Of the kernel's %d combinations of params, this is the one with the widest gap.", others+1)
	}
	if err := e.experiment(ctx, q); err != nil {
		e.note("There is no experiment, so this goes by difference alone: %v", err)
	}
	e.findSpecialized()
	e.attachListing(ctx, &e.Baseline, "baseline")
	e.attachListing(ctx, &e.Stock, "stock")
	e.compare()
	return e, ctx.Err()
}

// about starts the explanation of a variant.
func (q Question) about(run *result.Run, stock *result.Record, allowed *policy) (*Explanation, error) {
	base := find(run, func(r *result.Record) bool { return r.ID == stock.Baseline })
	if base == nil {
		return nil, fmt.Errorf("the run in %s is unfinished, and lacks the baseline of %q; finish it first",
			q.Dir, q.Kernel)
	}
	e := &Explanation{Schema: 1, Kernel: stock.Kernel, Params: stock.Params, Target: stock.Target, Device: run.Device,
		Baseline: sideOf(base), Stock: sideOf(stock), Differences: []Difference{},
		dir: runFolder(cmp.Or(q.Dir, ".")), policy: allowed, run: run, byID: q.Variant != ""}
	if e.Params == nil {
		e.Params = map[string]any{}
	}
	return e, nil
}

func (e *Explanation) note(format string, args ...any) {
	if text := strings.TrimSuffix(fmt.Sprintf(format, args...), ".") + "."; !slices.Contains(e.Notes, text) {
		e.Notes = append(e.Notes, text)
	}
}

func find(run *result.Run, match func(*result.Record) bool) *result.Record {
	for i := range run.Records {
		if match(&run.Records[i]) {
			return &run.Records[i]
		}
	}
	return nil
}

var notPortable = regexp.MustCompile(`^\.|[^\w.-]`)

// folder is where, within the run's folder, the experiments and listings of this kernel go. Its name has
// the target and the compiler only where the run has more than one.
func (e *Explanation) folder() string {
	name := e.Kernel
	if slices.ContainsFunc(e.run.Compilers, func(c result.Compiler) bool { return c.Target != e.Target }) {
		name += "-" + e.Target
	}
	isThird := func(c result.Compiler) bool { return c.Name != e.Stock.Compiler && c.Name != e.Baseline.Compiler }
	if slices.ContainsFunc(e.run.Compilers, isThird) {
		name += "-" + e.Stock.Compiler
	}
	if e.byID {
		name += "-" + e.Stock.ID
	}
	if portable := notPortable.ReplaceAllString(name, "_"); portable != name || len(name) > 100 || name == "" {
		name = portable[:min(len(portable), 100)] + "-" + digest.Of(name)[:8]
	}
	return filepath.Join("explain", name)
}
