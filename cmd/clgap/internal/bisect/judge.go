// Package bisect finds the first bad compiler of an ordered list. Each is
// judged in one interleaved run beside a compiler that is known to be good.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/objective"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// A Judgement is what one compiler turns out to be.
type Judgement string

// The judgements.
const (
	Good    Judgement = "good"
	Bad     Judgement = "bad"
	Unknown Judgement = "unknown" // it cannot build, or the figures cannot tell
)

// Correctness is the criterion by which only a wrong output is bad. The others are those of result.Objective.
const Correctness result.Objective = "correctness"

// A Judge compares compilers with a good one.
type Judge struct {
	Suite   *configs.Suite
	Options suite.Options
	By      result.Objective
	// Threshold is the fraction by which a figure may be worse than the good compiler's.
	Threshold float64
	Good      string // a clang's command or path
}

// A Step is one compiler, judged.
type Step struct {
	Clang   string    `json:"clang"`
	Version string    `json:"version,omitempty"`
	Verdict Judgement `json:"verdict"`
	Reason  string    `json:"reason"`
	Run     string    `json:"run,omitempty"` // the folder with the evidence
}

// Check refuses an unknown criterion, one that does not fit the options, and a negative threshold.
func (j *Judge) Check() error {
	onDevice := j.By == result.Time || j.By == Correctness
	switch {
	case !onDevice && !objective.IsStatic(j.By):
		return fmt.Errorf("--by %q: choose time, correctness, %s", j.By, objective.StaticNames())
	case onDevice && len(j.Options.Targets) > 0:
		return fmt.Errorf("--by %s needs a device; drop --target, or judge by %s", j.By, objective.StaticNames())
	case !(j.Threshold >= 0):
		return errors.New("--threshold cannot be negative")
	}
	return nil
}

// Try judges one clang, and keeps the run in the given folder below Options.Out.
// If the timing is inconclusive, it measures once more with more rounds.
func (j *Judge) Try(ctx context.Context, clang, folder string) (Step, error) {
	o, method := j.Options, *j.Options.Method
	o.Out, o.Method, method.CheckOnly = filepath.Join(o.Out, folder), &method, j.By != result.Time
	s, candidate := j.pair(clang)
	for retried := false; ; retried = true {
		run, err := suite.Run(ctx, s, o)
		failure, ok := errors.AsType[*spec.ToolsError](err)
		if ok && failure.Table == candidate && ctx.Err() == nil {
			reason := strings.Join(strings.Fields(failure.Err.Error()), " ")
			return Step{Clang: clang, Verdict: Unknown, Reason: reason}, nil
		} else if err != nil {
			return Step{}, err
		}
		step, again, err := j.judgeRun(run)
		step.Clang, step.Version, step.Run = clang, run.Compilers[len(run.Compilers)-1].Version, o.Out
		if !again || retried {
			return step, err
		}
		method.MaxTime, method.MinRounds, method.Precision = 10*method.MaxTime, 4*method.MinRounds, method.Precision/2
	}
}

// pair returns a copy of the suite whose compilers are two copies of its first LLVM table: one with
// the good clang, and one with the given clang. It also returns the second table.
func (j *Judge) pair(clang string) (*configs.Suite, *spec.CompilerTable) {
	model := *j.Suite.Spec
	good := spec.CompilerTable{Kind: spec.LLVM, Flags: []string{"-O3"}}
	if i := slices.IndexFunc(model.Compilers, func(c *spec.CompilerTable) bool { return c.Kind == spec.LLVM }); i >= 0 {
		good = *model.Compilers[i]
	}
	for _, axis := range good.Sweep {
		good.Flags = slices.Concat(good.Flags, axis.Choices[0])
	}
	good.Pos, good.Sweep = spec.Pos{}, nil
	candidate := good
	good.Name, good.Clang, candidate.Name, candidate.Clang = "good", absolute(j.Good), "candidate", absolute(clang)
	model.Compilers = []*spec.CompilerTable{&good, &candidate}
	return &configs.Suite{Spec: &model}, &candidate
}

func absolute(clang string) string {
	if path, err := filepath.Abs(clang); err == nil && strings.Contains(clang, "/") {
		return path
	}
	return clang
}

// judgeRun judges a run by its worst variant. again is true if more rounds might decide an Unknown.
func (j *Judge) judgeRun(run *result.Run) (step Step, again bool, _ error) {
	baselines := map[string]*result.Record{}
	var reasons []string
	var failedBase *result.Record
	for i := range run.Records {
		rec := &run.Records[i]
		if baselines[rec.ID] = rec; rec.ID == rec.Baseline {
			continue
		}
		base := baselines[rec.Baseline]
		if base.Status != result.OK {
			failedBase = base
			continue
		}
		verdict, reason := j.variant(base, rec)
		reason = strings.TrimSpace(rec.Kernel+" "+rec.Target) + ": " + reason
		rank := []Judgement{"", Good, Unknown, Bad}
		switch order := cmp.Compare(slices.Index(rank, verdict), slices.Index(rank, step.Verdict)); {
		case order > 0:
			step.Verdict, reasons = verdict, []string{reason}
		case order == 0:
			reasons = append(reasons, reason)
		}
		again = again || verdict == Unknown && rec.Comparison != nil
	}
	if step.Verdict == "" {
		detail, _, _ := strings.Cut(failedBase.Detail, "\n")
		return step, false, fmt.Errorf("%s, the good compiler, passes no variant (%s is %s: %s); "+
			"start from one that does", j.Good, failedBase.Kernel, failedBase.Status, detail)
	}
	if more := len(reasons) - 3; more > 0 {
		reasons = append(reasons[:3], fmt.Sprintf("and %d more", more))
	}
	step.Reason = strings.Join(reasons, "; ")
	return step, again && step.Verdict == Unknown, nil
}

func (j *Judge) variant(base, rec *result.Record) (Judgement, string) {
	detail, _, _ := strings.Cut(rec.Detail, "\n")
	switch built := rec.Build.SHA256 != ""; {
	case rec.Status == result.OK:
	case !built || rec.Status == result.Unsupported || rec.Status == result.LoadFailed:
		return Unknown, string(rec.Status) + ": " + detail
	default:
		return Bad, string(rec.Status) + ": " + detail
	}
	switch j.By {
	case Correctness:
		return Good, "right"
	case result.Time:
		return j.byTime(rec.Comparison)
	}
	return j.byFigure(base.Build.Resources, rec.Build.Resources)
}

func (j *Judge) byTime(c *result.Comparison) (Judgement, string) {
	if c == nil {
		return Unknown, "this device gives no times"
	}
	reason := fmt.Sprintf("%.3f× [%.3f, %.3f] the time", c.Ratio, c.Low, c.High)
	switch {
	case c.Low > 1+j.Threshold:
		return Bad, reason
	case c.High <= 1+j.Threshold:
		return Good, reason
	}
	return Unknown, reason
}

func (j *Judge) byFigure(base, own *result.Resources) (Judgement, string) {
	before, after := objective.Figure(base, j.By), objective.Figure(own, j.By)
	if before == nil || after == nil {
		return Unknown, fmt.Sprintf("the build does not tell its %s", j.By)
	}
	was, is := *before, *after
	reason := fmt.Sprintf("%s %d→%d", j.By, was, is)
	if j.By == result.Occupancy {
		was, is = is, was
	}
	if float64(is) > float64(was)*(1+j.Threshold) {
		return Bad, reason
	}
	return Good, reason
}
