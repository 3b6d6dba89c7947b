package suite

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// A lab is the tune.Lab of one space. This file builds its points; labtime.go
// and labstatic.go give them their costs.
type lab struct {
	*searcher
	dev   *runners.Device
	space *space
	first *spec.Case
	key   string // of the search, under which its trials are kept
	seed  uint64 // of the inputs

	cases  map[string]*spec.Case
	drafts map[string]draft // those of the last Identify, by point
	names  workloadNames
	trials []result.Trial

	anchors  map[string]*spec.Case // for each workload, the case whose baseline is the yardstick
	workload *workload             // the last that was prepared
	stock    *result.Resources
	emulated map[string]result.Record
}

// A draft is a point, built.
type draft struct {
	*runners.Variant
	kernelCase *spec.Case
	name       string
}

func newLab(s *searcher, dev *runners.Device, sp *space, first *spec.Case, key string) *lab {
	return &lab{searcher: s, dev: dev, space: sp, first: first, key: key, seed: s.Method.Seed,
		cases: map[string]*spec.Case{fmt.Sprintf("%#v", sp.values(sp.stock(first))): first}, names: workloadNames{},
		anchors: map[string]*spec.Case{}, emulated: map[string]result.Record{}}
}

func (l *lab) baselineCompiler() *runners.Compiler {
	return l.compilers[compilerKey{l.baseline, l.dev.Target()}]
}

// valid reports whether where allows a point. An error shows when the point is tried.
func (l *lab) valid(p tune.Point) bool {
	c, err := configs.Case(l.first.Kernel, l.sizes, l.space.values(p))
	return c != nil || err != nil
}

func (l *lab) bind(p tune.Point) (_ *spec.Case, err error) {
	values := l.space.values(p)
	name := fmt.Sprintf("%#v", values)
	if l.cases[name] == nil {
		l.cases[name], err = configs.Case(l.first.Kernel, l.sizes, values)
	}
	return l.cases[name], err
}

// draft returns a compiler's variant under the licence that it shares with the baseline.
func (l *lab) draft(compiler *runners.Compiler, c *spec.Case, e plan.Entry) (draft, error) {
	v, err := l.variant(compiler, c, plan.Together(c, l.dev.Target(), plan.Stock(l.baseline), e).Variants[1])
	if err == nil {
		v.Draft = true
	}
	return draft{Variant: v, kernelCase: c}, err
}

func (l *lab) build(ctx context.Context, points []tune.Point) ([]draft, error) {
	drafts := make([]draft, len(points))
	for i, p := range points {
		c, err := l.bind(p)
		if err != nil {
			return nil, err
		}
		e, library := l.space.entry(p, c)
		if drafts[i], err = l.draft(l.space.compilers[library], c, e); err != nil {
			return nil, err
		}
	}
	if err := l.each(ctx, variantsOf(drafts), (*runners.Variant).Build); err != nil {
		return nil, err
	}
	for i := range drafts {
		d := &drafts[i]
		if d.name = digest.Of(d.Identity(), l.names.of(d.kernelCase)); d.Record.Status != result.OK {
			d.name = digest.Of(points[i])
		}
	}
	return drafts, nil
}

func variantsOf(drafts []draft) (variants []*runners.Variant) {
	for _, d := range drafts {
		variants = append(variants, d.Variant)
	}
	return variants
}

// Identify implements tune.Lab.
func (l *lab) Identify(ctx context.Context, points []tune.Point) (names []string, _ error) {
	l.tell(fmt.Sprintf("%s: %d trials", l.first.Kernel.Name, len(l.trials)), "")
	drafts, err := l.build(ctx, points)
	l.drafts = map[string]draft{}
	for i, d := range drafts {
		l.drafts[fmt.Sprint(points[i])], names = d, append(names, d.name)
	}
	return names, err
}

// Evaluate implements tune.Lab. It takes what it can from the trials that the folder has kept.
func (l *lab) Evaluate(ctx context.Context, points []tune.Point, best float64) (costs []float64, err error) {
	var fresh []draft
	for _, p := range points {
		d := l.drafts[fmt.Sprint(p)]
		if _, kept := l.kept(d.name); !kept {
			fresh = append(fresh, d)
		}
	}
	var values []*float64
	if l.Objective == result.Time {
		values, err = l.roughTimes(ctx, fresh, best)
	} else {
		values, err = l.figures(ctx, fresh)
	}
	if err != nil {
		return nil, err
	}
	for i, d := range fresh {
		detail, _, _ := strings.Cut(d.Record.Detail, "\n")
		if err := l.keep(d.name, result.Trial{Status: d.Record.Status, Detail: detail, Value: values[i]}); err != nil {
			return nil, err
		}
	}
	for _, p := range points {
		d := l.drafts[fmt.Sprint(p)]
		trial, _ := l.kept(d.name)
		trial.Choices, trial.Params = l.space.labels(p), d.kernelCase.Params
		l.trials, costs = append(l.trials, trial), append(costs, l.cost(trial.Value))
	}
	return costs, nil
}

