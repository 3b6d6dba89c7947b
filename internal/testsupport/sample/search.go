package sample

import (
	"fmt"
	"math"
	"slices"

	"github.com/clgap/clgap/suite/result"
)

// tune makes rec the winner of a search that went from one value to another.
func tune(rec *result.Record, objective result.Objective, from, to float64, settings int) {
	s := &result.Search{Strategy: "model", Objective: objective,
		Options: []string{"library", "unroll", "inline"}, Points: 48, Dropped: []string{"lsr"}}
	for i := range 30 {
		value := to + (from-to)*math.Exp(-float64(i)/5)*(1+math.Abs(math.Sin(float64(i*i))))
		trial := result.Trial{Status: result.OK, Value: new(math.Round(value))}
		if i%11 == 7 {
			trial = result.Trial{Status: result.Crashed, Detail: fmt.Sprint("clang crashed\nin trial ", i)}
		}
		s.Trials = append(s.Trials, trial)
	}
	s.Settings = []result.Setting{
		{Option: "unroll", Choice: "more", Flags: []string{"-mllvm", "-unroll-threshold=1200"},
			Without: 1.3, WithoutLow: 1.28, WithoutHigh: 1.32, Share: 0.84},
		{Option: "library", Choice: "libclc", Library: "libclc",
			Without: 1.05, WithoutLow: 1.04, WithoutHigh: 1.06, Share: 0.16},
		{Option: "inline", Choice: "on", Flags: []string{"-DWHY=it's so"}},
	}[:settings]
	for i, setting := range s.Settings {
		rec.Flags, s.Library = append(rec.Flags, setting.Flags...), s.Library+setting.Library
		if objective != result.Time {
			s.Settings[i].WithoutLow, s.Settings[i].WithoutHigh = 0, 0
		}
	}
	rec.Search = s
	rec.Build.Sources = "sources/0123"
	command := slices.Concat([]string{"/usr/bin/clang-22"}, rec.Flags, []string{"k.cl", "-S", "-o", "kernel.ptx"})
	rec.Build.Commands = [][]string{command}
}

// searched returns a search of some kernels, which may have tuned the vendor's compiler too.
func searched(name string, kernels int, vendorToo bool) *result.Run {
	b := New()
	b.Compilers[1].Path = "/usr/bin/clang-22"
	for k := range kernels {
		ns, stock, tuned := 1e5*float64(k+1), 1+math.Exp(2*math.Cos(float64(k*k))-2), 0.97+0.07*math.Sin(float64(k))
		b.Baseline(fmt.Sprint(name, k), map[string]any{"WG": 64}, ns)
		b.Variant(stock, 0.005)
		tune(b.Variant(tuned, 0.005), result.Time, stock*ns, tuned*ns, 3-k%4)
		if vendorToo {
			rec := b.Variant(0.99, 0.005)
			rec.Compiler, rec.Flags = "vendor", nil
			tune(rec, result.Time, ns, 0.99*ns, 0)
		}
	}
	return b.Run
}

// searchedBuilds returns a search for the fewest registers.
func searchedBuilds() *result.Run {
	b := New()
	b.Device = result.Device{Name: "no device", Kind: "none", Target: "gfx942"}
	b.Compilers[0].Target, b.Compilers[1].Target = "gfx942", "gfx942"
	for k, kernel := range []string{"nbody", "sgemm"} {
		finish := func(rec *result.Record, registers int) *result.Record {
			rec.Target, rec.Check, rec.Build.Resources = "gfx942", nil, resources("gfx942", registers)
			return rec
		}
		finish(b.Baseline(kernel, nil, 55200), 62)
		finish(b.Variant(2, 0.01), 92)
		rec := finish(b.Variant(2, 0.01), 60+8*k)
		if tune(rec, result.Registers, 92, float64(60+8*k), 2-k); k == 0 {
			rec.Search.Emulated = result.OK
		}
	}
	return b.Run
}
