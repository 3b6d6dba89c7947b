package reports

import (
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
)

var (
	// Benchmark readers would mistake a suffix like the one in "llvm-22" for GOMAXPROCS.
	procsSuffix = regexp.MustCompile(`-\d+$`)
	// These characters would end a benchmark name or one of its parts, or are not printable.
	unsafeInName = regexp.MustCompile(`[/%\pZ\pC]`)
)

func writeBenchfmt(b *bytes.Buffer, v *view.View) error {
	// Benchmark readers skip these lines. They tell a person that the file is incomplete.
	for _, sentence := range v.Headline() {
		fmt.Fprintf(b, "# %s\n", wording.Line(sentence))
	}
	var config []benchfmt.Config
	for _, f := range []view.Fact{
		{Name: "device", Text: v.Run.Device.Name}, {Name: "driver", Text: v.Run.Device.Driver},
	} {
		if f.Text != "" {
			config = append(config, benchfmt.Config{Key: f.Name, Value: []byte(wording.Line(f.Text)), File: true})
		}
	}
	suffix := ""
	if slices.ContainsFunc(v.Rows, func(r *view.Row) bool { return procsSuffix.MatchString(benchmarkName(r)) }) {
		suffix = "-1" // on every name, so that the rows still pair up
	}
	w := benchfmt.NewWriter(b)
	if v.BuildOnly {
		return benchfmtResources(w, v, suffix)
	}
	for _, rate := range view.Rates() {
		if !slices.ContainsFunc(v.Rows, func(r *view.Row) bool { return rate.Of(r) != 0 }) {
			continue
		}
		key := benchfmt.UnitMetadataKey{Unit: rate.Unit, Key: "better"}
		metadata := &benchfmt.UnitMetadata{UnitMetadataKey: key, OrigUnit: rate.Unit, Value: "higher"}
		if err := w.Write(metadata); err != nil {
			return err
		}
	}
	for _, r := range v.Rows {
		if r.Timing == nil {
			continue
		}
		name := benchfmt.Name(benchmarkName(r) + suffix)
		for _, round := range r.Timing.RoundsNS {
			if len(round) == 0 {
				continue
			}
			values := roundValues(r, stats.Median(round))
			record := &benchfmt.Result{Config: config, Name: name, Iters: len(round), Values: values}
			if err := w.Write(record); err != nil {
				return err
			}
		}
	}
	return nil
}

// roundValues returns a round's time, and the rates that follow from it.
func roundValues(r *view.Row, ns float64) []benchfmt.Value {
	values := []benchfmt.Value{{Value: ns, Unit: "ns/op"}}
	for _, rate := range view.Rates() {
		if x := rate.At(r, ns); x != 0 {
			values = append(values, benchfmt.Value{Value: x, Unit: rate.Unit})
		}
	}
	return values
}

// benchfmtResources writes a line for each build, with its figures as units.
func benchfmtResources(w *benchfmt.Writer, v *view.View, suffix string) error {
	var records []benchfmt.Record
	for _, f := range view.Figures() {
		better := "lower"
		if f.MoreIsBetter {
			better = "higher"
		}
		// An exact unit lets benchstat compare single values.
		for _, property := range [][2]string{{"assume", "exact"}, {"better", better}} {
			key := benchfmt.UnitMetadataKey{Unit: f.Name, Key: property[0]}
			metadata := &benchfmt.UnitMetadata{UnitMetadataKey: key, OrigUnit: f.Name, Value: property[1]}
			records = append(records, metadata)
		}
	}
	for _, r := range v.Rows {
		line := &benchfmt.Result{Name: benchfmt.Name(benchmarkName(r) + suffix), Iters: 1}
		for _, f := range view.Figures() {
			if n, known := f.Of(r); known {
				line.Values = append(line.Values, benchfmt.Value{Value: float64(n), Unit: f.Name})
			}
		}
		if len(line.Values) > 0 {
			records = append(records, line)
		}
	}
	for _, record := range records {
		if err := w.Write(record); err != nil {
			return err
		}
	}
	return nil
}

// benchmarkName returns a name that differs from the baseline's only in the /compiler key. Flags that vary
// therefore go into that key's value.
func benchmarkName(r *view.Row) string {
	parts := []string{"Gap", "kernel=" + r.KernelName()}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		value := wording.Param(r.Params[name])
		if name == "kernel" || name == "compiler" || name == "relaxed" || name == "target" && r.Target != "" {
			name = "param." + name
		}
		parts = append(parts, name+"="+value)
	}
	if r.Target != "" {
		parts = append(parts, "target="+r.Target)
	}
	if len(r.Relaxed) > 0 {
		parts = append(parts, "relaxed="+strings.Join(r.Relaxed, ","))
	}
	compiler := []string{r.Compiler}
	switch {
	case r.Specialized:
		compiler = append(compiler, "specialized")
	case r.Tuned():
		compiler = append(compiler, "tuned")
	case r.Set != nil:
		compiler = append(compiler, r.Set.Own...)
	}
	parts = append(parts, "compiler="+strings.Join(compiler, ","))
	for i, part := range parts {
		parts[i] = unsafeInName.ReplaceAllStringFunc(strings.ToValidUTF8(part, "?"), url.PathEscape)
	}
	return strings.Join(parts, "/")
}
