package view

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/clgap/clgap/suite/result"
)

// A Summary totals what one compiler with one set of flags changes on one target, against the baseline.
type Summary struct {
	Target   string   `json:"target"`
	Compiler string   `json:"compiler"`
	Flags    []string `json:"flags"`
	// Kernels counts those that both sides have built. Only they are in the totals.
	Kernels int     `json:"kernels"`
	Totals  []Total `json:"totals"`
	// Lost are the kernels that only the baseline builds, and Gained those that it alone does not.
	Lost   []string `json:"lost"`
	Gained []string `json:"gained"`

	set *Set
}

// A Total is one figure, summed over all kernels and over those in which it changed.
type Total struct {
	Figure         string `json:"figure"`
	Before         int64  `json:"before"`
	After          int64  `json:"after"`
	AffectedBefore int64  `json:"affected_before"`
	AffectedAfter  int64  `json:"affected_after"`
	Helped         int    `json:"helped"`
	Hurt           int    `json:"hurt"`
	// MostHelped and MostHurt changed by the largest factor.
	MostHelped *Extreme `json:"most_helped,omitempty"`
	MostHurt   *Extreme `json:"most_hurt,omitempty"`
	// P is the chance of so uneven a split into helped and hurt if both were equally likely: a two-sided sign test.
	P            float64 `json:"p"`
	BeyondChance bool    `json:"beyond_chance"`

	title string
}

// An Extreme is the figure of one kernel or, for the compile time, of one file.
type Extreme struct {
	Name   string `json:"name"`
	Before int64  `json:"before"`
	After  int64  `json:"after"`
}

// factor is the size of the change. Adding one gives a size to a change from or to zero.
func (e *Extreme) factor() float64 {
	if e == nil {
		return 0
	}
	return math.Abs(math.Log(float64(e.After+1) / float64(e.Before+1)))
}

// beforeAndAfter returns the figure of a row's baseline and its own, with no name.
func (f Figure) beforeAndAfter(r *Row) (_ Extreme, known bool) {
	change, known := f.Change(r)
	after, _ := f.Of(r)
	return Extreme{Before: int64(after - change), After: int64(after)}, known
}

const compileTime = "compile_ns"

var summed = []struct {
	Figure
	title string // if it is not the header
}{
	{Instructions, "instructions"}, {codeBytes, "code size"}, {Registers, ""}, {scalars, ""},
	{Spills, ""}, {scratch, ""}, {localBytes, ""}, {Occupancy, ""},
}

// Summaries returns the summaries of a run that only builds.
func (v *View) Summaries() (all []Summary) {
	if !v.BuildOnly || v.Searched() {
		return nil
	}
	for _, target := range v.Targets() {
		for _, set := range v.Sets {
			rows := filter(set.rows, func(r *Row) bool { return r.Target == target && r.Base != nil })
			// If the baseline's compiler is absent for a target, nothing is gained there.
			if slices.ContainsFunc(rows, func(r *Row) bool { return r.Base.Status != result.Unsupported }) {
				all = append(all, summarise(target, set, rows))
			}
		}
	}
	return all
}

func summarise(target string, set *Set, rows []*Row) Summary {
	s := Summary{Target: target, Compiler: set.Compiler, Flags: append([]string{}, set.Flags...), set: set,
		Totals: []Total{}, Lost: []string{}, Gained: []string{}}
	var both []*Row
	for _, r := range rows {
		switch {
		case !r.Failed() && !r.Base.Failed():
			both = append(both, r)
		case !r.Failed():
			s.Gained = append(s.Gained, r.Subject())
		case !r.Base.Failed():
			s.Lost = append(s.Lost, r.Subject())
		}
	}
	s.Kernels = len(both)
	for _, f := range summed {
		var pairs []Extreme
		for _, r := range both {
			if pair, known := f.beforeAndAfter(r); known {
				pair.Name = r.Subject()
				pairs = append(pairs, pair)
			}
		}
		s.total(Total{Figure: f.Name, title: cmp.Or(f.title, f.Header(rows))}, pairs, f.MoreIsBetter)
	}
	var times []Extreme
	for _, file := range GroupBy(both, func(r *Row) string { return r.File + r.Build.Inputs }) {
		if r := file.Rows[0]; r.Build.CompileNS > 0 && r.Base.Build.CompileNS > 0 {
			times = append(times, Extreme{r.File, r.Base.Build.CompileNS, r.Build.CompileNS})
		}
	}
	s.total(Total{Figure: compileTime, title: "compile time"}, times, false)
	return s
}

// total adds up a figure, unless no kernel has it.
func (s *Summary) total(t Total, pairs []Extreme, moreIsBetter bool) {
	for _, p := range pairs {
		if t.Before, t.After = t.Before+p.Before, t.After+p.After; p.Before == p.After {
			continue
		}
		t.AffectedBefore, t.AffectedAfter = t.AffectedBefore+p.Before, t.AffectedAfter+p.After
		count, most := &t.Hurt, &t.MostHurt
		if p.After > p.Before == moreIsBetter {
			count, most = &t.Helped, &t.MostHelped
		}
		if *count++; p.factor() > (*most).factor() {
			*most = &p
		}
	}
	t.P = min(1, 2*distuv.Binomial{N: float64(t.Helped + t.Hurt), P: 0.5}.CDF(float64(min(t.Helped, t.Hurt))))
	if t.BeyondChance = t.P < 0.05; len(pairs) > 0 {
		s.Totals = append(s.Totals, t)
	}
}
