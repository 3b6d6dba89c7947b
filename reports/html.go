package reports

import (
	"bytes"

	"github.com/clgap/clgap/reports/internal/page"
	"github.com/clgap/clgap/reports/internal/view"
)

func writeHTML(b *bytes.Buffer, v *view.View) error { return page.Write(b, v) }
