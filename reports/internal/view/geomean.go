package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// bestShown is how many flag sets of one compiler get their mean shown.
const bestShown = 3

// A Mean is the geometric mean of a set's ratios.
type Mean struct {
	Ratio, Low, High float64
	Verdict          result.Verdict
	// Kernels counts the kernels that have a ratio. Missing counts the variants of those kernels that have
	// no ratio.
	Kernels, Missing int
	// Relaxed says that some ratios come from variants built in a relaxed floating-point mode.
	Relaxed bool
}

// geomean gives each kernel the same weight, however many variants it has. The
// rows' errors are taken as independent, so their half-widths on the log scale
// add in quadrature.
func geomean(rows []*Row, leastEffect float64) *Mean {
	var m Mean
	var sum, squares float64
	for _, kernel := range GroupBy(rows, func(r *Row) string { return r.Kernel }) {
		timed := filter(kernel.Rows, func(r *Row) bool { return r.Comparison != nil })
		if len(timed) == 0 {
			continue
		}
		m.Kernels++
		m.Missing += len(kernel.Rows) - len(timed)
		n := float64(len(timed))
		for _, r := range timed {
			c := r.Comparison
			half := (math.Log(c.High) - math.Log(c.Low)) / 2 / n
			sum += math.Log(c.Ratio) / n
			squares += half * half
			m.Relaxed = m.Relaxed || len(r.Relaxed) > 0
		}
	}
	if m.Kernels == 0 {
		return nil
	}
	centre, half := sum/float64(m.Kernels), math.Sqrt(squares)/float64(m.Kernels)
	m.Ratio, m.Low, m.High = math.Exp(centre), math.Exp(centre-half), math.Exp(centre+half)
	m.Verdict = stats.Verdict(m.Low, m.High, leastEffect)
	return &m
}

// Band returns the ratios between which two times count as the same.
func Band(leastEffect float64) (low, high float64) {
	return 1 - leastEffect, 1 + leastEffect
}

// ranked returns a compiler's sets that have a mean, best first. A set that
// covers more comes first, so that none wins by failing where it is slow.
func (v *View) ranked(compiler string) []*Set {
	sets := slices.DeleteFunc(v.setsOf(compiler), func(s *Set) bool { return s.Mean == nil })
	slices.SortStableFunc(sets, func(a, b *Set) int {
		return cmp.Or(b.Mean.Kernels-a.Mean.Kernels, a.Mean.Missing-b.Mean.Missing,
			cmp.Compare(a.Mean.Ratio, b.Mean.Ratio))
	})
	return sets
}

// Best returns the few best sets of each compiler, and a caveat for each
// compiler that has more.
func (v *View) Best() (sets []*Set, caveats []string) {
	for _, name := range v.Compared() {
		ranked := v.ranked(name)
		sets = append(sets, ranked[:min(len(ranked), bestShown)]...)
		if tuned := v.TunedSet(name); tuned != nil && tuned.Mean != nil {
			sets = append(sets, tuned)
		}
		if len(ranked) > bestShown {
			caveats = append(caveats, fmt.Sprintf(
				"These are the best %d of %s's %d flag sets. "+
					"The best of many is optimistic: measure it again on its own.",
				bestShown, name, len(v.setsOf(name))))
		}
	}
	sets = append(sets, slices.DeleteFunc(v.SpecializedSets(), func(s *Set) bool { return s.Mean == nil })...)
	return sets, caveats
}

// Coverage says what a mean is over, as in "8 of 9 kernels".
func (v *View) Coverage(m *Mean) string {
	s := fmt.Sprintf("%d of %s", m.Kernels, wording.Count(v.Kernels, "kernel"))
	if m.Missing > 0 {
		s += " (" + wording.Count(m.Missing, "variant") + " left out)"
	}
	if m.Relaxed {
		s += ", with relaxed numerics"
	}
	return s
}

// Means gives the best sets' means in words, and the caveats of Best.
func (v *View) Means() (means []Fact, caveats []string) {
	sets, caveats := v.Best()
	for _, s := range sets {
		m := s.Mean
		means = append(means, Fact{s.Name(), fmt.Sprintf("%s %s %s, over %s",
			wording.Ratio(m.Ratio), wording.Interval(m.Low, m.High), m.Verdict, v.Coverage(m))})
	}
	return means, caveats
}
