package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// These limits bound the failures that a report shows; results.jsonl has the rest.
const (
	maxFailures    = 20
	maxDetailLines = 4
	maxDetailWidth = 400
)

// A Fact is a named piece of text.
type Fact struct{ Name, Text string }

// A Failure is the variants that failed in the same way.
type Failure struct {
	// Title gives the status and names the variants.
	Title string
	// Detail holds the first lines of their detail.
	Detail []string
}

// Failures groups the failed rows by status and the first lines of their
// detail. Those that decide the exit code come before those of a sweep.
func (v *View) Failures() []Failure {
	failed := filter(v.Rows, (*Row).Failed)
	slices.SortStableFunc(failed, func(a, b *Row) int { return urgency(b) - urgency(a) })
	detail := func(r *Row) []string {
		lines := firstLines(r.Detail)
		if len(v.Run.Paths) > 0 && r.Status == result.BuildFailed { // the first error is the same for most compilers
			return lines[:min(1, len(lines))]
		}
		return lines
	}
	groups := GroupBy(failed, func(r *Row) string { return string(r.Status) + "\n" + strings.Join(detail(r), "\n") })
	var failures []Failure
	for _, g := range groups[:min(len(groups), maxFailures)] {
		first := g.Rows[0]
		failures = append(failures, Failure{string(first.Status) + ": " + names(g.Rows), detail(first)})
		failed = slices.DeleteFunc(failed, func(r *Row) bool { return slices.Contains(g.Rows, r) })
	}
	if len(failed) > 0 {
		failures = append(failures,
			Failure{Title: "and more: " + CountStatuses(failed) + "; --format json has every detail"})
	}
	return failures
}

func urgency(r *Row) int {
	if run := (result.Run{Records: []result.Record{r.Record}}); run.Holds() {
		return 0
	}
	return 1
}

func firstLines(detail string) []string {
	lines := wording.Lines(detail)
	if len(lines) > maxDetailLines {
		lines = append(lines[:maxDetailLines], "… (--format json has the rest)")
	}
	for i, line := range lines {
		lines[i] = wording.Shorten(line, maxDetailWidth)
	}
	return lines
}

func names(rows []*Row) string {
	var list []string
	for _, r := range rows {
		list = append(list, r.Name())
	}
	return some(list)
}

// Warnings returns each warning once: the run's, then the records' with the
// variants that they concern.
func (v *View) Warnings() []string {
	var texts []string
	for _, w := range v.Run.Warnings {
		texts = appendNew(texts, w)
	}
	concerns := map[string][]*Row{}
	for _, r := range v.Rows {
		for _, w := range r.Warnings {
			texts = appendNew(texts, w)
			if !slices.Contains(v.Run.Warnings, w) && !slices.Contains(concerns[w], r) {
				concerns[w] = append(concerns[w], r)
			}
		}
	}
	for i, w := range texts {
		texts[i] = wording.Join(": ", names(concerns[w]), w)
	}
	return texts
}

// Setup says what was run on what, and what the outputs were checked against.
func (v *View) Setup() []Fact {
	d := v.Run.Device
	facts := []Fact{
		{"device", wording.Join(", ", d.Model(), d.Kind, d.Target)},
		{"driver", wording.Join(", ", d.Driver, d.Platform)},
	}
	if v.BuildOnly {
		facts = []Fact{{"targets", strings.Join(v.Targets(), ", ")}}
	}
	facts = append(facts, v.Tools(func(c result.Compiler) string {
		return wording.Join(", ", identity(c), labelled("format", c.Format),
			labelled("flags", wording.Flags(v.commonFlags(c.Name))))
	})...)
	var assemblers, modes, relaxed []string
	users := map[string][]string{}
	for _, c := range v.Run.Compilers {
		if modes = appendNew(modes, c.FloatMode); c.Assembler != "" {
			assemblers, users[c.Assembler] = appendNew(assemblers, c.Assembler), appendNew(users[c.Assembler], c.Name)
		}
	}
	for i, assembler := range assemblers {
		assemblers[i] += " for " + wording.And(users[assembler])
	}
	facts = append(facts, Fact{"ptxas", strings.Join(assemblers, ", ")}, Fact{"floats", wording.Join("; ", modes...)})
	for _, r := range v.Rows {
		for _, option := range r.Relaxed {
			relaxed = appendNew(relaxed, option)
		}
	}
	if len(relaxed) > 0 {
		facts = append(facts, Fact{"relaxed", wording.Flags(relaxed) + ", on both sides of a row so marked"})
	}
	facts = append(facts, Fact{"checked", v.references()}, Fact{"method", v.method()})
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Text == "" })
}

// commonFlags returns the flags of a compiler that no label shows.
func (v *View) commonFlags(compiler string) []string {
	i := slices.IndexFunc(v.Rows, func(r *Row) bool { return r.Compiler == compiler && !r.Tuned() })
	if i < 0 {
		return nil
	}
	if s := v.Rows[i].Set; s != nil {
		return s.Flags[:len(s.Flags)-len(s.Own)]
	}
	return v.Rows[i].Flags
}

func (v *View) references() string {
	checked := filter(v.Rows, func(r *Row) bool { return r.Check != nil })
	if len(checked) == 0 && (v.BuildOnly && v.Searched() || len(v.Run.Pending) > 0) {
		return "" // each winner says whether the emulator ran it, and trials have no records
	}
	if len(checked) == 0 {
		return "no output was compared"
	}
	phrases := map[string]string{
		"expect":          "the suite's expected values",
		"go":              "the Go reference",
		"baseline":        v.Baseline + "'s output",
		"expect+baseline": "expected values and " + v.Baseline + "'s output",
	}
	groups := GroupBy(checked, func(r *Row) string { return r.Check.Reference })
	var parts []string
	for _, g := range groups {
		phrase := "against " + cmp.Or(phrases[g.Key], g.Key)
		if len(groups) > 1 {
			var kernels []string
			for _, r := range g.Rows {
				kernels = appendNew(kernels, r.Kernel)
			}
			phrase += " (" + some(kernels) + ")"
		}
		parts = append(parts, phrase)
	}
	return wording.Join("; ", parts...)
}

func (v *View) method() string {
	m := v.Run.Method
	parts := []string{labelled("clgap", v.Run.Version)}
	if !v.BuildOnly {
		parts = append(parts, fmt.Sprintf("seed %d", m.Seed))
	}
	if v.Timed {
		parts = append(parts, "least effect "+wording.Percent(m.LeastEffect))
		if m.ColdCache {
			parts = append(parts, "cold caches")
		}
	}
	return wording.Join(", ", parts...)
}
