package reports

import (
	"bytes"

	"github.com/clgap/clgap/reports/internal/runpage"
	"github.com/clgap/clgap/reports/internal/view"
)

func writeHTML(b *bytes.Buffer, v *view.View) error { return runpage.Write(b, v) }
