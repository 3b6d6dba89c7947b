// Package reports renders a run as a table, JSON, Markdown, HTML, CSV or Go
// benchmark data, and draws its gap chart. It reads results and nothing else.
package reports

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/clgap/clgap/reports/internal/view"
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
	var names []string
	for _, f := range []Format{Table, JSON, Markdown, CSV, Benchfmt, HTML} {
		if string(f) == name {
			return f, nil
		}
		names = append(names, string(f))
	}
	return "", fmt.Errorf("unknown format %q; choose one of %s", name, strings.Join(names, ", "))
}

// Write renders run, finished or not, to w.
func Write(w io.Writer, run *result.Run, f Format) error {
	if _, err := ParseFormat(string(f)); err != nil {
		return err
	}
	var b bytes.Buffer
	err := renderers[f](&b, view.New(run))
	if err == nil {
		_, err = b.WriteTo(w)
	}
	if err != nil {
		return fmt.Errorf("cannot write the %s report: %w", f, err)
	}
	return nil
}

// A renderer appends one form of a run to a buffer.
type renderer func(*bytes.Buffer, *view.View) error

var renderers = map[Format]renderer{
	Table:    writeTable,
	JSON:     writeJSON,
	Markdown: writeMarkdown,
	CSV:      writeCSV,
	Benchfmt: writeBenchfmt,
	HTML:     writeHTML,
}
