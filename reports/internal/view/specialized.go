package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

const specializedLabel = "specialised"

// Borrows reports whether a row is the baseline's compiler under the assumptions that another's search has found.
func (r *Row) Borrows() bool { return r.Specialized && r.Tuned() && len(r.Search.Trials) == 0 }

// SpecializedSets returns the sets of the specialised variants: the searched compiler's, and then any that borrows.
func (v *View) SpecializedSets() []*Set {
	return slices.DeleteFunc(slices.Clone(v.Sets), func(s *Set) bool { return !s.Specialized })
}

// Borrower returns the row that has the assumptions of a specialised winner, or nil.
func (v *View) Borrower(r *Row) *Row {
	return cmp.Or(filter(v.Rows, func(b *Row) bool { return b.Borrows() && b.Baseline == r.Baseline })...)
}

// specializedAnswer gives the mean under assumptions, beside that of the baseline's compiler under the same.
func (v *View) specializedAnswer() []string {
	sets := v.SpecializedSets()
	if len(sets) == 0 || sets[0].Mean == nil {
		return nil
	}
	answer := v.meanSentence(sets[0].Name(), sets[0].Mean)
	if len(sets) > 1 && sets[1].Mean != nil {
		m := sets[1].Mean
		answer += fmt.Sprintf("; under the same assumptions %s takes %s×", sets[1].Compiler, wording.Ratio(m.Ratio))
		if v.Coverage(m) != v.Coverage(sets[0].Mean) {
			answer += " over " + v.Coverage(m)
		}
	}
	return []string{answer + "."}
}

// specializedGrid sets each specialised winner beside the baseline's compiler under the same assumptions.
func (v *View) specializedGrid() Grid {
	g := Grid{Title: "Under assumptions", lines: filter(v.Tuned, func(r *Row) bool { return r.Specialized })}
	if len(g.lines) == 0 {
		return g
	}
	ofBorrower := func(cell func(*Row) string) func(*Row) string {
		return func(r *Row) string {
			if b := v.Borrower(r); b != nil {
				return cell(b)
			}
			return ""
		}
	}
	ratio := ifCompared(func(c *result.Comparison) string { return wording.Ratio(c.Ratio) })
	level := timeOrStatus
	if v.BuildOnly {
		f, noun := objectiveFigure(g.lines[0].Search.Objective)
		level = func(r *Row) string { return figureOrStatus(f, r) }
		g.Key = "the figures are " + noun
	} else {
		g.Key = "ratio: time over " + v.Baseline + "'s with no assumptions"
	}
	g.add("kernel", false, (*Row).Subject)
	g.add(g.lines[0].Compiler, true, level)
	g.add("ratio", true, ratio)
	g.add("95% interval", false,
		ifCompared(func(c *result.Comparison) string { return wording.Interval(c.Low, c.High) }))
	g.add(v.Baseline, true, ofBorrower(level))
	g.add("ratio", true, ofBorrower(ratio))
	g.add("emulator", false, func(r *Row) string { return string(r.Search.Emulated) })
	g.add("assumes", false, func(r *Row) string { return cmp.Or(briefly(r.Assumptions), "nothing") })
	return g
}

// briefly names assumptions by their kinds, and pinned arguments by their names.
func briefly(assumptions []result.Assumption) string {
	var words []string
	for _, a := range assumptions {
		word := strings.ReplaceAll(a.Kind, "_", " ")
		if a.Value != "" {
			word = strings.Join(a.Names, "")
		}
		words = appendNew(words, word)
	}
	return strings.Join(words, ", ")
}

// assumed lists a winner's assumptions in full, and says if the baseline's compiler makes more of them.
func (v *View) assumed(r *Row) (facts []Fact) {
	for _, a := range r.Assumptions {
		facts = append(facts, Fact{"assumes", "in " + a.Entry + ", " + a.Text})
	}
	if b := v.Borrower(r); r.Assumptions != nil && b != nil && b.Comparison != nil &&
		(r.Comparison == nil || b.Comparison.Ratio < r.Comparison.Ratio) {
		facts = append(facts, Fact{"beaten",
			fmt.Sprintf("under these assumptions %s is faster, so apply uses its build: %s",
				b.Compiler, pin.Binary(&b.Record))})
	}
	return facts
}
