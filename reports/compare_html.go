package reports

import (
	"bytes"
	_ "embed"

	"github.com/clgap/clgap/reports/internal/page"
)

//go:embed compare.html
var changesPage string

const changesKey = "new/old: above 1 is slower; inconclusive: the interval reaches across the threshold, so " +
	"the change may or may not exceed it; unchanged: the same launch of the same binary"

func (c changes) writeHTML(b *bytes.Buffer) error {
	table := page.NewTable(c.columns(c.Rows))
	table.Key = changesKey
	drawn, err := page.Chart(c.drawing())
	if err != nil {
		return err
	}
	return page.New(changesPage).Execute(b, map[string]any{
		"Answer": c.verdict(), "Tally": c.tally(), "Failures": c.failures(), "Warnings": c.Warnings,
		"Table": table, "Chart": drawn, "Setup": c.setup(),
	})
}
