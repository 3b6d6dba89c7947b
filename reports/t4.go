package reports

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// A t4Result is one configuration in the Auto-Tuning Association's format T4, version 1.0.0.
type t4Result struct {
	Configuration map[string]any  `json:"configuration"`
	Objectives    []string        `json:"objectives"`
	Times         t4Times         `json:"times"`
	Invalidity    string          `json:"invalidity"`
	Correctness   int             `json:"correctness"`
	Measurements  []t4Measurement `json:"measurements"`
}

type t4Times struct {
	Compilation float64   `json:"compilation_time,omitempty"`
	Runtimes    []float64 `json:"runtimes"`
}

type t4Measurement struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
}

const nsPerMS = 1e6

// invalidities gives T4's word for each status. Any other is one of a launch.
var invalidities = map[result.Status]string{
	result.OK: "correct", result.Wrong: "correctness", result.BuildFailed: "compile",
	result.Timeout: "timeout", result.Unsupported: "constraints",
}

// newT4Result starts a result. clgap's own keys have a dot, which no param can have.
func newT4Result(r *view.Row, params map[string]any, status result.Status) t4Result {
	t := t4Result{Configuration: map[string]any{"clgap.kernel": r.Kernel, "clgap.compiler": r.Compiler},
		Objectives: []string{string(result.Time)}, Times: t4Times{Runtimes: []float64{}},
		Invalidity: cmp.Or(invalidities[status], "runtime"), Measurements: []t4Measurement{}}
	if maps.Copy(t.Configuration, params); r.Target != "" {
		t.Configuration["clgap.target"], t.Objectives = r.Target, []string{}
	} else if status == result.OK { // a build for a target is never checked
		t.Correctness = 1
	}
	return t
}

func t4Row(r *view.Row) t4Result {
	t := newT4Result(r, r.Params, r.Status)
	t.Configuration["clgap.flags"], t.Times.Compilation = wording.Shell(r.Flags...), float64(r.Build.CompileNS)/nsPerMS
	if r.Tuned() {
		t.Configuration["clgap.tuned"] = true
	}
	if r.Timing != nil {
		t.Measurements = append(t.Measurements, t4Measurement{string(result.Time), r.Timing.MedianNS / nsPerMS, "ms"})
		for _, ns := range slices.Concat(r.Timing.RoundsNS...) {
			t.Times.Runtimes = append(t.Times.Runtimes, float64(ns)/nsPerMS)
		}
	}
	for _, f := range []view.Figure{view.Registers, view.Spills, view.Occupancy} {
		if n, known := f.Of(r); known {
			t.Measurements = append(t.Measurements, t4Measurement{f.Name, float64(n), ""})
		}
	}
	return t
}

func t4Trial(r *view.Row, number int) t4Result {
	trial, objective := &r.Search.Trials[number], r.Search.Objective
	t := newT4Result(r, trial.Params, trial.Status)
	t.Configuration["clgap.trial"], t.Objectives = number+1, []string{string(objective)}
	for option, choice := range trial.Choices {
		t.Configuration["clgap.option."+option] = choice
	}
	if trial.Value != nil && objective == result.Time {
		t.Measurements = append(t.Measurements, t4Measurement{string(objective), *trial.Value / nsPerMS, "ms"})
	} else if trial.Value != nil {
		t.Measurements = append(t.Measurements, t4Measurement{string(objective), *trial.Value, ""})
	}
	return t
}

// writeT4 gives a result for each row, and then one for each trial of a search.
func writeT4(b *bytes.Buffer, v *view.View) error {
	rows, trials := []t4Result{}, []t4Result{}
	for _, r := range v.Rows {
		rows = append(rows, t4Row(r))
		for i := 0; r.Search != nil && i < len(r.Search.Trials); i++ {
			trials = append(trials, t4Trial(r, i))
		}
	}
	return wording.WriteJSON(b, map[string]any{
		"schema_version": "1.0.0", "metadata": map[string]string{"timeunit": "milliseconds"},
		"results": append(rows, trials...),
	})
}
