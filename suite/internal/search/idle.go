package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// idleFlags warns of each of the table's own flags that does not change the stock binary.
func (t *tuner) idleFlags(ctx context.Context, stock tune.Point) (warnings []string, _ error) {
	e, _ := t.space.entry(stock, t.first)
	lists, subjects := [][]string{e.Flags}, []string{""}
	own := t.space.table.Flags
	for i := 0; i < len(own); i++ {
		start := i
		if slices.Contains([]string{"-mllvm", "-Xclang", "-D", "-I", "-U", "-include"}, own[i]) {
			i = min(i+1, len(own)-1)
		}
		if own[start] != "-O3" { // which clgap adds by default
			lists = append(lists, slices.Concat(e.Flags[:start], e.Flags[i+1:]))
			subjects = append(subjects, strings.Join(own[start:i+1], " "))
		}
	}
	var variants []*evaluate.Variant
	for _, flags := range lists {
		v, err := t.variant(t.space.toolchains[""], t.first, plan.Entry{Table: e.Table, Flags: flags})
		if err != nil {
			return nil, err
		}
		variants = append(variants, v)
	}
	built, err := t.evaluator.Build(ctx, variants)
	if err != nil {
		return nil, err
	}
	for i, b := range built[1:] {
		if b.Record.Status == result.OK && b.Artifact.Identity() == built[0].Artifact.Identity() {
			warnings = append(warnings, fmt.Sprintf("the flag %s changes nothing in the stock binary", subjects[i+1]))
		}
	}
	return warnings, nil
}

// idleAxes warns of each choice of the table's sweep that always gave the same binary as its axis's first choice.
func (t *tuner) idleAxes(out *tune.Outcome) (warnings []string) {
	names := map[string]string{}
	for _, v := range out.Visits {
		if !math.IsInf(v.Cost, 1) {
			names[fmt.Sprint(v.Point)] = v.Name
		}
	}
	for d := range t.space.table.Sweep {
		for choice, c := range t.space.options[d].Choices[1:] {
			var same, other bool
			for _, v := range out.Visits {
				p := slices.Clone(v.Point)
				p[d] = 0
				if name := names[fmt.Sprint(p)]; v.Point[d] == choice+1 && name != "" {
					same, other = same || name == v.Name, other || name != v.Name
				}
			}
			if same && !other {
				warnings = append(warnings,
					fmt.Sprintf("the sweep's choice %s changed nothing wherever it was tried", c.Label))
			}
		}
	}
	return warnings
}
