package reports

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"time"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

type jsonChanges struct {
	Schema      int          `json:"schema"`
	Holds       bool         `json:"holds"`
	Complete    bool         `json:"complete"`
	Regressions int          `json:"regressions"`
	Old         jsonSide     `json:"old"`
	New         jsonSide     `json:"new"`
	Threshold   float64      `json:"threshold"`
	Remeasured  bool         `json:"remeasured,omitempty"`
	Drift       jsonDrift    `json:"drift"`
	Warnings    []string     `json:"warnings,omitempty"`
	Rows        []jsonChange `json:"rows"`
}

type jsonSide struct {
	Name      string            `json:"name"`
	Commit    string            `json:"commit,omitempty"`
	Started   time.Time         `json:"started"`
	Device    result.Device     `json:"device"`
	Compilers []result.Compiler `json:"compilers"`
}

// A jsonDrift has either the allowance, or the shift and the spread. All are fractions.
type jsonDrift struct {
	UnchangedCases int      `json:"unchanged_cases"`
	Measured       bool     `json:"measured"`
	Shift          *float64 `json:"shift,omitempty"`
	Spread         *float64 `json:"spread,omitempty"`
	Allowance      *float64 `json:"allowance,omitempty"`
}

type jsonChange struct {
	jsonVariant
	Tuned      bool        `json:"tuned,omitempty"`
	Verdict    change.Kind `json:"verdict"`
	Regression bool        `json:"regression"`
	Ratio      float64     `json:"ratio,omitempty"`
	Low        float64     `json:"ratio_low,omitempty"`
	High       float64     `json:"ratio_high,omitempty"`
	Paired     bool        `json:"paired,omitempty"`
	Old        jsonOutcome `json:"old,omitzero"`
	New        jsonOutcome `json:"new,omitzero"`
}

type jsonOutcome struct {
	Status    result.Status     `json:"status"`
	Detail    string            `json:"detail,omitempty"`
	MedianNS  float64           `json:"median_ns,omitempty"`
	Resources *result.Resources `json:"resources,omitempty"`
}

func newJSONDrift(d change.Drift) jsonDrift {
	if d.Measured {
		return jsonDrift{UnchangedCases: d.Controls, Measured: true, Shift: &d.Shift, Spread: &d.Spread}
	}
	return jsonDrift{UnchangedCases: d.Controls, Allowance: &d.Allowance}
}

func newJSONOutcome(rec *result.Record) jsonOutcome {
	if rec == nil {
		return jsonOutcome{}
	}
	return jsonOutcome{Status: rec.Status, Detail: rec.Detail, Resources: rec.Build.Resources}
}

func newJSONChange(r change.Row) jsonChange {
	row := &view.Row{Record: *r.Record()}
	j := jsonChange{
		jsonVariant: newJSONVariant(row), Tuned: row.Tuned(), Verdict: r.Verdict, Regression: r.Verdict.Regression(),
		Old: newJSONOutcome(r.Old), New: newJSONOutcome(r.New),
	}
	if t := r.Time; t != nil {
		j.Ratio, j.Low, j.High, j.Paired = t.Ratio, t.Low, t.High, t.Paired
		j.Old.MedianNS, j.New.MedianNS = r.Old.Timing.MedianNS, r.New.Timing.MedianNS
	}
	return j
}

func (c changes) writeJSON(b *bytes.Buffer) error {
	side := func(s change.Side) jsonSide {
		return jsonSide{s.Name, s.Commit, s.Started, s.Device, notNull(s.Compilers)}
	}
	report := jsonChanges{
		Schema: jsonSchema, Holds: c.Holds(), Complete: c.Complete(), Regressions: c.Regressions(),
		Old: side(c.Old), New: side(c.New),
		Threshold: c.Threshold, Remeasured: c.Remeasured,
		Drift: newJSONDrift(c.Drift), Warnings: c.Warnings, Rows: []jsonChange{},
	}
	for _, r := range c.Rows {
		report.Rows = append(report.Rows, newJSONChange(r))
	}
	return wording.WriteJSON(b, report)
}

func (c changes) writeCSV(b *bytes.Buffer) error {
	lines := [][]string{{
		"id", "kernel", "params", "compiler", "target", "flags", "tuned", "verdict", "regression",
		"old_status", "new_status",
		"old_median_ns", "new_median_ns", "ratio", "ratio_low", "ratio_high",
		"old_registers", "new_registers", "old_spills", "new_spills", "old_occupancy", "new_occupancy", "paired",
	}}
	for _, r := range c.Rows {
		j := newJSONChange(r)
		line := []string{
			j.ID, j.Kernel, wording.Params(j.Params), j.Compiler, j.Target, wording.Flags(j.Flags),
			strconv.FormatBool(j.Tuned), string(j.Verdict), strconv.FormatBool(j.Regression),
			string(j.Old.Status), string(j.New.Status),
		}
		for _, x := range []float64{j.Old.MedianNS, j.New.MedianNS, j.Ratio, j.Low, j.High} {
			text := ""
			if x != 0 {
				text = strconv.FormatFloat(x, 'f', -1, 64)
			}
			line = append(line, text)
		}
		for _, f := range comparedFigures {
			line = append(line, figureText(f, r.Old), figureText(f, r.New))
		}
		line = append(line, strconv.FormatBool(j.Paired))
		for i, cell := range line {
			line[i] = wording.Cell(cell)
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(b).WriteAll(lines)
}
