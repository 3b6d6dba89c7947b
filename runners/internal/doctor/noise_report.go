package doctor

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Noise says how small a difference a device's times can show. Differences are fractions.
type Noise struct {
	Device      result.Device `json:"device"`
	LeastEffect float64       `json:"least_effect"`

	// Comparisons counts the comparisons of a kernel with itself. The next four fields split them by verdict.
	Comparisons  int `json:"comparisons"`
	Faster       int `json:"faster"`
	Slower       int `json:"slower"`
	Same         int `json:"same"`
	Inconclusive int `json:"inconclusive"`

	PlantedSlowdown float64 `json:"planted_slowdown"`
	Planted         int     `json:"planted"`
	PlantedFound    int     `json:"planted_found"`
	PlantedRatio    float64 `json:"planted_ratio"` // the median

	// TypicalInterval is the median half-width of the comparisons' intervals.
	TypicalInterval float64 `json:"typical_interval"`
	// Resolves is the smallest slowdown that 95% of the comparisons would have called slower.
	Resolves float64  `json:"resolves"`
	Warnings []string `json:"warnings,omitempty"`
}

// NoiseOf sums up comparisons of a kernel with itself and with a planted slowdown. Neither list may be empty.
func NoiseOf(same, planted []*result.Comparison, leastEffect float64) *Noise {
	quantile := func(p float64, list []*result.Comparison, of func(*result.Comparison) float64) float64 {
		values := make([]float64, len(list))
		for i, c := range list {
			values[i] = of(c)
		}
		slices.Sort(values)
		return stat.Quantile(p, stat.Empirical, values, nil)
	}
	count := func(list []*result.Comparison, verdict result.Verdict) (n int) {
		for _, c := range list {
			if c.Verdict == verdict {
				n++
			}
		}
		return n
	}
	// The second term is what stats.Verdict demands of a wide interval.
	leastFound := func(c *result.Comparison) float64 {
		return max((1+leastEffect)/c.Low, c.High/c.Low/math.Sqrt(c.Low*c.High)) - 1
	}
	return &Noise{
		LeastEffect: leastEffect, Comparisons: len(same),
		Faster: count(same, result.Faster), Slower: count(same, result.Slower),
		Same: count(same, result.Same), Inconclusive: count(same, result.Inconclusive),
		Planted: len(planted), PlantedFound: count(planted, result.Slower),
		PlantedRatio:    quantile(0.5, planted, func(c *result.Comparison) float64 { return c.Ratio }),
		TypicalInterval: quantile(0.5, same, func(c *result.Comparison) float64 { return math.Sqrt(c.High/c.Low) - 1 }),
		Resolves:        max(leastEffect, quantile(0.95, same, leastFound)),
	}
}

// Holds reports whether at most 1% of the verdicts on a kernel and itself are false.
func (n *Noise) Holds() bool { return 100*(n.Faster+n.Slower) <= n.Comparisons }

func (n *Noise) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Noise on %s (%s)\n", strings.Join(wording.Lines(n.Device.Name), " "), n.Device.Kind)
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "  %-22s%s\n", name, fmt.Sprintf(format, args...))
	}
	row("a kernel and itself", "%d of %d called faster or slower (%d faster, %d slower, %d same, %d inconclusive)",
		n.Faster+n.Slower, n.Comparisons, n.Faster, n.Slower, n.Same, n.Inconclusive)
	row(fmt.Sprintf("a %.0f%% slowdown", 100*n.PlantedSlowdown),
		"found in %d of %d, at a median ratio of %.3f", n.PlantedFound, n.Planted, n.PlantedRatio)
	row("typical interval", "±%.2f%%", 100*n.TypicalInterval)
	row("smallest difference", "%.1f%% is found in 95%% of comparisons, at a least effect of %s",
		100*n.Resolves, wording.Percent(n.LeastEffect))
	if !n.Holds() {
		b.WriteString("\nOver 1% of the verdicts are false. " +
			"Quieten the machine, or give runs a larger --least-effect.\n")
	}
	if len(n.Warnings) > 0 {
		b.WriteString("\nWarnings that a run could give here\n")
	}
	for _, warning := range n.Warnings {
		fmt.Fprintf(&b, "  %s\n", strings.Join(wording.Lines(warning), " "))
	}
	return b.String()
}
