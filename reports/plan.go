package reports

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// WritePlan lists variants that have not run, as suite.Plan returns them.
// Benchfmt, which holds only figures, is an error.
func WritePlan(w io.Writer, variants []result.Record, f Format) error {
	v := view.New(&result.Run{Records: variants})
	columns := []grid.Column{{Header: "id"}, {Header: "kernel"}, {Header: "params"}, {Header: "target"},
		{Header: "compiler"}, {Header: "flags"}, {Header: "baseline"}}
	rows := []jsonVariant{}
	for _, r := range v.Rows {
		rows = append(rows, newJSONVariant(r))
		for i, cell := range []string{r.ID, r.Kernel, wording.Params(r.Params), r.Target,
			r.Compiler, wording.Flags(r.Flags), strconv.FormatBool(r.IsBaseline())} {
			columns[i].Cells = append(columns[i].Cells, cell)
		}
	}
	total := fmt.Sprintf("%s of %s", wording.Count(len(v.Rows), "variant"), wording.Count(v.Kernels, "kernel"))
	if targets := v.Targets(); len(targets) > 0 && targets[0] != "" {
		total += " for " + wording.Count(len(targets), "target")
	} else {
		columns = slices.DeleteFunc(columns, func(c grid.Column) bool { return c.Header == "target" })
	}
	total += ".\n"
	var b bytes.Buffer
	var err error
	switch f {
	case Table:
		err = grid.Terminal(&b, columns)
		b.WriteString(total)
	case Markdown:
		b.WriteString(total)
		grid.Markdown(&b, columns)
	case CSV:
		err = csv.NewWriter(&b).WriteAll(grid.Transpose(columns, wording.Cell))
	case JSON:
		err = wording.WriteJSON(&b, struct {
			Schema int           `json:"schema"`
			Rows   []jsonVariant `json:"rows"`
		}{jsonSchema, rows})
	default:
		err = fmt.Errorf("a plan has no %s form; choose table, json, markdown or csv", f)
	}
	if err == nil {
		_, err = b.WriteTo(w)
	}
	return err
}