func (l *lab) kept(name string) (result.Trial, bool) {
	l.writing.Lock()
	defer l.writing.Unlock()
	t, ok := l.out.Trials[digest.Of(l.key, name)]
	return t, ok
}

func (l *lab) keep(name string, t result.Trial) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.out.AddTrial(digest.Of(l.key, name), t)
}

// cost turns an objective's figure into what a strategy minimises, which is above 0.
func (l *lab) cost(value *float64) float64 {
	switch {
	case value == nil:
		return math.Inf(1)
	case l.Objective == result.Occupancy:
		return 1 / *value
	case l.Objective == result.Spills:
		return *value + 1
	}
	return max(*value, 1)
}

// Renew implements tune.Lab.
func (l *lab) Renew() {
	l.dev.Renew()
	l.seed, l.workload = l.Method.Seed+1, nil
}

// Compare implements tune.Lab.
func (l *lab) Compare(ctx context.Context, base tune.Point, others []tune.Point) ([]tune.Ratio, error) {
	l.tell(l.first.Kernel.Name+": confirming", "")
	drafts, err := l.build(ctx, append([]tune.Point{base}, others...))
	if err != nil {
		return nil, err
	}
	if l.Objective == result.Time {
		return l.compareTimes(ctx, drafts)
	}
	values, err := l.figures(ctx, drafts)
	if err != nil {
		return nil, err
	}
	checked, err := l.emulate(ctx, base)
	if failsOnEmulator(checked) {
		values[0] = nil
	}
	return l.ratios(values), err
}

// ratios returns each later value's cost over the first's, with no interval.
func (l *lab) ratios(values []*float64) (ratios []tune.Ratio) {
	for _, value := range values[1:] {
		r := math.Inf(1)
		if value != nil {
			r = l.cost(value) / l.cost(values[0])
		}
		ratios = append(ratios, tune.Ratio{Value: r, Low: r, High: r})
	}
	return ratios
}

// idleFlags warns of each of the table's own flags without which the stock binary is the same.
func (l *lab) idleFlags(ctx context.Context, stock tune.Point) (warnings []string, _ error) {
	e, _ := l.space.entry(stock, l.first)
	lists, subjects := [][]string{e.Flags}, []string{""}
	own := l.space.table.Flags
	for i := 0; i < len(own); i++ {
		start := i
		if slices.Contains([]string{"-mllvm", "-Xclang", "-D", "-I", "-U", "-include"}, own[i]) {
			i = min(i+1, len(own)-1)
		}
		if own[start] != "-O3" { // the default, and no user's doing
			lists, subjects = append(lists, slices.Concat(e.Flags[:start], e.Flags[i+1:])), append(subjects, strings.Join(own[start:i+1], " "))
		}
	}
	var variants []*runners.Variant
	for _, flags := range lists {
		d, err := l.draft(l.space.compilers[""], l.first, plan.Entry{Table: e.Table, Flags: flags})
		if err != nil {
			return nil, err
		}
		variants = append(variants, d.Variant)
	}
	if err := l.each(ctx, variants, (*runners.Variant).Build); err != nil {
		return nil, err
	}
	for i, v := range variants[1:] {
		if v.Record.Status == result.OK && v.Identity() == variants[0].Identity() {
			warnings = append(warnings, fmt.Sprintf("the flag %s changes nothing in the stock binary", subjects[i+1]))
		}
	}
	return warnings, nil
}

// idleAxes warns of each choice of the table's sweep that never gave another binary than the first choice in its place.
func (l *lab) idleAxes(out *tune.Outcome) (warnings []string) {
	names := map[string]string{}
	for _, v := range out.Visits {
		if !math.IsInf(v.Cost, 1) {
			names[fmt.Sprint(v.Point)] = v.Name
		}
	}
	for d := range l.space.table.Sweep {
		for choice, c := range l.space.options[d].Choices[1:] {
			var same, other bool
			for _, v := range out.Visits {
				p := slices.Clone(v.Point)
				p[d] = 0
				if name := names[fmt.Sprint(p)]; v.Point[d] == choice+1 && name != "" {
					same, other = same || name == v.Name, other || name != v.Name
				}
			}
			if same && !other {
				warnings = append(warnings, fmt.Sprintf("the sweep's choice %s changed nothing wherever it was tried", c.Label))
			}
		}
	}
	return warnings
}
