package reports

import (
	"bytes"
	"encoding/csv"
	"strconv"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
)

// csvColumns must keep their order, because scripts depend on it. Add a new column at the end.
var csvColumns = []string{
	"id", "kernel", "params", "compiler", "flags", "relaxed", "baseline", "status",
	"median_ns", "rounds", "ratio", "ratio_low", "ratio_high", "verdict", "identical",
	"registers", "spills", "reference", "max_abs_error", "max_rel_error", "max_ulp_error", "detail",
	"target", "accumulation_registers", "scalar_registers", "scratch_bytes", "local_bytes", "occupancy", "code_bytes",
	"instructions", "vector_alu", "scalar_alu", "global_memory", "constant_memory", "local_memory", "scratch_memory",
	"control_flow", "waiting", "gb_per_s", "gflop_per_s", "gop_per_s", "tuned", "specialized", "file",
	"compile_ns",
}

func writeCSV(b *bytes.Buffer, v *view.View) error {
	lines := [][]string{csvColumns}
	for _, r := range v.Rows {
		cells := csvCells(r)
		var line []string
		for _, column := range csvColumns {
			line = append(line, wording.Cell(cells[column]))
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(b).WriteAll(lines)
}

// csvCells returns a row's values by column name. Columns for which the row has no value are left out.
func csvCells(r *view.Row) map[string]string {
	cells := map[string]string{
		"id": r.ID, "kernel": r.Kernel, "params": wording.Params(r.Params), "compiler": r.Compiler, "target": r.Target,
		"flags": wording.Flags(r.Flags), "relaxed": wording.Flags(r.Relaxed),
		"baseline": strconv.FormatBool(r.IsBaseline()), "status": string(r.Status), "detail": r.Detail,
		"tuned": strconv.FormatBool(r.Tuned()), "specialized": strconv.FormatBool(r.Specialized), "file": r.File,
	}
	if ns := r.Build.CompileNS; ns > 0 {
		cells["compile_ns"] = strconv.FormatInt(ns, 10)
	}
	number := func(column string, format byte, x float64) { cells[column] = strconv.FormatFloat(x, format, -1, 64) }
	if t := r.Timing; t != nil {
		number("median_ns", 'f', t.MedianNS)
		cells["rounds"] = strconv.Itoa(len(t.RoundsNS))
	}
	for _, rate := range view.Rates() {
		if x := rate.Of(r); x != 0 {
			number(rate.Name, 'f', x)
		}
	}
	if c := r.Ratio(); c != nil {
		number("ratio", 'f', c.Ratio)
		number("ratio_low", 'f', c.Low)
		number("ratio_high", 'f', c.High)
		cells["verdict"], cells["identical"] = string(c.Verdict), strconv.FormatBool(c.Identical)
	}
	for _, f := range view.Figures() {
		if n, known := f.Of(r); known {
			cells[f.Name] = strconv.Itoa(n)
		}
	}
	if c := r.Check; c != nil {
		number("max_abs_error", 'g', c.MaxAbsError)
		number("max_rel_error", 'g', c.MaxRelError)
		cells["reference"], cells["max_ulp_error"] = c.Reference, strconv.FormatUint(c.MaxULPError, 10)
	}
	return cells
}
