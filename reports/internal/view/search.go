package view

import (
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

const tunedLabel = "tuned"

// Tuned reports whether a search found this variant.
func (r *Row) Tuned() bool { return r.Search != nil }

// Searched reports whether the run has a tuned variant.
func (v *View) Searched() bool { return len(v.Tuned) > 0 }

// findTuned links each tuned row to the stock row that its search started from.
func (v *View) findTuned() {
	v.Tuned = filter(v.Rows, func(r *Row) bool { return r.Tuned() && !r.Borrows() })
	for _, r := range v.Tuned {
		if i := slices.IndexFunc(v.Rows, func(s *Row) bool {
			return !s.Tuned() && s.Compiler == r.Compiler && s.Baseline == r.Baseline
		}); i >= 0 {
			r.Stock = v.Rows[i]
		}
	}
}

// SearchLines returns Lines without the specialised rows, and the stock rows that are shown on a tuned row's line.
func (v *View) SearchLines() []*Row {
	return byGap(filter(v.Lines, func(r *Row) bool {
		return !r.Specialized && !slices.ContainsFunc(v.Tuned, func(t *Row) bool { return t.Stock == r })
	}))
}

// TunedSet returns the set of a compiler's tuned variants, or nil.
func (v *View) TunedSet(compiler string) *Set {
	for _, s := range v.Sets {
		if s.Tuned && !s.Specialized && s.Compiler == compiler {
			return s
		}
	}
	return nil
}

// StockMean returns the mean of the compiler that a tuned set started from, or nil.
func (v *View) StockMean(tuned *Set) *Mean {
	if ranked := v.ranked(tuned.Compiler); len(ranked) > 0 {
		return ranked[0].Mean
	}
	return nil
}

// tunedAnswer gives a compiler's tuned and stock means, and the kernel that stays furthest behind.
func (v *View) tunedAnswer(s *Set) []string {
	if s.Mean == nil {
		return []string{fmt.Sprintf("No time of %s could be compared with %s.", s.Name(), v.Baseline)}
	}
	answer := v.meanSentence(s.Name(), s.Mean)
	if m := v.StockMean(s); m != nil {
		over := ""
		if v.Coverage(m) != v.Coverage(s.Mean) {
			over = " over " + v.Coverage(m)
		}
		answer += fmt.Sprintf("; stock %s takes %s×%s", s.Compiler, wording.Ratio(m.Ratio), over)
	}
	sentences := []string{answer + "."}
	if timed := filter(s.rows, func(r *Row) bool { return r.Comparison != nil }); len(timed) > 1 {
		worst := timed[0]
		for _, r := range timed {
			if r.Comparison.Ratio > worst.Comparison.Ratio {
				worst = r
			}
		}
		sentences = append(sentences, fmt.Sprintf("The worst kernel of %s is %s, at %s×.",
			s.Name(), worst.Subject(), wording.Ratio(worst.Comparison.Ratio)))
	}
	gainless := filter(s.rows, func(r *Row) bool {
		return r.Tuned() && !r.Failed() && len(r.Search.Settings) == 0 && r.Search.Present == nil
	})
	if len(gainless) == len(s.rows) {
		sentences = append(sentences, "The search found nothing better than stock "+s.Compiler+".")
	} else if len(gainless) > 0 {
		sentences = append(sentences, fmt.Sprintf("For %d of %s, the search found nothing better than stock %s.",
			len(gainless), wording.Count(len(s.rows), "kernel"), s.Compiler))
	}
	return sentences
}

// tunedBuildAnswer says in how many builds a device-less search did better than stock.
func (v *View) tunedBuildAnswer(s *Set) string {
	f, noun := objectiveFigure(s.rows[0].Search.Objective)
	var better, behind, all, compared int
	worse := func(a, b int) bool { return a != b && a < b == f.MoreIsBetter }
	for _, r := range s.rows {
		own, known := f.Of(r)
		if stock, ok := f.Of(r.Stock); ok && known {
			if all++; worse(stock, own) {
				better++
			}
		}
		if base, ok := f.Of(r.Base); ok && known {
			if compared++; worse(own, base) {
				behind++
			}
		}
	}
	answer := fmt.Sprintf("In %s, %s is better than stock in %d of %s",
		noun, s.Name(), better, wording.Count(all, "build"))
	if compared > 0 && s.Compiler != v.Baseline {
		answer += fmt.Sprintf(", and behind %s in %d of %d", v.Baseline, behind, compared)
	}
	return answer + "."
}

func objectiveFigure(o result.Objective) (f Figure, noun string) {
	switch o {
	case result.Spills:
		return Spills, "spills"
	case result.Occupancy:
		return Occupancy, "occupancy"
	case result.CodeSize:
		return codeBytes, "code bytes"
	}
	return Registers, "registers"
}

// Level returns a row's value of a search's objective, such as its time. The row may be nil.
func Level(o result.Objective, r *Row) (value float64, known bool) {
	if o == result.Time {
		if r == nil || r.Timing == nil {
			return 0, false
		}
		return r.Timing.MedianNS, true
	}
	f, _ := objectiveFigure(o)
	n, known := f.Of(r)
	return float64(n), known
}

// ofStock and ofTuned fill a cell from one side of a search's line, if it has that side.
func ofStock(cell func(*Row) string) func(*Row) string {
	return func(r *Row) string {
		if r.Tuned() {
			r = r.Stock
		}
		if r == nil || r.IsBaseline() {
			return ""
		}
		return cell(r)
	}
}

func ofTuned(cell func(*Row) string) func(*Row) string {
	return func(r *Row) string {
		if !r.Tuned() {
			return ""
		}
		return cell(r)
	}
}

// searchGrid sets the baseline, the stock variant and the tuned one side by side.
func (v *View) searchGrid() Grid {
	g := Grid{lines: v.SearchLines()}
	g.add("kernel", false, (*Row).Subject)
	g.add("target", false, func(r *Row) string { return r.Target })
	if len(v.Compared()) > 1 {
		g.add("compiler", false, func(r *Row) string { return r.Compiler })
	}
	if v.BuildOnly {
		v.addResources(&g)
		return g
	}
	ratio := ifCompared(func(c *result.Comparison) string { return wording.Ratio(c.Ratio) })
	g.add("ratio", true, ofTuned(ratio))
	g.add("verdict", false, func(r *Row) string {
		return wording.Join(", ", ofTuned((*Row).VerdictText)(r), r.RelaxedLabel())
	})
	g.add("95% interval", false,
		ofTuned(ifCompared(func(c *result.Comparison) string { return wording.Interval(c.Low, c.High) })))
	g.add("stock ratio", true, ofStock(ratio))
	g.add(v.Baseline, v.Timed, baselineCell)
	g.add("stock", v.Timed, ofStock(timeOrStatus))
	g.add(tunedLabel, v.Timed, ofTuned(timeOrStatus))
	g.addOptional("rel. error", ofTuned(errorCell))
	if v.Timed {
		g.Key = wording.Join("; ", "ratio: the tuned variant's time over "+v.Baseline+"'s, above 1 is slower",
			verdictKey(g.lines))
	}
	return g
}

func figureOrStatus(f Figure, r *Row) string {
	if r != nil && r.Failed() {
		return string(r.Status)
	}
	return f.Text(r)
}

func (v *View) addResources(g *Grid) {
	objective, noun := objectiveFigure(v.Tuned[0].Search.Objective)
	figure := func(r *Row) string { return figureOrStatus(objective, r) }
	g.add("numerics", false, (*Row).RelaxedLabel)
	g.add(v.Baseline, true, func(r *Row) string { return figure(r.Base) })
	g.add("stock", true, ofStock(figure))
	g.add(tunedLabel, true, ofTuned(figure))
	for _, f := range []Figure{Registers, Spills, scratch, Occupancy, codeBytes} {
		if f.Name != objective.Name {
			g.add(f.Header(v.Rows), true, ofTuned(func(r *Row) string {
				return f.Difference(&Row{Record: r.Record, Base: r.Stock})
			}))
		}
	}
	g.add("emulator", false, ofTuned(func(r *Row) string { return string(r.Search.Emulated) }))
	g.Key = v.Baseline + ", stock, tuned: " + noun + "; a→b: stock's, then tuned's; one number: both the same"
}
