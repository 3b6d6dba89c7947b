package reports

import (
	"bytes"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// jsonSchema changes only if a field is renamed, removed or given a new meaning.
const jsonSchema = 1

type jsonReport struct {
	Schema    int               `json:"schema"`
	Finished  bool              `json:"finished"`
	Device    result.Device     `json:"device"`
	Compilers []result.Compiler `json:"compilers"`
	Warnings  []string          `json:"warnings,omitempty"`
	Geomean   []jsonMean        `json:"geomean"`
	Summary   []view.Summary    `json:"summary,omitempty"`
	Shared    *view.Shared      `json:"shared,omitempty"`
	Rows      []jsonRow         `json:"rows"`
}

type jsonRatio struct {
	Ratio   float64        `json:"ratio,omitempty"`
	Low     float64        `json:"ratio_low,omitempty"`
	High    float64        `json:"ratio_high,omitempty"`
	Verdict result.Verdict `json:"verdict,omitempty"`
}

type jsonMean struct {
	Compiler    string   `json:"compiler"`
	Flags       []string `json:"flags"`
	Tuned       bool     `json:"tuned,omitempty"`
	Specialized bool     `json:"specialized,omitempty"`
	jsonRatio
	Kernels      int `json:"kernels"`
	KernelsTotal int `json:"kernels_total"`
}

type jsonVariant struct {
	ID       string         `json:"id"`
	Kernel   string         `json:"kernel"`
	File     string         `json:"file,omitempty"`
	Compiler string         `json:"compiler"`
	Target   string         `json:"target,omitempty"`
	Language string         `json:"language,omitempty"`
	Params   map[string]any `json:"params"`
	Flags    []string       `json:"flags"`
	Relaxed  []string       `json:"relaxed,omitempty"`
	Baseline bool           `json:"baseline,omitempty"`

	Specialized bool                `json:"specialized,omitempty"`
	Assumptions []result.Assumption `json:"assumptions,omitempty"`
}

type jsonRow struct {
	jsonVariant
	Status    result.Status `json:"status"`
	Detail    string        `json:"detail"`
	MedianNS  float64       `json:"median_ns,omitempty"`
	Rounds    int           `json:"rounds,omitempty"`
	GBPerS    float64       `json:"gb_per_s,omitempty"`
	GFlopPerS float64       `json:"gflop_per_s,omitempty"`
	GOpPerS   float64       `json:"gop_per_s,omitempty"`
	jsonRatio
	Identical bool `json:"identical,omitempty"`
	*result.Check
	Conditions *result.Conditions `json:"conditions,omitempty"`
	Resources  *result.Resources  `json:"resources,omitempty"`
	CompileNS  int64              `json:"compile_ns,omitempty"`
	Warnings   []string           `json:"warnings,omitempty"`
	Tuned      bool               `json:"tuned,omitempty"`
	Search     *result.Search     `json:"search,omitempty"`
}

func writeJSON(b *bytes.Buffer, v *view.View) error {
	report := jsonReport{
		Schema: jsonSchema, Finished: v.Finished(), Device: v.Run.Device, Compilers: notNull(v.Run.Compilers),
		Warnings: v.Run.Warnings, Geomean: []jsonMean{}, Summary: v.Summaries(), Shared: v.Shared(),
		Rows: []jsonRow{},
	}
	for _, s := range v.Sets {
		if m := s.Mean; m != nil {
			ratio := jsonRatio{m.Ratio, m.Low, m.High, m.Verdict}
			report.Geomean = append(report.Geomean,
				jsonMean{s.Compiler, notNull(s.Flags), s.Tuned, s.Specialized, ratio, m.Kernels, v.Kernels})
		}
	}
	if err := wording.WriteJSON(b, report); err != nil || len(v.Rows) == 0 {
		return err
	}
	// The rows go in one at a time, since an encoder holds several copies of all that it is given.
	b.Truncate(b.Len() - len("]\n}\n"))
	var row bytes.Buffer
	separator := "\n    "
	for _, r := range v.Rows {
		row.Reset()
		if err := wording.WriteJSON(&row, newJSONRow(r)); err != nil {
			return err
		}
		b.WriteString(separator)
		b.Write(bytes.ReplaceAll(bytes.TrimSpace(row.Bytes()), []byte("\n"), []byte("\n    ")))
		separator = ",\n    "
	}
	b.WriteString("\n  ]\n}\n")
	return nil
}

func newJSONVariant(r *view.Row) jsonVariant {
	variant := jsonVariant{
		ID: r.ID, Kernel: r.Kernel, File: r.File, Compiler: r.Compiler, Target: r.Target, Language: r.Language,
		Params: r.Params, Flags: notNull(r.Flags),
		Relaxed: r.Relaxed, Baseline: r.IsBaseline(), Specialized: r.Specialized, Assumptions: r.Assumptions,
	}
	if variant.Params == nil {
		variant.Params = map[string]any{}
	}
	return variant
}

func newJSONRow(r *view.Row) jsonRow {
	row := jsonRow{
		jsonVariant: newJSONVariant(r), Status: r.Status, Detail: r.Detail,
		Check: r.Check, Resources: r.Build.Resources, Warnings: r.Warnings, Tuned: r.Tuned(), Search: r.Search,
		CompileNS: r.Build.CompileNS,
		GBPerS:    view.Bandwidth.Of(r), GFlopPerS: view.FlopRate.Of(r), GOpPerS: view.OpRate.Of(r),
	}
	if t := r.Timing; t != nil {
		row.MedianNS, row.Rounds, row.Conditions = t.MedianNS, len(t.RoundsNS), t.Conditions
	}
	if c := r.Ratio(); c != nil {
		row.jsonRatio, row.Identical = jsonRatio{c.Ratio, c.Low, c.High, c.Verdict}, c.Identical
	}
	return row
}

func notNull[T any](list []T) []T { return append([]T{}, list...) }
