package render

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"time"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/internal/plain"
	"github.com/clgap/clgap/internal/wording"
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
	Drift       change.Drift `json:"drift"`
	Warnings    []string     `json:"warnings"`
	Rows        []jsonChange `json:"rows"`
}

type jsonSide struct {
	Name      string            `json:"name"`
	Commit    string            `json:"commit,omitempty"`
	Started   time.Time         `json:"started"`
	Device    result.Device     `json:"device"`
	Compilers []result.Compiler `json:"compilers"`
}

type jsonChange struct {
	ID         string         `json:"id"`
	Kernel     string         `json:"kernel"`
	Compiler   string         `json:"compiler"`
	Target     string         `json:"target,omitempty"`
	Params     map[string]any `json:"params"`
	Flags      []string       `json:"flags"`
	Tuned      bool           `json:"tuned,omitempty"`
	Verdict    change.Verdict `json:"verdict"`
	Regression bool           `json:"regression"`
	Ratio      float64        `json:"ratio,omitempty"`
	Low        float64        `json:"ratio_low,omitempty"`
	High       float64        `json:"ratio_high,omitempty"`
	Old        jsonOutcome    `json:"old,omitzero"`
	New        jsonOutcome    `json:"new,omitzero"`
}

type jsonOutcome struct {
	Status    result.Status `json:"status"`
	Detail    string        `json:"detail,omitempty"`
	TimeNS    float64       `json:"time_ns,omitempty"`
	Registers *int          `json:"registers,omitempty"`
	Spills    *int          `json:"spills,omitempty"`
	Occupancy *int          `json:"occupancy,omitempty"`
}

func newJSONOutcome(rec *result.Record) (o jsonOutcome) {
	if rec == nil {
		return o
	}
	o.Status, o.Detail = rec.Status, rec.Detail
	if r := rec.Build.Resources; r != nil {
		o.Registers, o.Spills, o.Occupancy = r.Registers, r.Spills, r.Occupancy
	}
	return o
}

func newJSONChange(r change.Row) jsonChange {
	rec := r.Record()
	j := jsonChange{
		ID: rec.ID, Kernel: rec.Kernel, Compiler: rec.Compiler, Target: rec.Target, Params: rec.Params, Flags: notNull(rec.Flags),
		Tuned: rec.Search != nil, Verdict: r.Verdict, Regression: r.Verdict.Regression(), Old: newJSONOutcome(r.Old), New: newJSONOutcome(r.New),
	}
	if j.Params == nil {
		j.Params = map[string]any{}
	}
	if t := r.Time; t != nil {
		j.Ratio, j.Low, j.High, j.Old.TimeNS, j.New.TimeNS = t.Ratio, t.Low, t.High, t.OldNS, t.NewNS
	}
	return j
}

func (c changes) writeJSON(b *bytes.Buffer) error {
	side := func(s change.Side) jsonSide {
		return jsonSide{s.Name, s.Commit, s.Started, s.Device, notNull(s.Compilers)}
	}
	report := jsonChanges{
		Schema: jsonSchema, Holds: c.Holds(), Complete: c.Complete(), Regressions: c.Regressions(), Old: side(c.Old), New: side(c.New),
		Threshold: c.Threshold, Drift: c.Drift, Warnings: notNull(c.Warnings), Rows: []jsonChange{},
	}
	for _, r := range c.Rows {
		report.Rows = append(report.Rows, newJSONChange(r))
	}
	return plain.WriteJSON(b, report)
}

func (c changes) writeCSV(b *bytes.Buffer) error {
	lines := [][]string{{
		"id", "kernel", "params", "compiler", "target", "flags", "tuned", "verdict", "regression", "old_status", "new_status",
		"old_time_ns", "new_time_ns", "ratio", "ratio_low", "ratio_high",
		"old_registers", "new_registers", "old_spills", "new_spills", "old_occupancy", "new_occupancy",
	}}
	for _, r := range c.Rows {
		j := newJSONChange(r)
		line := []string{
			j.ID, j.Kernel, wording.Params(j.Params), j.Compiler, j.Target, wording.Flags(j.Flags),
			strconv.FormatBool(j.Tuned), string(j.Verdict), strconv.FormatBool(j.Regression), string(j.Old.Status), string(j.New.Status),
		}
		for _, x := range []float64{j.Old.TimeNS, j.New.TimeNS, j.Ratio, j.Low, j.High} {
			text := ""
			if x != 0 {
				text = strconv.FormatFloat(x, 'f', -1, 64)
			}
			line = append(line, text)
		}
		for _, f := range changedFigures {
			line = append(line, f.text(r.Old), f.text(r.New))
		}
		for i, cell := range line {
			line[i] = plain.Cell(cell)
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(b).WriteAll(lines)
}
