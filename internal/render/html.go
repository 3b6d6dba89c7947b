package render

import (
	"bytes"

	"github.com/clgap/clgap/internal/render/runpage"
	"github.com/clgap/clgap/internal/render/view"
)

func writeHTML(b *bytes.Buffer, v *view.View) error { return runpage.Write(b, v) }
