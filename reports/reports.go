// Package reports renders a run as a table, JSON, Markdown, HTML, CSV or Go
// benchmark data, and draws its charts. It needs no device and no compiler.
package reports

import (
	"io"

	"github.com/clgap/clgap/internal/render"
	"github.com/clgap/clgap/suite/result"
)

// Format names a way to render a run.
type Format string

// The formats.
const (
	Table    Format = "table"    // for a terminal
	JSON     Format = "json"     // one row per record, under a fixed schema
	Markdown Format = "markdown" // for a pull request or a CI summary
	CSV      Format = "csv"      // one row per record, with fixed columns
	Benchfmt Format = "benchfmt" // one line per round or build, for benchstat
	HTML     Format = "html"     // one page that needs no other file
)

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, error) {
	f, err := render.ParseFormat(name)
	return Format(f), err
}

// Write renders run, finished or not, to w.
func Write(w io.Writer, run *result.Run, f Format) error {
	return render.Write(w, run, render.Format(f))
}

// Save writes summary.md, report.html, gap.svg and gap.png into dir, which it
// creates if need be. The chart of a run that only builds shows resources. A
// search also gets search.svg, search.png, flags.svg and flags.png. A reader sees
// each file's old content or its new, never a part.
func Save(dir string, run *result.Run) error { return render.Save(dir, run) }
