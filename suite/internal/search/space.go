package search

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/strategy"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
)

// A space is what one compiler may try on one kernel. A point has a choice for
// each of the options, and then one for each of the params.
type space struct {
	table      *spec.CompilerTable
	options    []spec.Option
	params     []spec.Param
	toolchains map[string]*runners.Toolchain // by library; "" is the table's own
	assumes    bool                          // some options are assumptions
	more       []string                      // flags that every point has
	// offers gives each case under a choice of assumptions.
	offers map[*spec.Case]func(labels map[string]string) *spec.Case
}

// stockLabel is the label of a sweep's choice that adds no flag.
const stockLabel = "default"

// spaceOf returns a table's sweep, or else the catalogue, with the libraries that work.
func (s *Search) spaceOf(
	ctx context.Context, table *spec.CompilerTable, k *spec.Kernel,
) (sp *space, warnings []string, err error) {
	own := s.Toolchains[table]
	sp = &space{table: table, params: k.Params, toolchains: map[string]*runners.Toolchain{"": own}}
	if s.RelaxedMath {
		sp.more = []string{"-cl-fast-relaxed-math"}
	}
	for _, axis := range table.Sweep {
		option := spec.Option{Name: axis.Name}
		for _, flags := range axis.Choices {
			label := cmp.Or(strings.Join(flags, " "), stockLabel)
			option.Choices = append(option.Choices, spec.Choice{Label: label, Flags: flags})
		}
		sp.options = append(sp.options, option)
	}
	if len(table.Sweep) > 0 {
		if len(s.Catalogues) > 0 {
			warnings = []string{fmt.Sprintf("compiler %q has a sweep, so no catalogue is used for it", table.Name)}
		}
		return sp, warnings, nil
	}
	options := k.Options
	if s.Shared { // all kernels need the same space
		options = nil
	}
	entries, warnings, err := own.For(k).Catalogue(ctx, s.Catalogues, s.RelaxedMath, options)
	if err != nil {
		return nil, nil, err
	}
	for i, e := range entries {
		sp.options = append(sp.options, e.Option)
		o := &sp.options[i]
		likely := o.Choices[o.Likely].Label
		o.Choices = slices.DeleteFunc(slices.Clone(o.Choices), func(c spec.Choice) bool {
			if s.Shared && (c.Library != "" || namesEntry(c)) { // these are no flags that LLVM could have by default
				return true
			} else if c.Library != "" {
				sp.toolchains[c.Library] = s.withLibrary(ctx, table, c.Library)
			}
			return sp.toolchains[c.Library] == nil || !s.RelaxedMath && plan.Relaxes(c.Flags)
		})
		if o.Likely > 0 { // if the likely choice was dropped, the first after the default replaces it
			o.Likely = slices.IndexFunc(o.Choices, func(c spec.Choice) bool { return c.Label == likely })
			if o.Likely < 0 {
				o.Likely = min(1, len(o.Choices)-1)
			}
		}
	}
	return sp, warnings, ctx.Err()
}

// withLibrary returns a table's compiler with another library, or nil if that does not pass the canary.
func (s *Search) withLibrary(ctx context.Context, table *spec.CompilerTable, library string) *runners.Toolchain {
	key := [2]string{table.Name, library}
	if _, tried := s.libraries[key]; !tried {
		s.libraries[key], _ = s.Environment.Destinations[0].Toolchain(ctx, s.tableWith(table, library), s.Dir)
	}
	return s.libraries[key]
}

// tableWith returns a table that has the same clang as the given one, and another library.
func (s *Search) tableWith(table *spec.CompilerTable, library string) *spec.CompilerTable {
	other := *table
	if library != "" {
		other.Library, other.Clang = library, s.Toolchains[table].Record().Path
	}
	return &other
}

// entry returns the compiler with a point's flags, and its library.
func (sp *space) entry(p tune.Point, c *spec.Case) (e plan.Entry, library string) {
	e = plan.Entry{Table: sp.table, Flags: slices.Concat(sp.table.Flags, sp.more)}
	for d, option := range sp.options {
		choice := option.Choices[p[d]]
		e.Flags, library = append(e.Flags, flagsOf(choice, c)...), cmp.Or(choice.Library, library)
	}
	return e, library
}

// placeholder stands in a choice's flags for the name of each __kernel function.
const placeholder = "{entry}"

func namesEntry(c spec.Choice) bool { return strings.Contains(strings.Join(c.Flags, " "), placeholder) }

func flagsOf(choice spec.Choice, c *spec.Case) (flags []string) {
	if !namesEntry(choice) {
		return choice.Flags
	}
	seen := map[string]bool{}
	for _, step := range c.Steps {
		for _, flag := range choice.Flags {
			if !seen[step.Entry] {
				flags = append(flags, strings.ReplaceAll(flag, placeholder, step.Entry))
			}
		}
		seen[step.Entry] = true
	}
	return flags
}

// values returns a point's params.
func (sp *space) values(p tune.Point) []any {
	values := make([]any, len(sp.params))
	for i, param := range sp.params {
		values[i] = param.Values[p[len(sp.options)+i]]
	}
	return values
}

// stock returns the point with every option at its first choice, and a case's params.
func (sp *space) stock(c *spec.Case) tune.Point {
	p := make(tune.Point, len(sp.options))
	for _, param := range sp.params {
		p = append(p, max(0, slices.Index(param.Values, c.Params[param.Name])))
	}
	return p
}

// pin keeps the params at a case's values.
func (sp *space) pin(c *spec.Case) {
	sp.params = slices.Clone(sp.params)
	for i, param := range sp.params {
		sp.params[i].Values = []any{c.Params[param.Name]}
	}
}

// forStrategy describes the space to a strategy. That starts with stock, then all likely
// choices at once, and then those with the choices of each start that the options name.
func (sp *space) forStrategy(stock tune.Point, valid func(tune.Point) bool) strategy.Space {
	out := strategy.Space{Start: []tune.Point{stock, slices.Clone(stock)}}
	for d, o := range sp.options {
		dim := strategy.Dim{Size: len(o.Choices), Likely: o.Likely, Flag: true}
		for i := range o.Choices {
			if o.Ordered {
				dim.Values = append(dim.Values, float64(i))
			}
		}
		out.Dims, out.Start[1][d] = append(out.Dims, dim), o.Likely
	}
	for _, param := range sp.params {
		out.Dims = append(out.Dims, strategy.Dim{Size: len(param.Values), Values: numbers(param.Values)})
		out.Valid = valid
	}
	starts := sp.starts()
	for _, name := range slices.Sorted(maps.Keys(starts)) {
		out.Start = append(out.Start, sp.with(out.Start[1], starts[name]))
	}
	return out
}

// starts returns the labels of each start's choices, by the name of the start and then of the option.
func (sp *space) starts() map[string]map[string]string {
	starts := map[string]map[string]string{}
	for _, o := range sp.options {
		for _, choice := range o.Choices {
			for _, name := range choice.Starts {
				if starts[name] == nil {
					starts[name] = map[string]string{}
				}
				starts[name][o.Name] = choice.Label
			}
		}
	}
	return starts
}

// numbers returns values as floats, or nil if any is no number.
func numbers(values []any) (floats []float64) {
	for _, value := range values {
		switch v := value.(type) {
		case int64:
			floats = append(floats, float64(v))
		case float64:
			floats = append(floats, v)
		default:
			return nil
		}
	}
	return floats
}

// labels returns the choices in which a point is not stock.
func (sp *space) labels(p tune.Point) map[string]string {
	labels := map[string]string{}
	for d, o := range sp.options {
		if p[d] != 0 {
			labels[o.Name] = o.Choices[p[d]].Label
		}
	}
	return labels
}

// with returns a point with other choices. Those that the space lacks are ignored.
func (sp *space) with(p tune.Point, labels map[string]string) tune.Point {
	p = slices.Clone(p)
	for d, o := range sp.options {
		label, chosen := labels[o.Name]
		i := slices.IndexFunc(o.Choices[1:], func(c spec.Choice) bool { return c.Label == label })
		if chosen && i >= 0 {
			p[d] = 1 + i
		}
	}
	return p
}

// replayable writes timed visits in the format that a replay reads.
func (sp *space) replayable(visits []tune.Visit) []byte {
	var b strings.Builder
	w := csv.NewWriter(&b)
	var row []string
	for _, o := range sp.options {
		row = append(row, o.Name)
	}
	for _, param := range sp.params {
		row = append(row, param.Name)
	}
	_ = w.Write(append(row, "time_ms")) // a strings.Builder never fails
	for _, v := range visits {
		row = row[:0]
		for d, o := range sp.options {
			row = append(row, o.Choices[v.Point[d]].Label)
		}
		for _, value := range sp.values(v.Point) {
			row = append(row, fmt.Sprint(value))
		}
		if row = append(row, ""); !math.IsInf(v.Cost, 1) {
			row[len(row)-1] = fmt.Sprintf("%.6g", v.Cost/1e6)
		}
		_ = w.Write(row)
	}
	w.Flush()
	return []byte(b.String())
}
